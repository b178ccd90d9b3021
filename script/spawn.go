package script

import (
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua51"
)

// blueprint is a prefab as a script declared it.
type blueprint struct {
	place
	name string
	spec *lua.LTable
}

const (
	spawnCost = 200 // of the budget, so an endless loop of spawns ends in a quarter of a million
	maxDepth  = 32  // of prefabs and children inside each other
)

func (p *program) blueprint(name string) *blueprint {
	if i := slices.IndexFunc(p.blueprints, func(b *blueprint) bool { return b.name == name }); i >= 0 {
		return p.blueprints[i]
	}
	return nil
}

func (p *program) declarePrefab(l *lua.LState, name string, spec *lua.LTable) error {
	if p.blueprint(name) != nil {
		return fmt.Errorf("prefab %q is defined twice", name)
	}
	p.blueprints = append(p.blueprints, &blueprint{placeOf(l), name, spec})
	return nil
}

// makePrefabs builds a model of each blueprint, and if none has a fault makes them
// the world's prefabs. Then it puts the world back, to the last id.
func (p *program) makePrefabs() (faults []error) {
	if len(p.blueprints) == 0 {
		return nil
	}
	var before ecs.Snapshot
	p.world.Snapshot(&before)
	p.building = true
	models := make([]ecs.Entity, len(p.blueprints))
	for i, b := range p.blueprints {
		var fault error
		err := p.do(bind.Ticking, func(p *program, l *lua.LState) { models[i], fault = p.build(l, lua.LString(b.name), 0) })
		err = errors.Join(err, fault)
		if err != nil {
			faults = append(faults, b.blame(fmt.Errorf("prefab %q: %w", b.name, err)))
		}
	}
	for i, b := range p.blueprints {
		if len(faults) == 0 {
			ecs.CapturePrefab(p.world, b.name, models[i])
		}
	}
	p.building = false
	p.world.Restore(&before)
	p.markRestoresSeen()
	return faults
}

func (p *program) spawn(l *lua.LState, what lua.LValue, more *lua.LTable) (ecs.Entity, error) {
	e, err := p.build(l, what, 0)
	if err == nil && more != nil {
		err = p.apply(l, e, more, 0)
	}
	if err != nil {
		p.world.Despawn(e)
		return e, err
	}
	p.awaken(l, e)
	return e, nil
}

func (p *program) set(l *lua.LState, e bind.Living, spec *lua.LTable) error {
	if spec.RawGetString("prefab") != lua.LNil {
		return errors.New("only a new entity can be given a prefab")
	}
	err := p.apply(l, e.Entity, spec, 0)
	p.awaken(l, e.Entity)
	return err
}

// build makes an entity from the name of a prefab or from a table. After an error
// it returns what there is of it.
func (p *program) build(l *lua.LState, what lua.LValue, depth int) (e ecs.Entity, err error) {
	p.VM.Charge(spawnCost)
	spec, isTable := what.(*lua.LTable)
	switch {
	case depth > maxDepth:
		return e, errors.New("it is made of itself")
	case what.Type() == lua.LTString:
		return p.copyPrefab(l, what.String(), depth)
	case !isTable:
		return e, bind.Wanted("the name of a prefab, or a table", what)
	case spec.RawGetString("prefab") == lua.LNil:
		e = p.blanks.Spawn(struct{}{})
	default:
		e, err = p.build(l, spec.RawGetString("prefab"), depth+1)
		if err != nil {
			return e, err
		}
	}
	return e, p.apply(l, e, spec, depth)
}

func (p *program) copyPrefab(l *lua.LState, name string, depth int) (ecs.Entity, error) {
	if p.building {
		if b := p.blueprint(name); b != nil {
			e, err := p.build(l, b.spec, depth+1)
			if err != nil {
				return e, err
			}
			return e, p.joinGroups(e, []string{name})
		}
	}
	e, err := p.prefabs.Spawn(name)
	if err != nil {
		names := p.prefabs.Names()
		for _, b := range p.blueprints {
			names = append(names, b.name)
		}
		err = unknown("prefab", name, slices.Compact(slices.Sorted(slices.Values(names))))
	}
	return e, err
}

// apply sets each field of a table on an entity, in the table's order.
func (p *program) apply(l *lua.LState, e ecs.Entity, spec *lua.LTable, depth int) error {
	t, _ := lua51.AsTable(spec)
	for key, v := range lua51.Pairs(l, t) {
		var err error
		switch name := key.String(); {
		case key.Type() != lua.LTString:
			err = errors.New("each component needs its name, as in {Position = {10, 20}}")
		case name == "children":
			err = p.addChildren(l, e, v, depth)
		case name != "prefab":
			err = p.Merge(l, e, name, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *program) addChildren(l *lua.LState, parent ecs.Entity, list lua.LValue, depth int) error {
	var children []lua.LValue
	if err := bind.Read(p.Codec, l, list, &children); err != nil {
		return bind.Within("children", err)
	}
	for _, what := range children {
		child, err := p.build(l, what, depth+1)
		p.tree.Attach(child, parent)
		if err != nil {
			return err
		}
	}
	return nil
}

// awaken gives an entity and its descendants the labels that they are owed, and
// then starts their scripts, parents first.
func (p *program) awaken(l *lua.LState, root ecs.Entity) {
	family := slices.DeleteFunc(p.tree.AppendFamily(nil, root), func(e ecs.Entity) bool { return !p.newborns.Has(e) })
	for _, e := range family {
		owed := *p.newborns.Get(e)
		p.newborns.Remove(e)
		if owed.Name != "" && p.labels.Name(e) == "" {
			p.labels.SetName(e, owed.Name)
		}
		if owed.Tag != "" {
			p.labels.Tag(e, owed.Tag)
		}
		for _, group := range owed.Groups {
			p.labels.Join(e, group)
		}
	}
	for _, e := range family {
		p.tell(l, e, startEvent)
	}
}

// awakenAll sees to the copies of prefabs that Go has made.
func (p *program) awakenAll(l *lua.LState, newborns *ecs.Nodes[entityRow]) {
	p.visit(newborns, func(e ecs.Entity) { p.awaken(l, e) })
}
