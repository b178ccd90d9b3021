package script

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// blueprint is a prefab as a script declared it.
type blueprint struct {
	place
	name string
	spec *bind.Held
}

const (
	spawnCost = 1000 // of the budget, so an endless loop of spawns ends in a million
	copyCost  = 10   // of each entry of a cloned table
	maxDepth  = 32   // of prefabs and children inside each other
)

func (p *program) blueprint(name string) *blueprint {
	if i := slices.IndexFunc(p.blueprints, func(b *blueprint) bool { return b.name == name }); i >= 0 {
		return p.blueprints[i]
	}
	return nil
}

func (p *program) declarePrefab(name string, spec bind.LuaTable) error {
	if p.blueprint(name) != nil {
		return fmt.Errorf("prefab %q is defined twice", name)
	}
	p.blueprints = append(p.blueprints, &blueprint{p.here(), name, p.Hold("prefab "+name, spec.Value)})
	return nil
}

// makePrefabs builds a model of each blueprint, and if none has a fault makes them
// the world's prefabs. Then it puts the world back, to the last id.
func (p *program) makePrefabs() (faults []error) {
	if len(p.blueprints) == 0 {
		return nil
	}
	running := p.heap.program
	p.heap.program = nil // the templates that are made here must stay
	var before ecs.Snapshot
	p.world.Snapshot(&before)
	p.Building = true
	models := make([]ecs.Entity, len(p.blueprints))
	for i, b := range p.blueprints {
		var fault error
		err := p.do(bind.Ticking, func(p *program) { models[i], fault = p.build(p.VM.String(b.name), 0) })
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
	p.Building = false
	p.world.Restore(&before)
	p.heap.program = running
	p.markRestoresSeen()
	return faults
}

func (p *program) spawn(what vm.Value, more bind.LuaTable) (e ecs.Entity, err error) {
	// A copy that has no family, and gets only components, is given its labels straight from
	// the prefab. Any other carries them until it is whole.
	var owed unsafe.Pointer
	if what.IsString() && (!more.Given() || p.OnlyComponents(more.Value)) {
		e, owed = p.prefabs.SpawnWithout(p.Text(what), p.newbornStore)
	}
	if owed != nil {
		p.VM.Charge(spawnCost)
	} else {
		e, err = p.build(what, 0)
	}
	if err == nil && more.Given() {
		err = p.apply(e, more.Value, 0, 0)
	}
	switch {
	case err != nil:
		p.world.Despawn(e)
	case owed != nil:
		p.label(e, (*newborn)(owed))
		p.tell(e, startEvent)
	default:
		p.awaken(e)
	}
	return e, err
}

func (p *program) set(e bind.Living, spec bind.LuaTable) error {
	if spec.IsTable() && p.prefabOf(spec.Value) != vm.Nil {
		return errors.New("only a new entity can be given a prefab")
	}
	err := p.apply(e.Entity, spec.Value, 0, 0)
	p.awaken(e.Entity)
	return err
}

// build makes an entity from the name of a prefab or from a table. After an error
// it returns what there is of it.
func (p *program) build(what vm.Value, depth int) (e ecs.Entity, err error) {
	p.VM.Charge(spawnCost)
	switch {
	case depth > maxDepth:
		return e, errors.New("it is made of itself")
	case what.IsString():
		return p.copyPrefab(p.Text(what), depth)
	case !what.IsTable():
		return e, bind.Wanted("the name of a prefab, or a table", what)
	}
	var done uint64
	if prefab := p.prefabOf(what); prefab == vm.Nil {
		e, done, err = p.Spawn(what)
	} else {
		e, err = p.build(prefab, depth+1)
	}
	if err != nil || done == bind.AllTaken {
		return e, err
	}
	return e, p.apply(e, what, done, depth)
}

func (p *program) prefabOf(spec vm.Value) vm.Value { return p.VM.Get(spec, p.VM.Key(&p.keys.prefab)) }

func (p *program) copyPrefab(name string, depth int) (ecs.Entity, error) {
	if p.Building {
		if b := p.blueprint(name); b != nil {
			e, err := p.build(b.spec.Value(), depth+1)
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

// apply sets each field of a table on an entity, in the table's order. It leaves out
// those that have their bits in done.
func (p *program) apply(e ecs.Entity, spec vm.Value, done uint64, depth int) error {
	for key, v := range p.Pairs(spec) {
		var err error
		switch {
		case done&1 != 0:
		case !key.IsString():
			err = errors.New("each component needs its name, as in {Position = {10, 20}}")
		case key == p.VM.Key(&p.keys.children):
			err = p.addChildren(e, v, depth)
		case key != p.VM.Key(&p.keys.prefab):
			err = p.Merge(e, key, v)
		}
		if err != nil {
			return err
		}
		done >>= 1
	}
	return nil
}

// addChildren takes a list of what to spawn, or the name of one prefab.
func (p *program) addChildren(parent ecs.Entity, list vm.Value, depth int) error {
	if p.Len(list) == 0 {
		var children []vm.Value
		if err := bind.Read(p.Codec, list, &children); err != nil {
			return bind.Within("children", err)
		}
		list = bind.Show(p.Codec, children)
	}
	for i := range p.Len(list) {
		what := p.VM.Get(list, vm.Int(i+1))
		child, err := p.build(what, depth+1)
		p.tree.Attach(child, parent)
		if err != nil {
			return err
		}
	}
	return nil
}

// awaken gives an entity and its descendants the labels that they are owed, and
// then starts their scripts, parents first.
func (p *program) awaken(root ecs.Entity) {
	first := len(p.family)
	defer func() { p.family = p.family[:first] }()
	p.family = p.tree.AppendFamily(p.family, root)
	family := slices.DeleteFunc(p.family[first:], func(e ecs.Entity) bool { return !p.newborns.Has(e) })
	for _, e := range family {
		owed := *p.newborns.Get(e)
		p.newborns.Remove(e)
		p.label(e, &owed)
	}
	for _, e := range family {
		p.tell(e, startEvent)
	}
}

func (p *program) label(e ecs.Entity, owed *newborn) {
	if owed.Name != "" && p.labels.Name(e) == "" {
		p.labels.SetName(e, owed.Name)
	}
	if owed.Tag != "" {
		p.labels.Tag(e, owed.Tag)
	}
	if owed.Group != "" {
		p.labels.Join(e, owed.Group)
	}
	for _, group := range owed.Groups {
		p.labels.Join(e, group)
	}
}

// awakenAll sees to the copies of prefabs that Go has made.
func (p *program) awakenAll(newborns *ecs.Nodes[entityRow]) {
	p.visit(newborns, func(e ecs.Entity) { p.awaken(e) })
}
