package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
)

// A save may hold a component that the game has not used yet. It is imported as a stand-in:
// a component with the same name, and a type of the same shape. So its entities iterate,
// hash, clone and rewind as they did, though no query can name it. When the game first uses
// a component of that name, the stand-in wakes, in one of two ways:
//
//   - If the two are stored alike, the stand-in becomes the component. No other value moves,
//     so that is safe even inside a query.
//   - Otherwise its values move to the component, which is a structural change. The stand-in
//     stays, empty, since a snapshot may fill it again.
//
// In World.components, stand-ins come after the component that has their name.

// standIn returns the stand-in of a type and a name, and adds it if it is new.
func (w *World) standIn(t *schema.Type, config componentConfig) *component {
	at, _ := findByName(w.components, config.name)
	for ; at < len(w.components) && w.components[at].name == config.name; at++ {
		if c := w.components[at]; c.standIn && c.Type == t && c.config() == config {
			return c
		}
	}
	c := w.newComponent(t, config)
	c.standIn = true
	w.components = slices.Insert(w.components, at, c)
	return c
}

// heldStandIn returns the stand-in of a name that some entity has, or nil.
func (w *World) heldStandIn(name string) *component {
	at, _ := findByName(w.components, name)
	for ; at < len(w.components) && w.components[at].name == name; at++ {
		if c := w.components[at]; c.standIn && len(w.spans(c)) > 0 {
			return c
		}
	}
	return nil
}

// wakeComponent adds a component that has a held stand-in, with the stand-in's values. If
// they do not fit, it changes nothing.
func (w *World) wakeComponent(old *component, t *schema.Type, config componentConfig) (*component, error) {
	values, err := w.convertList(ComponentList, old.name, w.valuesOf(old, reflect.Value{}), t.Go)
	if err != nil {
		return nil, err
	}

	// Stored differently: the values move as soon as rows may.
	if config != old.config() || t.Size != old.Size {
		c := w.addComponent(t.Go, config)
		newCommandBuffer(func(Entity, *struct{}) { w.moveStandIns() }).submit(&w.root, Entity{}, struct{}{})
		return c, nil
	}

	// Stored alike: the converted values take the places of the old ones.
	w.retype(old, t)
	done := 0
	for _, s := range w.spans(old) {
		t.Copy(s.values, t.At(values.UnsafePointer(), done), len(s.entities))
		done += len(s.entities)
	}
	return old, nil
}

// retype makes a stand-in the component of a type, and leaves its values unset.
func (w *World) retype(c *component, t *schema.Type) {
	for _, p := range w.prefabs {
		for _, m := range p.members {
			for i, v := range m.values {
				if v.component == c {
					m.values[i].value = w.mustConvert(c.name, c.Type, t, v.value, 1)
				}
			}
		}
	}
	c.Type = t
	c.smallSize = smallSizeOf(t)
	c.standIn = false
	w.byType[t.Go] = c
	w.components = insertByName(slices.DeleteFunc(w.components, func(o *component) bool { return o == c }), c)

	// The collector must see the new type's pointers, so its arrays are made afresh.
	if c.pooled {
		c.values.base = t.Alloc(cap(c.members))
	}
	for _, a := range w.archetypes {
		slot := slices.Index(a.sized, c)
		if slot < 0 {
			continue
		}
		a.noteSizes()
		for _, k := range a.chunks {
			if len(k.entities) > 0 {
				k.arrays[slot] = t.Alloc(len(k.entities))
				k.updateColumns()
			}
		}
	}
}

// moveStandIns gives the values of each stand-in to the component of its name, if there is one.
func (w *World) moveStandIns() {
	for _, old := range w.components {
		if !old.standIn {
			continue
		}
		c := w.componentNamed(old.name)
		if c == nil {
			continue
		}
		var holders []Entity
		for _, s := range w.spans(old) {
			holders = append(holders, s.entities...)
		}
		values := w.mustConvert(c.name, old.Type, c.Type, w.valuesOf(old, reflect.Value{}).UnsafePointer(), len(holders))
		for i, e := range holders {
			w.detachOne(old, e)
			if !c.holds(e) {
				c.Copy(w.attachOne(c, e), c.At(values, i), 1)
			}
		}
	}
}

// wakeTables returns a snapshot's tables, or copies of them if a stand-in in them has
// become a component since.
func (w *World) wakeTables(tables []savedTable) []savedTable {
	for _, t := range tables {
		for slot, v := range t.arrays {
			if c := t.component(slot); c.Type != v.Type {
				return w.wakeTables(w.convertTables(tables, c, v.Type))
			}
		}
	}
	return tables
}

func (t *savedTable) component(slot int) *component {
	if t.pooled != nil {
		return t.pooled
	}
	return t.archetype.sized[slot]
}

// convertTables returns copies of tables, in which the values of c have its present type.
// They are converted all at once, so that what they share stays shared.
func (w *World) convertTables(tables []savedTable, c *component, old *schema.Type) []savedTable {
	tables = slices.Clone(tables)
	var arrays []*savedValues
	all := reflect.Zero(reflect.SliceOf(old.Go))
	for i := range tables {
		t := &tables[i]
		t.arrays = slices.Clone(t.arrays)
		for slot, v := range t.arrays {
			if t.component(slot) == c {
				arrays = append(arrays, &t.arrays[slot])
				all = reflect.AppendSlice(all, reflect.SliceAt(old.Go, v.base, v.len))
			}
		}
	}
	values := w.mustConvert(c.name, old, c.Type, all.UnsafePointer(), all.Len())
	done := 0
	for _, v := range arrays {
		v.Type = c.Type
		v.base = c.At(values, done)
		done += v.len
	}
	return tables
}

// convertList returns a slice of stand-ins as a slice of the type that they stood in for.
func (w *World) convertList(kind ListKind, name string, values reflect.Value, to reflect.Type) (reflect.Value, error) {
	converted, err := w.convert(values, to)
	if err != nil {
		return converted, fmt.Errorf("%v %s of the loaded save does not fit %v: %w", kind, name, to, err)
	}
	return converted, nil
}

// mustConvert returns the n values of a component at p as values of another type, or p
// itself if they have that type.
func (w *World) mustConvert(name string, from, to *schema.Type, p unsafe.Pointer, n int) unsafe.Pointer {
	if from == to || n == 0 {
		return p
	}
	values, err := w.convertList(ComponentList, name, reflect.SliceAt(from.Go, p, n), to.Go)
	mustWake(err)
	return values.UnsafePointer()
}

func mustWake(err error) {
	if err != nil {
		panic("ecs: " + err.Error())
	}
}

// counterpartOf returns this world's component for one of any world.
func (w *World) counterpartOf(c *component, from *World) *component {
	switch {
	case from == w:
		return c
	case c.standIn:
		return w.standIn(c.Type, c.config())
	}
	return w.byType[c.Go]
}
