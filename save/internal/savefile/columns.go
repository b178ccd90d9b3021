package savefile

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/wire"
)

// Since format 2, the values of a component are stored in blocks, and each block by
// columns: one for each field, after structs and short arrays have been taken apart. So a
// type is examined once and not for each value, and a column whose values are all the same
// takes the room of one.
const (
	// blockRows keeps a block of most components in the second cache.
	blockRows = 1024
	// maxSplit is the length of the longest array whose elements each have a column.
	maxSplit = 16
)

// The byte that begins a column.
const (
	eachValue = iota
	oneValue
)

func blocksOf(rows int) int { return (rows + blockRows - 1) / blockRows }

// isWord reports whether values of a kind lie wholly in at most eight bytes.
func isWord(k schema.Kind) bool { return k == schema.Bool || k.IsNumber() || k == schema.Entity }

// cells are the values of one column in memory: n of them, stride bytes apart. They are
// parts of the elements of one slice, which is what makes at safe.
type cells struct {
	first  unsafe.Pointer
	stride uintptr
	n      int
}

func (c cells) at(i int) unsafe.Pointer { return unsafe.Add(c.first, uintptr(i)*c.stride) }

// part returns the cells that lie at an offset in each of these.
func (c cells) part(offset uintptr) cells { return cells{unsafe.Add(c.first, offset), c.stride, c.n} }

func areSame[T comparable](c cells) bool {
	first := *(*T)(c.first)
	for i := 1; i < c.n; i++ {
		if *(*T)(c.at(i)) != first {
			return false
		}
	}
	return true
}

func repeatFirst[T any](c cells) {
	first := *(*T)(c.first)
	for i := 1; i < c.n; i++ {
		*(*T)(c.at(i)) = first
	}
}

// wordOps are areSame and repeatFirst for the words of one size.
func wordOps(size uintptr) (same func(cells) bool, repeat func(cells)) {
	switch size {
	case 1:
		return areSame[uint8], repeatFirst[uint8]
	case 2:
		return areSame[uint16], repeatFirst[uint16]
	case 4:
		return areSame[uint32], repeatFirst[uint32]
	}
	return areSame[uint64], repeatFirst[uint64]
}

// columns writes n values in blocks.
func (e *encoder) columns(w *wire.Writer, t *schema.Type, p unsafe.Pointer, n int) {
	for from := 0; from < n; from += blockRows {
		e.block(w, t, cells{t.At(p, from), t.Size, min(n-from, blockRows)})
		if from == 0 { // the other blocks are likely to take as much room
			*w = slices.Grow(*w, len(*w)*(n/blockRows)*9/8)
		}
	}
}

func (e *encoder) block(w *wire.Writer, t *schema.Type, c cells) {
	switch {
	case !hasState(t):
	case t.Kind == schema.Struct:
		for _, f := range t.Fields {
			if !f.Transient && f.Type.Size > 0 {
				e.block(w, f.Type, c.part(f.Offset))
			}
		}
	case t.Kind == schema.Array && t.Len <= maxSplit:
		for i := range uintptr(t.Len) {
			e.block(w, t.Elem, c.part(i*t.Elem.Size))
		}
	default:
		e.column(w, t, c)
	}
}

// hasState reports whether a value of t takes any bytes in a file.
func hasState(t *schema.Type) bool {
	switch t.Kind {
	case schema.Struct:
		return slices.ContainsFunc(t.Fields, func(f schema.Field) bool { return !f.Transient && hasState(f.Type) })
	case schema.Array:
		return t.Len > 0 && hasState(t.Elem)
	}
	return true
}

func (e *encoder) column(w *wire.Writer, t *schema.Type, c cells) {
	if same, _ := wordOps(t.Size); isWord(t.Kind) && same(c) {
		w.Byte(oneValue)
		e.value(w, t, c.first)
		return
	}
	w.Byte(eachValue)
	switch t.Kind {
	case schema.Int:
		out := *w
		for i := range c.n {
			out = binary.AppendVarint(out, int64(t.LoadBits(c.at(i))))
		}
		*w = out
	case schema.Float32:
		start := len(*w)
		*w = slices.Grow(*w, 4*c.n)[:start+4*c.n]
		out := (*w)[start:]
		for i := range c.n {
			binary.LittleEndian.PutUint32(out[4*i:], *(*uint32)(c.at(i)))
		}
	default:
		for i := range c.n {
			e.value(w, t, c.at(i))
		}
	}
}

// columns undoes [encoder.columns].
func (d *decoder) columns(from *storedType, to *schema.Type, p unsafe.Pointer, n int) {
	for done := 0; done < n && d.Err == nil; done += blockRows {
		d.block(from, to, cells{to.At(p, done), to.Size, min(n-done, blockRows)})
	}
}

// block reads the columns of a stored type. If to is nil, it passes over them.
func (d *decoder) block(from *storedType, to *schema.Type, c cells) {
	split := from.kind == schema.Struct || from.kind == schema.Array && from.length <= maxSplit
	switch {
	case d.Err != nil:
	case from.minBytes == 0 && (from.kind != schema.Struct || to == nil || to.Kind != schema.Struct):
	case !split:
		d.column(from, to, c)
	case to != nil && to.Kind != from.kind:
		d.Fail(mismatch(from, to))
	case from.kind == schema.Struct:
		d.fieldColumns(from, to, c)
	default:
		for i := range from.length {
			if to != nil && i < to.Len {
				d.block(from.elem, to.Elem, c.part(uintptr(i)*to.Elem.Size))
			} else {
				d.block(from.elem, nil, c)
			}
		}
	}
}

func (d *decoder) fieldColumns(from *storedType, to *schema.Type, c cells) {
	m := new(match)
	if to != nil {
		m = d.match(from, to)
	}
	matched := m.fields
	for i, stored := range from.fields {
		if i < len(matched) && matched[i] != nil && matched[i].Type.Size > 0 {
			d.block(stored.typ, matched[i].Type, c.part(matched[i].Offset))
		} else {
			d.block(stored.typ, nil, c)
		}
		if d.Err != nil {
			d.place(stored.name)
			return
		}
	}
	m.fillMissing(to, c)
}

func (d *decoder) column(from *storedType, to *schema.Type, c cells) {
	one := d.Below(2) == oneValue
	switch {
	case !d.Check(!one || isWord(from.kind)):
	case to == nil && one:
		d.skip(from, 1)
	case to == nil:
		d.skip(from, c.n)
	case one:
		d.value(from, to, c.first)
		if _, repeat := wordOps(to.Size); d.Err == nil { // so to is a word too
			repeat(c)
		}
	case from.kind == schema.Float32 && to.Kind == schema.Float32 && 4*c.n <= len(d.Data):
		in := d.Data
		for i := range c.n {
			*(*uint32)(c.at(i)) = binary.LittleEndian.Uint32(in[4*i:])
		}
		d.Data = in[4*c.n:]
	case from.kind == schema.Uint && to.Kind == schema.Uint && to.Role != schema.Assets:
		for i := 0; i < c.n && d.Err == nil; i++ {
			setInteger(d, to, c.at(i), d.Uint(), true)
		}
	case from.kind == schema.Int && to.Kind == schema.Int:
		for i := 0; i < c.n && d.Err == nil; i++ {
			setInteger(d, to, c.at(i), d.Int(), true)
		}
	default:
		for i := 0; i < c.n && d.Err == nil; i++ {
			d.value(from, to, c.at(i))
		}
	}
}
