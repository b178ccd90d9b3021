package bind

import (
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

const (
	// maxParts is how many of a table's entries [Codec.Spawn] looks at.
	maxParts = 63
	// AllTaken says that [Codec.Spawn] has left no entry.
	AllTaken = 1<<64 - 1
)

// Spawn makes an entity with the components that a table gives, in one step. It leaves to
// [Codec.Merge] the entries that need an entity to exist, and those that are no component.
// Bit i of taken is set if it has dealt with entry i, in the order of [Codec.Pairs]. If it has
// dealt with all, taken is [AllTaken].
func (c *Codec) Spawn(spec vm.Value) (e ecs.Entity, taken uint64, err error) {
	items, keys, values := c.VM.Entries(spec)
	var room [8]*converter
	types := room[:0]
	c.parts = c.parts[:0]
	entries := 0
	for i, v := range values {
		if v == vm.Nil || len(items) > 0 {
			continue
		}
		entries++
		component := c.plainComponent(keys[i])
		if component == nil || v == vm.False || entries > maxParts || slices.Contains(types, component.how) {
			continue
		}
		c.VM.Charge(setCost)
		if err := c.compose(component, nil, v); err != nil {
			return e, 0, Within(component.Name, err)
		}
		types = append(types, component.how) // as a component may have two names
		c.parts = append(c.parts, ecs.Part{Store: component.Store, Value: component.draft})
		taken |= 1 << (entries - 1)
	}
	if len(items) == 0 && entries == len(c.parts) {
		taken = AllTaken
	}
	c.VM.Unbind()
	return c.World.SpawnFrom(c.parts), taken, nil
}

// plainComponent returns the component that a key names, unless that holds tables.
func (c *Codec) plainComponent(key vm.Value) *Component {
	if !key.IsString() || !IsComponentName(c.VM.Text(key)) {
		return nil
	}
	m, err := c.memberAt(key)
	if err != nil || m.component == nil || m.component.tables != nil {
		return nil
	}
	return m.component
}

// OnlyComponents reports whether all that a table gives is components, which hold no tables.
func (c *Codec) OnlyComponents(spec vm.Value) bool {
	if !spec.IsTable() {
		return false
	}
	items, keys, _ := c.VM.Entries(spec)
	return len(items) == 0 && !slices.ContainsFunc(keys, func(key vm.Value) bool { return c.plainComponent(key) == nil })
}
