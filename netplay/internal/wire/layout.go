// Package wire turns Go values into the bytes of a connection.
//
// A value is flattened into cells, one for each number, string or slice in it.
// Cells are what the two ends remember, and a delta is the cells that differ.
package wire

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/netbind"
)

const (
	mostCells = 4096
	mostDepth = 8       // of slices in slices
	mostText  = 1 << 20 // bytes that edits may build up
)

// Cell is one field: a number's bits, or the bytes of a string or a slice.
type Cell struct {
	N uint64
	S string
}

// Layout is the fields of one type. It holds scratch space, so it is for one goroutine.
type Layout struct {
	// Signature spells out the fields' names and kinds.
	Signature string
	// HasRefs says that an [ecs.Entity] is among them, at any depth.
	HasRefs bool

	leaves []leaf
}

type leaf struct {
	kind   reflect.Kind // Struct stands for an entity
	offset uintptr
	size   uintptr
	list   *list // of a slice
}

// Of returns the layout of a type. Fields tagged `net:"-"` or `ecs:"-"` are left out.
func Of(typ reflect.Type) (*Layout, error) {
	l := new(Layout)
	return l, l.add(typ, "", 0, 0)
}

// Len returns the number of cells in a value.
func (l *Layout) Len() int { return len(l.leaves) }

func (l *Layout) add(typ reflect.Type, path string, offset uintptr, depth int) error {
	f := leaf{kind: typ.Kind(), offset: offset, size: typ.Size()}
	switch kind := f.kind; {
	case len(l.leaves) == mostCells || depth > mostDepth:
		return fmt.Errorf("it has more than %d fields, or holds itself", mostCells)
	case typ == reflect.TypeFor[ecs.Entity]():
		l.HasRefs = true
	case isTree(typ):
		err := l.add(reflect.TypeFor[[]netbind.Part](), path, offset, depth)
		if err == nil {
			l.leaves[len(l.leaves)-1].list.tree = &tree{typ: typ}
		}
		return err
	case kind == reflect.Struct:
		return l.addFields(typ, path, offset, depth)
	case kind == reflect.Array:
		for i := range typ.Len() {
			if err := l.add(typ.Elem(), path, offset+uintptr(i)*typ.Elem().Size(), depth); err != nil {
				return err
			}
		}
		return nil
	case kind == reflect.Slice:
		elem := new(Layout)
		if err := elem.add(typ.Elem(), path, 0, depth+1); err != nil {
			return err
		}
		if elem.Len() == 0 {
			return fmt.Errorf("field %s is a slice of nothing that can be sent", path)
		}
		f.list = &list{typ: typ, elem: elem, zero: make([]Cell, elem.Len()), cell: make([]Cell, elem.Len())}
		l.HasRefs, l.Signature = l.HasRefs || elem.HasRefs, l.Signature+"["+elem.Signature+"]"
	case kind > reflect.Float64 && kind != reflect.String:
		return fmt.Errorf(`field %s is a %v: use numbers, strings, entities, structs, arrays and slices, or tag it net:"-"`, path, kind)
	}
	l.leaves, l.Signature = append(l.leaves, f), l.Signature+path+" "+f.kind.String()+";"
	return nil
}

func (l *Layout) addFields(typ reflect.Type, path string, offset uintptr, depth int) error {
	if path != "" {
		path += "."
	}
	for f := range typ.Fields() {
		if f.Name == "_" || f.Tag.Get("net") == "-" || f.Tag.Get("ecs") == "-" {
			continue
		}
		if err := l.add(f.Type, path+f.Name, offset+f.Offset, depth); err != nil {
			return err
		}
	}
	return nil
}

func (f *leaf) isText() bool  { return f.kind == reflect.String || f.kind == reflect.Slice }
func (f *leaf) isFloat() bool { return f.kind == reflect.Float32 || f.kind == reflect.Float64 }

// float returns the number in a cell: its bits if step is 0, and else so many steps.
func (f *leaf) float(n uint64, step float64) float64 {
	switch {
	case step != 0:
		return float64(float64(int64(n)) * step)
	case f.kind == reflect.Float32:
		return float64(math.Float32frombits(uint32(n)))
	}
	return math.Float64frombits(n)
}

// Quantize copies cells to dst, with each float as a whole number of steps. A step
// of 0 changes nothing. NaN becomes 0.
func (l *Layout) Quantize(dst, cells []Cell, step float64) {
	const limit = 1 << 52
	copy(dst, cells)
	for i := range l.leaves {
		if f := &l.leaves[i]; step != 0 && f.isFloat() {
			steps := math.Round(f.float(cells[i].N, 0) / step)
			if math.IsNaN(steps) {
				steps = 0
			}
			dst[i].N = uint64(int64(max(-limit, min(steps, limit))))
		}
	}
}

// AppendFloats appends the floats among cells that were quantized by step.
func (l *Layout) AppendFloats(dst []float64, cells []Cell, step float64) []float64 {
	for i := range l.leaves {
		if f := &l.leaves[i]; f.isFloat() {
			dst = append(dst, f.float(cells[i].N, step))
		}
	}
	return dst
}

// AppendDelta appends what turns old into now: for each eight cells a byte that
// says which differ, and then those, with numbers as differences and texts as edits.
func (l *Layout) AppendDelta(dst []byte, old, now []Cell) []byte {
	mask := 0
	for i := range l.leaves {
		if i%8 == 0 {
			mask, dst = len(dst), append(dst, 0)
		}
		if old[i] == now[i] {
			continue
		}
		if dst[mask] |= 1 << (i % 8); l.leaves[i].isText() {
			dst = appendEdit(dst, old[i].S, now[i].S)
		} else {
			dst = binary.AppendVarint(dst, int64(now[i].N-old[i].N))
		}
	}
	return dst
}

// ReadDelta applies a delta to cells.
func (l *Layout) ReadDelta(r *Reader, cells []Cell) {
	var mask byte
	for i := range l.leaves {
		if i%8 == 0 {
			mask = r.Byte()
		}
		switch {
		case mask>>(i%8)&1 == 0:
		case l.leaves[i].isText():
			cells[i].S = readEdit(r, cells[i].S)
		default:
			zigzag := r.Uint()
			cells[i].N += zigzag>>1 ^ -(zigzag & 1)
		}
	}
}

// appendEdit appends how many bytes stay at the start and at the end of old, unless
// that is empty, and then what goes between them.
func appendEdit(dst []byte, old, now string) []byte {
	head, tail := 0, 0
	if most := min(len(old), len(now)); len(now) <= mostText {
		for head < most && old[head] == now[head] {
			head++
		}
		for head+tail < most && old[len(old)-1-tail] == now[len(now)-1-tail] {
			tail++
		}
	}
	if old != "" {
		dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(head)), uint64(tail))
	}
	return AppendText(dst, now[head:len(now)-tail])
}

func readEdit(r *Reader, old string) string {
	if old == "" {
		return r.Text()
	}
	head := r.UpTo(len(old))
	tail := r.UpTo(len(old) - head)
	now := old[:head] + r.Text() + old[len(old)-tail:]
	if len(now) > mostText {
		r.Fail()
	}
	return now
}
