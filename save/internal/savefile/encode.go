package savefile

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/wire"
)

// encoder turns Go values into bytes. Each pointer that it is given addresses a
// value of the type beside it.
//
// What a pointer, slice or map leads to becomes a numbered object, and is written
// later from a queue. So sharing and cycles are kept, with no deep recursion.
type encoder struct {
	body    *Body
	stored  map[*schema.Type]*storedType
	boxable map[string]reflect.Type
	numbers map[target]int
	queue   []pendingObject
	assets  map[asset.ID]bool // those that the values refer to
	cost    int64             // no less than what reading it back is charged
	depth   int               // of interfaces inside interfaces
	err     error
}

// target is what a reference leads to.
type target struct {
	at     unsafe.Pointer
	length int // of a slice; -1 for a pointer and -2 for a map
	typ    *schema.Type
}

type pendingObject struct {
	target
	reference *schema.Type
	number    int
}

func newEncoder(b *Body, boxable map[string]reflect.Type) *encoder {
	return &encoder{body: b, stored: map[*schema.Type]*storedType{}, boxable: boxable, numbers: map[target]int{}, assets: map[asset.ID]bool{}}
}

// list sets the values of l from a slice.
func (e *encoder) list(l *list, values reflect.Value) error {
	t := schema.Of(values.Type().Elem())
	if err := checkSavable(t, l.Name); err != nil {
		return err
	}
	l.typ = e.store(t)
	l.count = values.Len()
	var w wire.Writer
	if l.byColumns {
		e.columns(&w, t, values.UnsafePointer(), l.count)
	} else {
		e.values(&w, t, values.UnsafePointer(), l.count)
	}
	l.data = w
	e.cost += int64(l.count)*int64(t.Size+rowCost) + 2*int64(len(w))

	// Writing an object may add more to the queue.
	for i := 0; i < len(e.queue); i++ {
		object := e.object(e.queue[i])
		e.body.objects[e.queue[i].number-1] = object
		e.cost += objectCost + 2*int64(len(object))
	}
	e.queue = e.queue[:0]
	return e.err
}

// checkSavable names a part of t that cannot be saved, if there is one.
func checkSavable(t *schema.Type, name string) (err error) {
	t.Inspect(name, func(path string, part schema.Field) bool {
		if err == nil && !part.Transient && part.Type.Kind == schema.Opaque {
			err = fmt.Errorf(`%s is a %v, which cannot be saved: tag the field ecs:"-", or name the whole type in Saves.Transient`,
				path, part.Type.Go.Kind())
		}
		return !part.Transient
	})
	return err
}

func (e *encoder) values(w *wire.Writer, t *schema.Type, p unsafe.Pointer, n int) {
	if t.Size == 0 {
		return
	}
	if t.Kind == schema.Byte { // such as a subsystem's whole memory
		*w = append(*w, unsafe.Slice((*byte)(p), n)...)
		return
	}
	for i := range n {
		e.value(w, t, t.At(p, i))
	}
}

func (e *encoder) value(w *wire.Writer, t *schema.Type, p unsafe.Pointer) {
	switch t.Kind {
	case schema.Bool, schema.Byte:
		w.Byte(*(*byte)(p))
	case schema.Int:
		w.Int(int64(t.LoadBits(p)))
	case schema.Uint, schema.Entity:
		w.Uint(t.LoadBits(p))
		if t.Role == schema.Assets {
			e.assets[asset.ID(t.LoadBits(p))] = true
		}
	case schema.Float32:
		w.Fixed32(*(*uint32)(p))
	case schema.Float64:
		w.Fixed64(*(*uint64)(p))
	case schema.String:
		w.Text(*(*string)(p))
	case schema.Array:
		e.values(w, t.Elem, p, t.Len)
	case schema.Struct:
		for i := range t.Fields {
			if f := &t.Fields[i]; !f.Transient && f.Type.Size > 0 {
				e.value(w, f.Type, unsafe.Add(p, f.Offset))
			}
		}
	case schema.Pointer:
		w.Len(e.refer(t, target{*(*unsafe.Pointer)(p), -1, t.Elem}))
	case schema.Slice:
		slice := (*schema.SliceHeader)(p)
		w.Len(e.refer(t, target{slice.Data, slice.Len, t.Elem}))
	case schema.Map:
		w.Len(e.refer(t, target{*(*unsafe.Pointer)(p), -2, t}))
	case schema.Interface:
		e.boxed(w, t.Value(p).Elem())
	}
}

// refer returns the number of the object that a reference leads to, from 1, or 0 for nil.
func (e *encoder) refer(reference *schema.Type, to target) int {
	if to.at == nil {
		return 0
	}
	shared := keepsIdentity(reference) && to.length != 0
	if number, known := e.numbers[to]; known && shared {
		return number
	}
	e.body.objects = append(e.body.objects, nil)
	number := len(e.body.objects)
	e.queue = append(e.queue, pendingObject{to, reference, number})
	if shared {
		e.numbers[to] = number
	}
	return number
}

// keepsIdentity reports whether two equal references stay one thing. As in a
// snapshot, slices of flat values come apart.
func keepsIdentity(reference *schema.Type) bool {
	return reference.Kind != schema.Slice || !reference.Elem.IsFlat()
}

func (e *encoder) object(o pendingObject) (w wire.Writer) {
	switch t := o.reference; t.Kind {
	case schema.Pointer:
		e.values(&w, t.Elem, o.at, 1)
		e.cost += int64(t.Elem.Size)
	case schema.Slice:
		w.Len(o.length)
		e.values(&w, t.Elem, o.at, o.length)
		e.cost += int64(o.length) * int64(t.Elem.Size)
	case schema.Map:
		e.entries(&w, t, t.Value(unsafe.Pointer(&o.at)))
	}
	return w
}

// entries writes a map in the order of its keys' bytes, so that equal worlds give equal files.
func (e *encoder) entries(w *wire.Writer, t *schema.Type, m reflect.Value) {
	type entry struct {
		key   wire.Writer
		value unsafe.Pointer
	}
	entries := make([]entry, 0, m.Len())
	for key, value := range m.Seq2() {
		next := entry{value: schema.AddressOfCopy(value)}
		e.values(&next.key, t.Key, schema.AddressOfCopy(key), 1)
		entries = append(entries, next)
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.key, b.key) })
	w.Len(len(entries))
	for _, next := range entries {
		*w = append(*w, next.key...)
		e.values(w, t.Elem, next.value, 1)
	}
	e.cost += int64(len(entries)) * entryCost(t)
}

// entryCost is the memory of one entry of a map, which is about half empty.
func entryCost(t *schema.Type) int64 { return 16 + 2*int64(t.Key.Size+t.Elem.Size) }

// boxed writes what an interface holds.
func (e *encoder) boxed(w *wire.Writer, v reflect.Value) {
	if !v.IsValid() || e.err != nil {
		w.Len(0)
		return
	}
	t := schema.Of(v.Type())
	name := t.Name()
	switch {
	case e.boxable[name] != t.Go:
		e.err = fmt.Errorf(`an interface holds a %v, which a load could not make again: add it to Saves.Types, or tag the field ecs:"-"`, t.Go)
	case e.depth == maxDepth:
		e.err = fmt.Errorf("interfaces lie more than %d deep", maxDepth)
	default:
		e.err = checkSavable(t, name)
	}
	if e.err != nil {
		return
	}
	w.Len(e.store(t).index + 1)
	w.Text(name)
	e.depth++
	e.values(w, t, schema.AddressOfCopy(v), 1)
	e.depth--
	e.cost += int64(t.Size)
}
