package delta

import (
	"math"

	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/wire"
)

// maxText is how many bytes the edits of one cell may build up.
const maxText = 1 << 20

// isText reports whether a leaf's cell is bytes, and not a number.
func (f *leaf) isText() bool { return f.kind == schema.String || f.kind == schema.Slice }

// float returns the number in a cell: its bits if step is 0, and else so many steps.
func (f *leaf) float(n uint64, step float64) float64 {
	switch {
	case step != 0:
		return float64(float64(int64(n)) * step)
	case f.kind == schema.Float32:
		return float64(math.Float32frombits(uint32(n)))
	}
	return math.Float64frombits(n)
}

// Quantize copies cells to dst, with each float as a whole number of steps. A step
// of 0 changes nothing. NaN becomes 0.
func (l *Layout) Quantize(dst, cells []Cell, step float64) {
	const maxSteps = 1 << 52 // exact in a float64, and converted alike by every CPU
	copy(dst, cells)
	for i := range l.leaves {
		if f := &l.leaves[i]; step != 0 && f.kind.IsFloat() {
			steps := math.Round(f.float(cells[i].N, 0) / step)
			if math.IsNaN(steps) {
				steps = 0
			}
			dst[i].N = uint64(int64(max(-maxSteps, min(steps, maxSteps))))
		}
	}
}

// AppendFloats appends the floats among cells that were quantized by step.
func (l *Layout) AppendFloats(dst []float64, cells []Cell, step float64) []float64 {
	for i := range l.leaves {
		if f := &l.leaves[i]; f.kind.IsFloat() {
			dst = append(dst, f.float(cells[i].N, step))
		}
	}
	return dst
}

// AppendAssets appends the ids of assets among cells, at any depth.
func (l *Layout) AppendAssets(dst []uint64, cells []Cell) []uint64 {
	if !l.HasAssets {
		return dst
	}
	for i := range l.leaves {
		switch f := &l.leaves[i]; {
		case f.typ.Role == schema.Assets:
			dst = append(dst, cells[i].N)
		case f.list != nil && f.list.elem.HasAssets:
			for r := (wire.Reader{Data: []byte(cells[i].S)}); len(r.Data) > 0; {
				clear(f.list.cells)
				f.list.elem.ReadDelta(&r, f.list.cells)
				dst = f.list.elem.AppendAssets(dst, f.list.cells)
			}
		}
	}
	return dst
}

// WriteDelta writes what turns old into now: for each eight cells a byte that says which
// differ, and then those, with numbers as differences and texts as edits.
func (l *Layout) WriteDelta(w *wire.Writer, old, now []Cell) {
	maskAt := 0
	for i := range l.leaves {
		if i%8 == 0 {
			maskAt = len(*w)
			w.Byte(0)
		}
		if old[i] == now[i] {
			continue
		}
		(*w)[maskAt] |= 1 << (i % 8)
		if l.leaves[i].isText() {
			writeEdit(w, old[i].S, now[i].S)
		} else {
			w.Int(int64(now[i].N - old[i].N))
		}
	}
}

// ReadDelta applies a delta to cells.
func (l *Layout) ReadDelta(r *wire.Reader, cells []Cell) {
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
			cells[i].N += uint64(r.Int())
		}
	}
}

// writeEdit writes how many bytes stay at the start and at the end of old, unless that is
// empty, and then what goes between them.
func writeEdit(w *wire.Writer, old, now string) {
	head, tail := 0, 0
	if len(now) <= maxText { // a longer one is written whole, so that its update is refused
		shorter := min(len(old), len(now))
		for head < shorter && old[head] == now[head] {
			head++
		}
		for head+tail < shorter && old[len(old)-1-tail] == now[len(now)-1-tail] {
			tail++
		}
	}
	if old != "" {
		w.Len(head)
		w.Len(tail)
	}
	w.Text(now[head : len(now)-tail])
}

func readEdit(r *wire.Reader, old string) string {
	if old == "" {
		return r.Text()
	}
	head := r.Below(len(old) + 1)
	tail := r.Below(len(old) - head + 1)
	now := old[:head] + r.Text() + old[len(old)-tail:]
	r.Check(len(now) <= maxText)
	return now
}
