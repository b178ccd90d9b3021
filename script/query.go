package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

type entityRow struct{ Entity ecs.Entity }

// query is a list of component names, made ready.
type query struct {
	wanted []*bind.Component
	nodes  *ecs.Nodes[entityRow]
}

func (p *program) queryAPI() []bind.Func {
	return []bind.Func{
		def("shoal.each(...: shoal.ComponentName): fun(): shoal.Entity, ...", bind.Always,
			"Loops over the entities that have all the components, giving the entity and each of them.\n"+
				`"!Name" keeps those without one. The loop may spawn and despawn; new entities are not visited.`, p.each),
		def("shoal.count(...: shoal.ComponentName): integer", bind.Always, "Returns how many entities shoal.each would visit.", p.count),
		def("shoal.find(name): shoal.Entity?", bind.Always, "Returns the entity with a tag, or else the first with that name.", in1out1(p.find)),
		def("shoal.group(name)", bind.Always, "Returns the entities of a group.",
			in1out1(func(name string) []ecs.Entity { return p.keepFound(p.labels.AppendMembers(p.found[:0], name)) })),
	}
}

// queryOfArgs is query for the arguments of a function.
func (p *program) queryOfArgs(function string) *query {
	l := p.VM
	var room [8]string
	names := room[:0]
	for i := 1; i <= l.Top(); i++ {
		if !l.Arg(i).IsString() {
			l.Raise("%s: %v", function, bind.Wanted("string", l.Arg(i)))
		}
		names = append(names, p.Text(l.Arg(i)))
	}
	q, err := p.query(names)
	if err != nil {
		l.Raise("%s: %v", function, err)
	}
	return q
}

// query returns the query for a list of names. In a tick it skips what is frozen,
// unless it names that component.
func (p *program) query(names []string) (*query, error) {
	if len(names) == 0 {
		return nil, errors.New("name at least one component")
	}
	awake := p.ReadsAsTick() && !slices.Contains(names, "Frozen") && !slices.Contains(names, "!Frozen")
	key := make([]byte, 0, 128)
	for _, name := range names {
		key = append(append(key, name...), 0)
	}
	if awake {
		key = append(key, "!Frozen\x00"...)
	}
	if q := p.queries[string(key)]; q != nil {
		return q, nil
	}
	if awake {
		names = append(slices.Clone(names), "!Frozen")
	}
	q := new(query)
	var filters []ecs.Filter
	for _, name := range names {
		name, without := strings.CutPrefix(name, "!")
		component, err := p.Component(name)
		switch {
		case err != nil:
			return nil, err
		case without && slices.Contains(names, name):
			return nil, fmt.Errorf("no entity both has and lacks %s", name)
		case without:
			filters = append(filters, component.Store.Info().Without())
		default:
			filters = append(filters, component.Store.Info().With())
			q.wanted = append(q.wanted, component)
		}
	}
	q.nodes = ecs.NodesOf[entityRow](p.world, filters...)
	p.queries[string(key)] = q
	return q, nil
}

func appendRows(dst []entityRow, nodes *ecs.Nodes[entityRow]) []entityRow {
	for row := range nodes.All() {
		dst = append(dst, entityRow{row.Entity})
	}
	return dst
}

// rows lists the entities that match now, so that the world may change under a loop
// over them. The caller may put the list in p.spare when it is done.
func (p *program) rows(nodes *ecs.Nodes[entityRow]) []entityRow {
	var list []entityRow
	if last := len(p.spare) - 1; last >= 0 {
		list = p.spare[last][:0]
		p.spare = p.spare[:last]
	}
	list = appendRows(list, nodes)
	p.VM.Charge(len(list) / 8)
	return list
}

func (p *program) visit(nodes *ecs.Nodes[entityRow], visit func(ecs.Entity)) {
	rows := p.rows(nodes)
	for _, row := range rows {
		visit(row.Entity)
	}
	p.spare = append(p.spare, rows)
}

func (p *program) each(l *vm.VM) int {
	q := p.queryOfArgs("shoal.each")
	entities := p.keepFound(q.nodes.AppendEntities(p.found[:0]))
	l.Charge(len(entities) / 8)
	return l.Return(p.NewLoop(q.wanted, entities))
}

func (p *program) count(l *vm.VM) int {
	return l.Return(vm.Int(p.queryOfArgs("shoal.count").nodes.Count()))
}

func (p *program) find(name string) ecs.Entity {
	if e := p.labels.Tagged(name); e != (ecs.Entity{}) {
		return e
	}
	return p.labels.Named(name)
}

// keepFound keeps the memory of a list that was built on p.found, for the next search.
func (p *program) keepFound(list []ecs.Entity) []ecs.Entity {
	p.found = list
	return list
}
