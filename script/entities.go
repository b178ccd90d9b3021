package script

import (
	"errors"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua51"
)

func (p *program) entityAPI() []bind.Func {
	return []bind.Func{
		def("shoal.prefab(name, spec: shoal.Spec)", bind.Loading,
			"Names a kind of entity, for shoal.spawn, for weapons, and for the objects of that class in a map.", p.declarePrefab),
		def("shoal.spawn(what: string|shoal.Spec, more?: shoal.Spec)", bind.Ticking,
			"Makes an entity at once from a prefab or a table, and then sets what is in more.", p.spawn),
		def("shoal.script(name, handlers: shoal.Script)", bind.Loading,
			"Defines what entities with this script do: start(self), tick(self, dt), and (self, event) under the\n"+
				"name of any event that is about them.", p.declareScript),
		def("Entity:alive()", bind.Always, "Reports whether it has not been despawned.", p.world.Alive),
		def("Entity:despawn()", bind.Ticking, "Removes it and its children at once. If it is dead, nothing happens.", p.world.Despawn),
		def("Entity:set(spec: shoal.Spec)", bind.Ticking, "Sets several components at once. Those that it has keep the fields that are left out.", p.set),
		def("Entity:clone()", bind.Ticking, "Returns a copy of it and its children, without their names, tags and groups.",
			func(e bind.Living) ecs.Entity {
				p.VM.Charge(spawnCost)
				return p.prefabs.Clone(e.Entity)
			}),
		def("Entity:children()", bind.Always, "Returns its children, oldest first.", p.children),
		def("Entity:teleport(x, y)", bind.Ticking, "Sets its Position, without its being drawn on the way there.", p.teleport),
		def("Entity:towards(other)", bind.Always, "Returns the x and y of the direction to another's Position, of length 1, and the distance.", p.towards),
		def("Entity:join(group)", bind.Ticking, "Puts it in a group.", func(e bind.Living, group string) { p.labels.Join(e.Entity, group) }),
		def("Entity:leave(group)", bind.Ticking, "Takes it out of a group.", func(e bind.Living, group string) { p.labels.Leave(e.Entity, group) }),
		def("Entity:is(group)", bind.Always, "Reports whether it is alive and in a group. A prefab's copies are in the group of its name.", p.labels.InGroup),
	}
}

func (p *program) addProperties() {
	text := func(s string) lua.LValue {
		if s == "" {
			return lua.LNil
		}
		return lua.LString(s)
	}
	for _, property := range []bind.Property{
		{Name: "id", Type: "string", Doc: "Text that no other entity of the world ever has.",
			Get: func(e ecs.Entity) lua.LValue { return lua.LString(e.String()) }},
		{Name: "name", Type: "string", Doc: "A name for shoal.find, which several may share.",
			Get: func(e ecs.Entity) lua.LValue { return text(p.labels.Name(e)) }, Set: setter(p, p.setName)},
		{Name: "tag", Type: "string", Doc: "A name for shoal.find, which is taken from whoever had it.",
			Get: func(e ecs.Entity) lua.LValue { return text(append(p.labels.AppendTags(nil, e), "")[0]) }, Set: setter(p, p.setTag)},
		{Name: "groups", Type: "string|string[]", Doc: "Its groups. Setting this joins more.",
			Get: func(e ecs.Entity) lua.LValue { return bind.Show(p.Codec, p.labels.AppendGroups(nil, e)) }, Set: setter(p, p.joinGroups)},
		{Name: "parent", Type: "shoal.Entity", Doc: "It is despawned with its parent, and with a Local it moves with it.",
			Get: func(e ecs.Entity) lua.LValue { return p.Entity(p.tree.Parent(e)) }, Set: setter(p, p.setParent)},
		{Name: "script", Type: "string", Doc: "The name given to shoal.script.",
			Get: func(e ecs.Entity) lua.LValue { return text(p.scriptName(e)) }, Set: setter(p, p.setScript)},
		{Name: "state", Type: "table", Doc: "Its own table in the world. Setting this adds to it.", Get: p.state, Set: p.addState},
	} {
		p.AddProperty(property)
	}
}

// setter converts the value for a property, and takes nil as its zero value.
func setter[T any](p *program, set func(ecs.Entity, T) error) func(*lua.LState, ecs.Entity, lua.LValue) error {
	return func(l *lua.LState, e ecs.Entity, v lua.LValue) error {
		var value T
		if v != lua.LNil {
			if err := bind.Read(p.Codec, l, v, &value); err != nil {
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

func (p *program) setName(e ecs.Entity, name string) error {
	if p.building || p.newborns.Has(e) {
		p.pending(e).Name = name
	}
	p.labels.SetName(e, name)
	return nil
}

func (p *program) setTag(e ecs.Entity, tag string) error {
	if p.building || p.newborns.Has(e) {
		p.pending(e).Tag = tag
	}
	for _, old := range p.labels.AppendTags(nil, e) {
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
		if p.building {
			p.pending(e).Groups = append(p.pending(e).Groups, group)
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
	case slices.Contains(p.tree.AppendFamily(nil, e), parent):
		return errors.New("an entity cannot be below itself")
	default:
		p.tree.Attach(e, parent)
	}
	return nil
}

func (p *program) children(e bind.Living) []ecs.Entity {
	return slices.DeleteFunc(slices.Collect(p.tree.Children(e.Entity)), p.timers.Has)
}

func (p *program) teleport(e bind.Living, x, y float32) {
	ecs.StoreOf[motion.Position](p.world).Set(e.Entity, motion.Position{X: x, Y: y})
	ecs.SenderOf[motion.Teleported](p.world).Send(motion.Teleported{Entity: e.Entity})
}

func (p *program) towards(e, other bind.Living) (x, y, distance float32, err error) {
	places := ecs.ReaderOf[motion.Position](p.world)
	from, to := places.Get(e.Entity), places.Get(other.Entity)
	if from == nil || to == nil {
		return 0, 0, 0, errors.New("both entities need a Position")
	}
	ray, distance := rayBetween(geom.Vec2(*from), geom.Vec2(*to))
	return ray.Dir.X, ray.Dir.Y, distance, nil
}

// state makes the table on first use, but only a tick may.
func (p *program) state(e ecs.Entity) lua.LValue {
	if p.Mode != bind.Ticking && !p.states.Has(e) {
		return p.ViewTable(new(bind.Table))
	}
	return p.ViewTable(p.stateTable(e))
}

func (p *program) stateTable(e ecs.Entity) *bind.Table {
	if own := p.states.Get(e); own == nil || own.Table == nil {
		p.states.Set(e, ownState{new(bind.Table)})
		p.Moves++
	}
	return p.states.Get(e).Table
}

func (p *program) addState(l *lua.LState, e ecs.Entity, v lua.LValue) error {
	var more *bind.Table
	if err := bind.Read(p.Codec, l, v, &more); err != nil {
		return err
	}
	state := p.stateTable(e)
	for key, value := more.Next(bind.Value{}); key.Kind != bind.Nil; key, value = more.Next(key) {
		state.Set(key, value)
	}
	return nil
}

func (p *program) declareScript(l *lua.LState, name string, handlers map[string]*lua.LFunction) error {
	if p.scripts[name] != nil {
		return errors.New("script " + name + " is defined twice")
	}
	for _, event := range slices.Sorted(maps.Keys(handlers)) {
		if err := p.checkEventName(event); err != nil {
			return err
		}
		p.listeners = append(p.listeners, listener{placeOf(l), event})
	}
	p.scripts[name] = handlers
	return nil
}

func (p *program) scriptName(e ecs.Entity) string {
	if s := p.scripted.Get(e); s != nil {
		return s.Name
	}
	return ""
}

func (p *program) setScript(e ecs.Entity, name string) error {
	switch {
	case name == "":
		p.scripted.Remove(e)
	case p.scripts[name] == nil:
		return unknown("script", name, slices.Collect(maps.Keys(p.scripts)))
	case name != p.scriptName(e):
		p.scripted.Set(e, scripted{name})
		p.pending(e)
	}
	return nil
}

// tell calls a handler of an entity's script, if it has one.
func (p *program) tell(l *lua.LState, e ecs.Entity, handler string, args ...lua.LValue) {
	if fn := p.scripts[p.scriptName(e)][handler]; fn != nil {
		var all [2]lua.LValue
		p.invoke(l, fn, append(append(all[:0], p.Entity(e)), args...)...)
	}
}

// invoke calls a script's function from Go, which may have moved components.
func (p *program) invoke(l *lua.LState, fn *lua.LFunction, args ...lua.LValue) {
	p.Moves++
	l.Push(fn)
	l.Call(lua51.Return(l, args...), 0)
}
