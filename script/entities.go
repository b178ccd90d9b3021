package script

import (
	"errors"
	"slices"
	"strconv"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

func (p *program) entityAPI() []bind.Func {
	return []bind.Func{
		def("shoal.prefab(name, spec: shoal.Spec)", bind.Loading,
			"Names a kind of entity, for shoal.spawn, for weapons, and for the objects of that class in a map.", p.declarePrefab),
		def("shoal.spawn(what: string|shoal.Spec, more?: shoal.Spec)", bind.Ticking,
			"Makes an entity at once from a prefab or a table, and then sets what is in more.", in2out2(p.spawn)),
		def("shoal.script(name, handlers: shoal.Script)", bind.Loading,
			"Defines what entities with this script do: start(self), tick(self, dt), and (self, event) under the\n"+
				"name of any event that is about them.", p.declareScript),
		def("Entity:alive()", bind.Always, "Reports whether it has not been despawned.", in1out1(p.world.Alive)),
		def("Entity:despawn()", bind.Ticking, "Removes it and its children at once. If it is dead, nothing happens.", in1out0(p.world.Despawn)),
		def("Entity:set(spec: shoal.Spec)", bind.Ticking, "Sets several components at once. Those that it has keep the fields that are left out.", in2out1(p.set)),
		def("Entity:clone()", bind.Ticking, "Returns a copy of it and its children, without their names, tags and groups.", in1out1(p.clone)),
		def("Entity:children()", bind.Always, "Returns its children, oldest first.", in1out1(p.children)),
		def("Entity:teleport(x, y)", bind.Ticking, "Sets its Position, without its being drawn on the way there.", in3out0(p.teleport)),
		def("Entity:towards(other)", bind.Always, "Returns the x and y of the direction to another's Position, of length 1, and the distance.", in2out4(p.towards)),
		def("Entity:join(group)", bind.Ticking, "Puts it in a group.", in2out0(func(e bind.Living, group string) { p.labels.Join(e.Entity, group) })),
		def("Entity:leave(group)", bind.Ticking, "Takes it out of a group.", in2out0(func(e bind.Living, group string) { p.labels.Leave(e.Entity, group) })),
		def("Entity:is(group)", bind.Always, "Reports whether it is alive and in a group. A prefab's copies are in the group of its name.", in2out1(p.labels.InGroup)),
	}
}

func (p *program) addProperties() {
	text := func(s string) vm.Value {
		if s == "" {
			return vm.Nil
		}
		return p.VM.String(s)
	}
	for _, property := range []bind.Property{
		{Name: "id", Type: "string", Doc: "Text that no other entity of the world ever has.",
			Get: p.id},
		{Name: "name", Type: "string", Doc: "A name for shoal.find, which several may share.",
			Get: func(e ecs.Entity) vm.Value { return text(p.labels.Name(e)) }, Set: setter(p, p.setName)},
		{Name: "tag", Type: "string", Doc: "A name for shoal.find, which is taken from whoever had it.",
			Get: func(e ecs.Entity) vm.Value { return text(append(p.tagsOf(e), "")[0]) }, Set: setter(p, p.setTag)},
		{Name: "groups", Type: "string|string[]", Doc: "Its groups. Setting this joins more.",
			Get: func(e ecs.Entity) vm.Value { return bind.Show(p.Codec, p.groupsOf(e)) }, Set: p.setGroups},
		{Name: "parent", Type: "shoal.Entity", Doc: "It is despawned with its parent, and with a Local it moves with it.",
			Get: func(e ecs.Entity) vm.Value { return bind.Entity(p.tree.Parent(e)) }, Set: setter(p, p.setParent)},
		{Name: "script", Type: "string", Doc: "The name given to shoal.script.",
			Get: func(e ecs.Entity) vm.Value { return text(p.scriptName(e)) }, Set: setter(p, p.setScript)},
		{Name: "state", Type: "table", Doc: "Its own table in the world. Setting this adds to it; a table with a metatable becomes it.", Get: p.state, Set: p.addState},
	} {
		p.AddProperty(property)
	}
}

// setter converts the value for a property, and takes nil as its zero value.
func setter[T any](p *program, set func(ecs.Entity, T) error) func(ecs.Entity, vm.Value) error {
	var value, zero T
	return func(e ecs.Entity, v vm.Value) error {
		value = zero
		if v != vm.Nil {
			if err := bind.Read(p.Codec, v, &value); err != nil {
				return err
			}
		}
		return set(e, value)
	}
}

// pending returns what is to be done for an entity when it awakes.
func (p *program) pending(e ecs.Entity) *newborn {
	if !p.newborns.Has(e) {
		p.newborns.Set(e, newborn{})
	}
	return p.newborns.Get(e)
}

// id is the entity's String, without an allocation.
func (p *program) id(e ecs.Entity) vm.Value {
	var room [24]byte
	text := strconv.AppendUint(room[:0], uint64(e.Index()), 10)
	return p.VM.Bytes(strconv.AppendUint(append(text, 'v'), e.Bits()>>32, 10))
}

// tagsOf returns a list that has room for one more, and lasts until the next such list.
func (p *program) tagsOf(e ecs.Entity) []string {
	p.texts = slices.Grow(p.labels.AppendTags(p.texts[:0], e), 1)
	return p.texts
}

// groupsOf returns a list that lasts until the next such list.
func (p *program) groupsOf(e ecs.Entity) []string {
	p.texts = p.labels.AppendGroups(p.texts[:0], e)
	return p.texts
}

func (p *program) setGroups(e ecs.Entity, v vm.Value) error {
	if err := bind.Read(p.Codec, v, (*bind.Borrowed[string])(&p.texts)); err != nil {
		return err
	}
	return p.joinGroups(e, p.texts)
}

func (p *program) setName(e ecs.Entity, name string) error {
	if p.Building || p.newborns.Has(e) {
		p.pending(e).Name = name
	}
	p.labels.SetName(e, name)
	return nil
}

func (p *program) setTag(e ecs.Entity, tag string) error {
	if p.Building || p.newborns.Has(e) {
		p.pending(e).Tag = tag
	}
	for _, old := range p.tagsOf(e) {
		p.labels.Untag(e, old)
	}
	if tag != "" {
		p.labels.Tag(e, tag)
	}
	return nil
}

func (p *program) joinGroups(e ecs.Entity, groups []string) error {
	for _, group := range groups {
		p.labels.Join(e, group)
		if p.Building {
			p.pending(e).addGroup(group)
		}
	}
	return nil
}

func (p *program) setParent(e, parent ecs.Entity) error {
	switch {
	case parent == ecs.Entity{}:
		p.tree.Detach(e)
	case !p.world.Alive(parent):
		return errors.New("the parent is dead")
	case slices.Contains(p.keepFound(p.tree.AppendFamily(p.found[:0], e)), parent):
		return errors.New("an entity cannot be below itself")
	default:
		p.tree.Attach(e, parent)
	}
	return nil
}

func (p *program) clone(e bind.Living) ecs.Entity {
	p.VM.Charge(spawnCost * len(p.keepFound(p.tree.AppendFamily(p.found[:0], e.Entity))))
	before := p.Copied
	clone := p.prefabs.Clone(e.Entity)
	p.VM.Charge(copyCost * (p.Copied - before))
	return clone
}

func (p *program) children(e bind.Living) []ecs.Entity {
	p.found = p.found[:0]
	for child := range p.tree.Children(e.Entity) {
		if !p.timers.Has(child) {
			p.found = append(p.found, child)
		}
	}
	return p.found
}

func (p *program) teleport(e bind.Living, x, y float32) {
	p.places.Set(e.Entity, motion.Position{X: x, Y: y})
	p.teleports.Send(motion.Teleported{Entity: e.Entity})
}

func (p *program) towards(e, other bind.Living) (x, y, distance float32, err error) {
	from, to := p.positions.Get(e.Entity), p.positions.Get(other.Entity)
	if from == nil || to == nil {
		return 0, 0, 0, errors.New("both entities need a Position")
	}
	ray, distance := rayBetween(geom.Vec2(*from), geom.Vec2(*to))
	return ray.Dir.X, ray.Dir.Y, distance, nil
}
