package peek

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// Node is a value, or a group of them, in a tree. It can be opened until scripts next run.
type Node struct {
	Name, Text, Type string
	// Open returns what is inside. It is nil if nothing is.
	Open func() []Node
}

// entry is a value that has yet to be put into words. It has a name, or else a key.
type entry struct {
	name       string
	key, value vm.Value
}

// pageSize is the most nodes that one has inside. More are put in ranges.
const pageSize = 100

// open lists some values and describes them. An error on the way becomes the last node.
func (m *Machine) open(list func() []entry) (nodes []Node) {
	var err error
	m.capture(func() {
		_, err = m.Look(func() {
			entries := list()
			if len(entries) > pageSize {
				nodes = m.ranges(entries)
				return
			}
			for _, e := range entries {
				nodes = append(nodes, m.node(e))
			}
		})
	})
	if err != nil {
		nodes = append(nodes, Node{Name: "(error)", Text: err.Error()})
	}
	return nodes
}

func (m *Machine) group(name string, list func() []entry) Node {
	return Node{Name: name, Open: func() []Node { return m.open(list) }}
}

func (m *Machine) ranges(entries []entry) (nodes []Node) {
	size := pageSize
	for size*pageSize < len(entries) {
		size *= pageSize
	}
	for part := range slices.Chunk(entries, size) {
		name := m.nameOf(part[0]) + " … " + m.nameOf(part[len(part)-1])
		nodes = append(nodes, m.group(name, func() []entry { return part }))
	}
	return nodes
}

func (m *Machine) node(e entry) Node {
	v := e.value
	n := m.group(m.nameOf(e), func() []entry { return m.inside(v) })
	n.Text = m.text(v, true)
	n.Type = v.Type().String()
	switch v.Type() {
	case vm.TypeEntity:
		n.Type = "entity"
		if entity, _ := m.EntityOf(v); !m.World.Alive(entity) {
			n.Open = nil
		}
	case vm.TypeTable:
		if key, _, _ := m.VM.Next(v, 0); key == vm.Nil && m.VM.Metatable(v) == vm.Nil {
			n.Open = nil
		}
	case vm.TypeFunction:
		if len(m.VM.Upvalues(v)) == 0 {
			n.Open = nil
		}
	case vm.TypeView:
	default:
		n.Open = nil
	}
	return n
}

func (m *Machine) inside(v vm.Value) []entry {
	switch v.Type() {
	case vm.TypeEntity:
		return m.members(v)
	case vm.TypeFunction:
		return named(m.VM.Upvalues(v))
	}
	entries := m.fields(v)
	if meta := m.VM.Metatable(v); v.IsTable() && meta != vm.Nil {
		entries = append(entries, entry{name: "(metatable)", value: meta})
	}
	return entries
}

// fields returns those of a table or a view.
func (m *Machine) fields(v vm.Value) (entries []entry) {
	for key, value := range m.pairs(v) {
		entries = append(entries, entry{key: key, value: value})
	}
	return entries
}

// pairs yields the fields of a table or a view, with no metamethod, and whatever the budget.
func (m *Machine) pairs(v vm.Value) func(yield func(key, value vm.Value) bool) {
	if !v.IsTable() {
		return m.Pairs(v)
	}
	return func(yield func(key, value vm.Value) bool) {
		key, value, at := m.VM.Next(v, 0)
		for key != vm.Nil && yield(key, value) {
			key, value, at = m.VM.Next(v, at)
		}
	}
}

// members returns the properties that an entity has set, and its components.
func (m *Machine) members(v vm.Value) (entries []entry) {
	for _, name := range []string{"name", "tag", "groups", "script", "parent", "state"} {
		value := m.Index(v, m.VM.String(name))
		if value != vm.Nil && (!value.IsTable() || len(m.fields(value)) > 0) {
			entries = append(entries, entry{name: name, value: value})
		}
	}
	short := map[string]string{}
	for alias, name := range m.Aliases {
		short[name] = alias
	}
	e, _ := m.EntityOf(v)
	for _, info := range m.World.Components(e) {
		if _, err := m.Component(info.Name); err != nil {
			continue // it is the engine's own
		}
		shown := info.Name
		if c, err := m.Component(short[shown]); err == nil && c.Store.Info().Name == shown {
			shown = short[shown]
		}
		entries = append(entries, entry{name: shown, value: m.Index(v, m.VM.String(shown))})
	}
	return entries
}

func named(variables []vm.Variable) (entries []entry) {
	for _, v := range variables {
		entries = append(entries, entry{name: v.Name, value: v.Value})
	}
	return entries
}

// Variables returns a group of locals or upvalues.
func (m *Machine) Variables(name string, variables []vm.Variable) Node {
	return m.group(name, func() []entry { return named(variables) })
}

// Globals returns a group of those that scripts have made, after shoal.state.
func (m *Machine) Globals() Node {
	return m.group("Globals", func() (entries []entry) {
		if api := m.VM.GetField(m.VM.Globals(), "shoal"); api.IsTable() {
			state := m.Field(m.VM.Metafield(api, "__index"), "state") // where nothing can replace it
			entries = append(entries, entry{name: "shoal.state", value: state})
		}
		return append(entries, slices.DeleteFunc(m.fields(m.VM.Globals()), func(e entry) bool {
			return e.key.IsString() && strings.Contains(m.library, " "+m.VM.Text(e.key)+" ")
		})...)
	})
}

// Files returns a group for each file, of the locals of its top level. No Lua may be running.
func (m *Machine) Files() (nodes []Node) {
	files := m.VM.FileLocals()
	for _, file := range slices.Sorted(maps.Keys(files)) {
		nodes = append(nodes, m.Variables(file, files[file]))
	}
	return nodes
}

// Entities returns a group of all that are alive.
func (m *Machine) Entities() Node {
	return m.group("Entities", func() (entries []entry) {
		for index := uint32(0); len(entries) < m.World.Len() && index < 1<<vm.IndexBits-1; index++ {
			if e := m.World.EntityAt(index); e != (ecs.Entity{}) {
				entries = append(entries, entry{name: fmt.Sprint(e), value: bind.Entity(e)})
			}
		}
		return entries
	})
}
