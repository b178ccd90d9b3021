package ecs

import (
	"errors"
	"fmt"
	"go/token"
	"reflect"
	"slices"

	"github.com/shoal/shoal/internal/suggest"
)

// ComponentInfo describes a component type of one world.
type ComponentInfo struct {
	Name    string
	Type    reflect.Type
	Storage Storage
}

// With is the filter [With] for this component.
func (c ComponentInfo) With() Filter { return Filter{with, c.Type} }

// Without is the filter [Without] for this component.
func (c ComponentInfo) Without() Filter { return Filter{without, c.Type} }

func (c *component) info() ComponentInfo { return ComponentInfo{c.name, c.Go, c.config().storage} }

func appendInfos(dst []ComponentInfo, components []*component) []ComponentInfo {
	for _, c := range components {
		if !c.internal && !c.standIn {
			dst = append(dst, c.info())
		}
	}
	return dst
}

// ComponentName returns the name of the component of a Go type. It panics if the world knows none.
func (w *World) ComponentName(typ reflect.Type) string {
	c := w.byType[typ]
	if c == nil {
		panic(fmt.Sprintf("ecs: %v is not a component of this world: register or use it first", typ))
	}
	return c.name
}

// ComponentTypes returns every component that the world knows, in name order.
func (w *World) ComponentTypes() []ComponentInfo { return appendInfos(nil, w.components) }

// Components returns the components that e has, in name order.
func (w *World) Components(e Entity) []ComponentInfo {
	if !w.Alive(e) {
		return nil
	}
	return appendInfos(nil, w.appendComponents(nil, e))
}

func (w *World) appendComponents(dst []*component, e Entity) []*component {
	k, _ := w.locate(e)
	dst = append(dst, k.archetype.components...)
	for _, c := range w.pools {
		if !c.internal && c.holds(e) {
			dst = append(dst, c)
		}
	}
	slices.SortFunc(dst, compareNames)
	return dst
}

// FieldSpec is one field of a component given to [Define].
type FieldSpec struct {
	// Name is any identifier. One that is not exported, as "speed", is also known
	// by the name of its Go field, which has an "X" in front.
	Name string
	Type reflect.Type
}

// Define adds a component type at run time, as a script needs; reach its values
// with [DynamicOf]. Defining it again with the same fields and storage does
// nothing. It fails if the name is otherwise taken, or a field is malformed.
func Define(w *World, name string, fields []FieldSpec, storage Storage) error {
	enter(w)
	// The first field takes no room, and makes the type differ from any other's.
	list := []reflect.StructField{{
		Name: "_", PkgPath: "ecs", Type: reflect.TypeFor[struct{}](), Tag: reflect.StructTag(fmt.Sprintf("component:%q", name)),
	}}
	for _, f := range fields {
		field := reflect.StructField{Name: f.Name, Type: f.Type, Tag: reflect.StructTag(fmt.Sprintf("name:%q", f.Name))}
		if !token.IsExported(f.Name) {
			field.Name = "X" + f.Name
		}
		switch {
		case f.Name == "" || !token.IsIdentifier(field.Name):
			return fmt.Errorf("component %s: %q is not a name for a field", name, f.Name)
		case f.Type == nil:
			return fmt.Errorf("component %s: field %s has no type", name, f.Name)
		case slices.ContainsFunc(list, func(o reflect.StructField) bool { return o.Name == field.Name }):
			return fmt.Errorf("component %s has two fields named %s", name, f.Name)
		}
		list = append(list, field)
	}
	typ := reflect.StructOf(list)
	config := componentConfig{name, storage}
	switch c := w.componentNamed(name); {
	case name == "":
		return errors.New("a component needs a name")
	case c == nil:
		_, err := w.firstUse(typ, config)
		return err
	case c.Go != typ || c.config() != config:
		return fmt.Errorf("component %s is already defined in another way", name)
	}
	return nil
}

// Dynamic is a [Store] for a component that is known by its name.
type Dynamic struct {
	c       *component
	scope   *scope
	changes *commandBuffer[reflect.Value] // a pointer to the new value, or none to remove
}

// DynamicOf returns the store of the component with a stable name, and declares a
// write of it. It fails if the world knows none.
func DynamicOf(from Scope, name string) (*Dynamic, error) {
	s := enter(from)
	w := s.world
	c := w.componentNamed(name)
	if c == nil || c.internal {
		var names []string
		for _, c := range w.ComponentTypes() {
			names = append(names, c.Name)
		}
		return nil, fmt.Errorf("no component is named %q%s", name, suggest.Hint(name, names))
	}
	s.declare(c, c.name, true)
	changes := newCommandBuffer(func(e Entity, value *reflect.Value) {
		if value.IsValid() {
			w.set(c, []Entity{e}, value.UnsafePointer(), 0)
		} else {
			w.remove(c, []Entity{e})
		}
	}, c)
	return &Dynamic{c, s, changes}, nil
}

// Info describes the component.
func (d *Dynamic) Info() ComponentInfo { return d.c.info() }

// Get returns e's component as a value that can be set, and is good until the
// next structural change. It is the zero Value if e has none or is dead.
func (d *Dynamic) Get(e Entity) reflect.Value {
	if p := d.c.find(e, true); p != nil {
		return d.c.Value(p)
	}
	return reflect.Value{}
}

// Set is [Store.Set]. The zero Value stands for [Dynamic.New]. It panics if value is
// of another type.
func (d *Dynamic) Set(e Entity, value reflect.Value) {
	if !value.IsValid() {
		value = d.New()
	}
	held := d.copyOf(value)
	d.c.FillDefaults(held.UnsafePointer())
	d.set(e, held)
}

// SetExact is Set with no defaults filled in: a zero stays zero.
func (d *Dynamic) SetExact(e Entity, value reflect.Value) { d.set(e, d.copyOf(value)) }

func (d *Dynamic) set(e Entity, held reflect.Value) {
	if current := d.Get(e); current.IsValid() && !d.c.pending.has(d.scope.world, e) {
		current.Set(held.Elem())
		return
	}
	d.change("Dynamic.Set", e, held)
}

// Remove is [Store.Remove].
func (d *Dynamic) Remove(e Entity) {
	if d.scope.deferDepth == 0 && d.c.removed == nil {
		d.scope.world.detachOne(d.c, e)
		return
	}
	d.change("Dynamic.Remove", e, reflect.Value{})
}

func (d *Dynamic) change(call string, e Entity, value reflect.Value) {
	d.scope.mustBeSerial(call, "Task.Later")
	d.changes.submit(d.scope, e, value)
}
