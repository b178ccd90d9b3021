package bind

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/script/internal/lua51"
)

// handle is an entity in Lua. A living entity has one handle, so it can be a key.
type handle struct {
	lua.LUserData
	c      *Codec
	entity ecs.Entity
	views  []*view // of the components that a script has reached
}

// Living is an entity that must be alive, as an argument of a [Func].
type Living struct{ ecs.Entity }

// member is a method or a property of entities.
type member struct {
	method lua.LValue
	*Property
}

// Property is a field of every entity that is not a component.
type Property struct {
	Name, Type, Doc string
	Get             func(e ecs.Entity) lua.LValue
	// Set is nil if the property is only read.
	Set func(l *lua.LState, e ecs.Entity, v lua.LValue) error
}

// AddProperty gives entities a property.
func (c *Codec) AddProperty(p Property) { c.members[p.Name] = member{Property: &p} }

func (c *Codec) openEntities() {
	self := func(l *lua.LState, n int) *handle { return l.Get(n).(*lua.LUserData).Value.(*handle) }
	c.entityMeta = c.metatable(
		func(l *lua.LState) int { return lua51.Return(l, self(l, 1).Get(l, l.Get(2))) },
		func(l *lua.LState) int { self(l, 1).Set(l, l.Get(2), l.Get(3)); return 0 },
		func(l *lua.LState) int { return lua51.Return(l, lua.LBool(self(l, 1).entity == self(l, 2).entity)) },
		func(l *lua.LState) int { return lua51.Return(l, lua.LString("entity "+self(l, 1).entity.String())) },
	)
	Convert(c, "shoal.Entity", func(_ *lua.LState, v lua.LValue, dst *ecs.Entity) error {
		var ok bool
		*dst, ok = EntityOf(v)
		if !ok && v != lua.LNil {
			return Wanted("entity", v)
		}
		return nil
	}, c.Entity)
	Convert(c, "shoal.Entity", func(_ *lua.LState, v lua.LValue, dst *Living) error {
		var ok bool
		dst.Entity, ok = EntityOf(v)
		if !ok {
			return Wanted("entity", v)
		}
		return c.mustLive(dst.Entity)
	}, nil)
}

func (c *Codec) mustLive(e ecs.Entity) error {
	if !c.World.Alive(e) {
		return fmt.Errorf("entity %v is dead: ask e:alive() first", e)
	}
	return nil
}

// EntityOf returns the entity that a value is, if it is one.
func EntityOf(v lua.LValue) (ecs.Entity, bool) {
	if data, ok := v.(*lua.LUserData); ok {
		if h, ok := data.Value.(*handle); ok {
			return h.entity, true
		}
	}
	return ecs.Entity{}, false
}

// Entity returns an entity's handle, and nil for the zero Entity.
func (c *Codec) Entity(e ecs.Entity) lua.LValue {
	if e == (ecs.Entity{}) {
		return lua.LNil
	}
	return &c.handleOf(e).LUserData
}

// Nobody returns a handle on no entity, for where nil would not say "entity".
func (c *Codec) Nobody() lua.LValue { return &c.handleOf(ecs.Entity{}).LUserData }

func (c *Codec) handleOf(e ecs.Entity) *handle {
	i := int(e.Index())
	if i < len(c.handles) && c.handles[i] != nil && c.handles[i].entity == e {
		return c.handles[i]
	}
	h := &handle{c: c, entity: e}
	h.Value = h
	h.Metatable = c.entityMeta
	if c.World.Alive(e) {
		if i >= len(c.handles) {
			c.handles = append(c.handles, make([]*handle, i+1-len(c.handles))...)
		}
		c.handles[i] = h
	}
	return h
}

// IsComponentName reports whether a name begins with a capital, as those of
// components do and those of an entity's other fields do not.
func IsComponentName(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

func (h *handle) Set(l *lua.LState, key, value lua.LValue) {
	Check(l, h.c.assign(l, h.entity, key.String(), value, false))
}

func (h *handle) Get(l *lua.LState, key lua.LValue) lua.LValue {
	c := h.c
	name := key.String()
	for _, v := range h.views {
		if v.component.Name == name && v.find() {
			return &v.LUserData
		}
	}
	if m, ok := c.members[name]; ok {
		if m.method != nil {
			return m.method
		}
		Check(l, c.mustLive(h.entity))
		return m.Get(h.entity)
	}
	component, err := c.componentOfEntity(name)
	Check(l, err)
	if v := c.viewOf(h, component); v != nil {
		return &v.LUserData
	}
	Check(l, c.mustLive(h.entity))
	return lua.LNil
}

// Merge does what e[name] = v does in a script, except that a component which e has
// keeps the fields that v leaves out.
func (c *Codec) Merge(l *lua.LState, e ecs.Entity, name string, v lua.LValue) error {
	return c.assign(l, e, name, v, true)
}

func (c *Codec) assign(l *lua.LState, e ecs.Entity, name string, v lua.LValue, merge bool) error {
	if c.Mode != Ticking {
		c.Allow(l, Ticking, "setting "+name)
	}
	if err := c.mustLive(e); err != nil {
		return err
	}
	defer func() { c.Moves++ }()
	if m, ok := c.members[name]; ok {
		if m.Property == nil || m.Set == nil {
			return fmt.Errorf("an entity's %s cannot be set", name)
		}
		return Within(name, m.Set(l, e, v))
	}
	component, err := c.componentOfEntity(name)
	if err != nil {
		return err
	}
	if lua.LVIsFalse(v) {
		component.Store.Remove(e)
		return nil
	}
	value := component.Store.Get(e)
	merging := merge && value.IsValid()
	switch {
	case merging:
		value = shallowCopy(value)
	case v == lua.LTrue:
		value = component.New()
	default:
		value = component.start()
	}
	if v != lua.LTrue {
		err := c.FromLua(l, v, value)
		if err == nil && merging && component.shape.schema.Derives() {
			err = c.FromLua(l, v, value) // what is given wins over what was derived from the old value
		}
		if err != nil {
			return Within(name, err)
		}
	}
	c.VM.Charge(20)
	component.Store.SetExact(e, value)
	return nil
}

// Component is a type of component under the name that scripts use.
type Component struct {
	Name  string
	Store *ecs.Dynamic
	// Defaults is what a new one starts as, before any are derived.
	Defaults reflect.Value

	shape *shape
}

// Declare makes a name stand for a component of the world that a script defined.
func (c *Codec) Declare(name string, store *ecs.Dynamic) *Component {
	typ := store.Info().Type
	component := &Component{Name: name, Store: store, Defaults: schema.Of(typ).Blank()}
	if typ.Kind() == reflect.Struct {
		component.shape = c.shapeOf(typ)
		if s := component.shape; typ.Name() == "" && len(s.fields) > 1 && !s.isVector() {
			s.places = 0 // a script declared it with a table, whose fields have no order
		}
	} else {
		component.shape = &shape{
			typ: typ, schema: schema.Of(typ), places: 1,
			fields: []field{{name: "value", key: lua.LString("value"), how: c.custom[typ], typ: typ}},
		}
	}
	c.components[name] = component
	return component
}

// Component finds a component by name. Its error gives the nearest one.
func (c *Codec) Component(name string) (*Component, error) {
	if component := c.components[name]; component != nil {
		return component, nil
	}
	if store, err := ecs.DynamicOf(c.World, name); err == nil && !slices.Contains(c.Private, store.Info().Type) {
		return c.Declare(name, store), nil
	}
	if store, err := ecs.DynamicOf(c.World, c.Aliases[name]); err == nil {
		return c.Declare(name, store), nil
	}
	return nil, fmt.Errorf("there is no component %q%s", name, suggest.Hint(name, c.ComponentNames()))
}

// componentOfEntity is Component for a name that could have been one of a member.
func (c *Codec) componentOfEntity(name string) (*Component, error) {
	component, err := c.Component(name)
	if err == nil || IsComponentName(name) {
		return component, err
	}
	names := slices.AppendSeq(c.ComponentNames(), maps.Keys(c.members))
	return nil, fmt.Errorf("an entity has no field %q, and keeps its own in e.state%s", name, suggest.Hint(name, names))
}

// ComponentNames returns the sorted names of the components that scripts may use.
func (c *Codec) ComponentNames() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(c.components)), maps.Keys(c.Aliases))
	for _, info := range c.World.ComponentTypes() {
		if IsComponentName(info.Name) && !strings.ContainsAny(info.Name, ".#") {
			names = append(names, info.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func shallowCopy(value reflect.Value) reflect.Value {
	fresh := reflect.New(value.Type()).Elem()
	fresh.Set(value)
	return fresh
}

// start returns a copy of Defaults, with tables of its own.
func (component *Component) start() reflect.Value {
	fresh := shallowCopy(component.Defaults)
	for _, f := range component.shape.fields {
		if f.typ == reflect.TypeFor[*Table]() && f.index != nil {
			table := fresh.FieldByIndex(f.index).Addr().Interface().(**Table)
			*table = (*table).Clone()
		}
	}
	return fresh
}

// New returns a value of the component with its defaults.
func (component *Component) New() reflect.Value {
	if t := component.shape.schema; t.HasDefaults() {
		return t.New()
	}
	return component.start()
}
