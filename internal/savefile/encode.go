package savefile

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/wire"
)

// encoder turns Go values into bytes. Each pointer that it is given addresses a
// value of the Go type from which the shape beside it was made.
//
// What a pointer, slice or map leads to becomes a numbered object, and is written
// later from a queue. So sharing and circles are kept, with no deep recursion.
type encoder struct {
	catalog
	body    *Body
	boxable map[string]reflect.Type
	numbers map[target]int
	queue   []pending
	cost    int64 // no less than what reading it back is charged
	depth   int
	err     error
}

// target is what a reference leads to.
type target struct {
	at     unsafe.Pointer
	length int // of a slice; -1 for a pointer and -2 for a map
	typ    reflect.Type
}

type pending struct {
	target
	shape  *shape // of the reference
	number int
}

func newEncoder(b *Body, boxable map[string]reflect.Type) *encoder {
	return &encoder{catalog: newCatalog(&b.shapes), body: b, boxable: boxable, numbers: map[target]int{}}
}

// list sets the values of l from a slice.
func (e *encoder) list(l *list, values reflect.Value) error {
	l.shape, l.count = e.of(values.Type().Elem()), values.Len()
	if err := l.shape.unsavable(l.Name, map[*shape]bool{}); err != nil {
		return err
	}
	var w wire.Writer
	e.values(&w, l.shape, values.UnsafePointer(), l.count)
	l.data, e.cost = w, e.cost+int64(l.count)*int64(l.shape.size+rowCost)+2*int64(len(w))
	for i := 0; i < len(e.queue); i++ {
		object := e.object(e.queue[i])
		e.body.objects[e.queue[i].number-1], e.cost = object, e.cost+objectCost+2*int64(len(object))
	}
	e.queue = e.queue[:0]
	return e.err
}

func (e *encoder) values(w *wire.Writer, s *shape, p unsafe.Pointer, n int) {
	if s.size == 0 {
		return
	}
	for i := range uintptr(n) {
		e.value(w, s, unsafe.Add(p, i*s.size))
	}
}

func (e *encoder) value(w *wire.Writer, s *shape, p unsafe.Pointer) {
	switch s.kind {
	case boolKind, byteKind:
		w.Byte(*(*byte)(p))
	case intKind:
		shift := 64 - 8*s.size
		w.Int(int64(loadUint(p, s.size)<<shift) >> shift)
	case uintKind:
		w.Uint(loadUint(p, s.size))
	case float32Kind:
		w.Fixed32(*(*uint32)(p))
	case float64Kind:
		w.Fixed64(math.Float64bits(*(*float64)(p)))
	case stringKind:
		w.Text(*(*string)(p))
	case entityKind:
		w.Uint((*ecs.Entity)(p).Bits())
	case arrayKind:
		e.values(w, s.elem, p, s.length)
	case structKind:
		for _, f := range s.fields {
			if f.shape.size > 0 {
				e.value(w, f.shape, unsafe.Add(p, f.offset))
			}
		}
	case pointerKind:
		w.Len(e.refer(s, target{*(*unsafe.Pointer)(p), -1, s.typ.Elem()}))
	case sliceKind:
		slice := (*layout.Slice)(p)
		w.Len(e.refer(s, target{slice.Data, slice.Len, s.typ.Elem()}))
	case mapKind:
		w.Len(e.refer(s, target{*(*unsafe.Pointer)(p), -2, s.typ}))
	case anyKind:
		e.boxed(w, reflect.NewAt(s.typ, p).Elem().Elem())
	}
}

func loadUint(p unsafe.Pointer, size uintptr) uint64 {
	switch size {
	case 1:
		return uint64(*(*uint8)(p))
	case 2:
		return uint64(*(*uint16)(p))
	case 4:
		return uint64(*(*uint32)(p))
	}
	return *(*uint64)(p)
}

// refer returns the number of the object for t, from 1, or 0 for nil.
func (e *encoder) refer(s *shape, t target) int {
	if t.at == nil {
		return 0
	}
	shared := s.keepsIdentity() && t.length != 0
	if number, known := e.numbers[t]; known && shared {
		return number
	}
	e.body.objects = append(e.body.objects, nil)
	number := len(e.body.objects)
	if e.queue = append(e.queue, pending{t, s, number}); shared {
		e.numbers[t] = number
	}
	return number
}

// keepsIdentity reports whether two equal references stay one thing. As in a
// snapshot, slices of plain data come apart.
func (s *shape) keepsIdentity() bool { return s.kind != sliceKind || !s.elem.flat }

func (e *encoder) object(o pending) (w wire.Writer) {
	switch s := o.shape; s.kind {
	case pointerKind:
		e.values(&w, s.elem, o.at, 1)
		e.cost += int64(s.elem.size)
	case sliceKind:
		w.Len(o.length)
		e.values(&w, s.elem, o.at, o.length)
		e.cost += int64(o.length) * int64(s.elem.size)
	case mapKind:
		e.entries(&w, s, reflect.NewAt(s.typ, unsafe.Pointer(&o.at)).Elem())
	}
	return w
}

// entries writes a map in the order of its keys' bytes, so that equal worlds give equal files.
func (e *encoder) entries(w *wire.Writer, s *shape, m reflect.Value) {
	type entry struct {
		key   wire.Writer
		value unsafe.Pointer
	}
	entries := make([]entry, 0, m.Len())
	for key, value := range m.Seq2() {
		next := entry{value: addressOf(value)}
		e.values(&next.key, s.key, addressOf(key), 1)
		entries = append(entries, next)
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.key, b.key) })
	w.Len(len(entries))
	for _, next := range entries {
		*w = append(*w, next.key...)
		e.values(w, s.elem, next.value, 1)
	}
	e.cost += int64(len(entries)) * s.entryCost()
}

func (s *shape) entryCost() int64 { return 16 + 2*int64(s.key.size+s.elem.size) }

// boxed writes what an interface holds.
func (e *encoder) boxed(w *wire.Writer, v reflect.Value) {
	if !v.IsValid() || e.err != nil {
		w.Len(0)
		return
	}
	s, name := e.of(v.Type()), layout.Name(v.Type())
	switch {
	case e.boxable[name] != v.Type():
		e.err = fmt.Errorf(`an interface holds a %v, which a load could not make again: add it to Saves.Types, or tag the field ecs:"-"`, v.Type())
	case e.depth == mostDepth:
		e.err = fmt.Errorf("interfaces lie more than %d deep", mostDepth)
	default:
		e.err = s.unsavable(name, map[*shape]bool{})
	}
	if e.err == nil {
		w.Len(s.index + 1)
		w.Text(name)
		e.depth++
		e.values(w, s, addressOf(v), 1)
		e.depth, e.cost = e.depth-1, e.cost+int64(s.size)
	}
}

// addressOf returns the address of a copy of v.
func addressOf(v reflect.Value) unsafe.Pointer {
	p := reflect.New(v.Type())
	p.Elem().Set(v)
	return p.UnsafePointer()
}
