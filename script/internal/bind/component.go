package bind

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// Component is a type of component under the name that scripts use.
type Component struct {
	Name  string
	Store *ecs.Dynamic
	// Defaults is what a new one starts as, before any are derived.
	Defaults reflect.Value

	how    *converter
	shape  *shape
	kind   *viewKind      // nil until a script has needed a view
	draft  unsafe.Pointer // in which a new value is put together
	tables []uintptr      // the offsets of the fields that are a *Table
}

// IsComponentName reports whether a name begins with a capital, as those of
// components do and those of an entity's other fields do not.
func IsComponentName(name string) bool {
	if name != "" && name[0] < utf8.RuneSelf {
		return name[0]-'A' <= 'Z'-'A'
	}
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// Declare makes a name stand for a component of the world that a script defined.
func (c *Codec) Declare(name string, store *ecs.Dynamic) *Component {
	typ := store.Info().Type
	how := c.converterOf(typ)
	component := &Component{Name: name, Store: store, Defaults: how.Blank(), how: how, draft: how.Alloc(1), tables: TableOffsets(typ)}
	if how.initial != nil {
		how.Assign(addressOf(component.Defaults), how.initial)
	}
	if typ.Kind() == reflect.Struct {
		component.shape = c.shapeOf(typ)
		if s := component.shape; typ.Name() == "" && len(s.fields) > 1 && !s.isVector() {
			s.places = 0 // a script declared it with a table, whose fields have no order
		}
	} else {
		component.shape = &shape{typ: typ, schema: how.Type, places: 1}
		component.shape.add(field{name: "value", how: how, typ: typ})
	}
	c.components[name] = component
	clear(c.knownMembers[:])
	clear(c.paths)
	return component
}

// SetDefaults reads a component's defaults from a table.
func (c *Codec) SetDefaults(component *Component, defaults vm.Value) error {
	if err := c.readValue(defaults, component.Defaults); err != nil {
		return err
	}
	for _, offset := range component.tables {
		c.makeTemplate(tableAt(addressOf(component.Defaults), offset))
	}
	return nil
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
	return nil, fmt.Errorf("there is no component %q%s", name, suggest.Hint(name, c.componentNames()))
}

// componentOfEntity is Component for a name that could have been one of a member.
func (c *Codec) componentOfEntity(name string) (*Component, error) {
	component, err := c.Component(name)
	if err == nil || IsComponentName(name) {
		return component, err
	}
	names := slices.AppendSeq(c.componentNames(), maps.Keys(c.members))
	return nil, fmt.Errorf("an entity has no field %q, and keeps its own in e.state%s", name, suggest.Hint(name, names))
}

// componentNames returns the sorted names of the components that scripts may use.
func (c *Codec) componentNames() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(c.components)), maps.Keys(c.Aliases))
	for _, info := range c.World.ComponentTypes() {
		if IsComponentName(info.Name) && !strings.ContainsAny(info.Name, ".#") {
			names = append(names, info.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// setCost is what setting a component takes from the budget.
const setCost = 20

// setComponent adds, changes or removes a living entity's component. After an error it is as it was.
func (c *Codec) setComponent(e ecs.Entity, component *Component, v vm.Value, merge bool) error {
	c.VM.Charge(setCost)
	if !v.Truth() {
		component.Store.Remove(e)
		return nil
	}

	current := component.Store.Address(e)
	base := current
	if !merge {
		base = nil
	}
	if err := c.compose(component, base, v); err != nil {
		return err
	}

	// Give it its own tables, in place of the old value's.
	for _, offset := range component.tables {
		table := tableAt(component.draft, offset)
		c.Own(table, e)
		if current != nil && *tableAt(current, offset) != *table {
			c.Release(*tableAt(current, offset), e)
		}
	}
	component.Store.SetFrom(e, component.draft)
	return nil
}

// compose puts a component's draft together: v over a value, or if that is nil over the defaults.
func (c *Codec) compose(component *Component, base unsafe.Pointer, v vm.Value) error {
	how := component.how
	draft := component.draft
	switch {
	case base != nil:
		how.Assign(draft, base)
	case v == vm.True && how.HasDefaults():
		how.Zero(draft, 1)
		how.FillDefaults(draft)
	default:
		how.Assign(draft, addressOf(component.Defaults))
	}
	if v == vm.True {
		return nil
	}
	err := c.read(how, v, draft, 0)
	if err == nil && base != nil && how.Derives() {
		err = c.read(how, v, draft, 0) // what is given wins over what was derived from the old value
	}
	return err
}

// New returns a value of the component with its defaults.
func (component *Component) New() reflect.Value {
	if t := component.shape.schema; t.HasDefaults() {
		return t.New()
	}
	return shallowCopy(component.Defaults)
}

func shallowCopy(value reflect.Value) reflect.Value {
	fresh := reflect.New(value.Type()).Elem()
	fresh.Set(value)
	return fresh
}

// addressOf is Addr without the search for the pointer's type.
func addressOf(v reflect.Value) unsafe.Pointer { return unsafe.Pointer(v.UnsafeAddr()) }
