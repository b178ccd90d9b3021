package spatial

import (
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
)

// wideRef is an item while the tree is built.
type wideRef struct {
	extent wideExtent
	id     int32
	bin    int32 // during a split
}

// wideExtent is a finite box as its min corner and its negated max corner, so
// that a union is the least of each number. Each corner is padded with a zero.
type wideExtent [8]float32

// widePart is a run of refs that will fill one lane.
type widePart struct {
	refs []wideRef
	size float64
}

const (
	wideBins = 16
	// wideFar bounds the coordinates that the builder sees, so that sums of them
	// stay finite. Items that meet nothing are gathered there, out of the way.
	wideFar = 1e37
	// Below wideDeep, runs are simply halved, which bounds the depth on any input.
	wideDeep = 24
)

// build makes the tree anew from its boxes, top down. The shape depends on
// nothing but the boxes and their order.
func (t *wideTree) build() {
	t.rows, t.kids, t.nodes, t.dirty = t.rows[:0], t.kids[:0], t.nodes[:0], t.dirty[:0]
	t.slots = slices.Grow(t.slots[:0], len(t.boxes))[:len(t.boxes)]
	t.refs = slices.Grow(t.refs[:0], len(t.boxes))
	t.stale, t.levels = false, 0
	if len(t.boxes) == 0 {
		return
	}
	for id, box := range t.boxes {
		t.refs = append(t.refs, wideRef{extent: newWideExtent(box), id: int32(id)})
	}
	t.buildNode(t.refs, 0, 0)
	t.refit()
	t.builtCost, t.builtTop = t.nodes[0].cost, t.top()
}

func newWideExtent(box geom.Box) wideExtent {
	if box.Min.X > math.MaxFloat32 {
		return wideExtent{wideFar, wideFar, wideFar, 0, -wideFar, -wideFar, -wideFar}
	}
	e := wideExtent{box.Min.X, box.Min.Y, box.Min.Z, 0, -box.Max.X, -box.Max.Y, -box.Max.Z}
	for i, x := range e {
		e[i] = geom.Clamp(x, -wideFar, wideFar)
	}
	return e
}

func (t *wideTree) buildNode(refs []wideRef, slot int32, depth int) int32 {
	node := t.newNode(slot)
	t.levels = max(t.levels, depth+1)
	var buffer [8]widePart
	next := node << 3
	for _, part := range t.divide(buffer[:0], refs, depth) {
		if len(part.refs) == 1 {
			id := part.refs[0].id
			t.kids[node][next&7], t.slots[id] = ^id, next
			t.setLane(next, t.boxes[id])
		} else {
			kid := t.buildNode(part.refs, next, depth+1)
			t.kids[node][next&7] = kid
		}
		next++
	}
	return node
}

func (t *wideTree) newNode(slot int32) int32 {
	node := int32(len(t.nodes))
	t.nodes, t.kids = append(t.nodes, wideNode{slot: slot}), append(t.kids, [8]int32{})
	lo, hi := wideVoid().Min.X, wideVoid().Max.X
	for range t.axes {
		t.rows = append(t.rows, wideRow{lo, lo, lo, lo, lo, lo, lo, lo}, wideRow{hi, hi, hi, hi, hi, hi, hi, hi})
	}
	if node&63 == 0 {
		t.dirty = append(t.dirty, 0)
	}
	return node
}

// divide shares refs among at most eight lanes. It splits the costliest part
// that would not fit one node, again and again, and then spreads whole small
// parts over the lanes that are left.
func (t *wideTree) divide(parts []widePart, refs []wideRef, depth int) []widePart {
	parts = append(parts, widePart{refs: refs})
	for len(parts) < 8 {
		worst := -1
		for i, p := range parts {
			if len(p.refs) > 8 && (worst < 0 || p.costlier(parts[worst])) {
				worst = i
			}
		}
		if worst < 0 {
			break
		}
		a, b := t.split(parts[worst].refs, depth)
		parts[worst], parts = a, append(parts, b)
	}
	for i := range len(parts) {
		if run := parts[i].refs; len(parts)+len(run) <= 9 {
			parts[i].refs = run[:1]
			for j := 1; j < len(run); j++ {
				parts = append(parts, widePart{refs: run[j : j+1]})
			}
		}
	}
	return parts
}

func (p widePart) costlier(q widePart) bool {
	return p.size > q.size || p.size == q.size && len(p.refs) > len(q.refs)
}

// wideBin is the refs whose centres lie in one slice of an axis.
type wideBin struct {
	extent wideExtent
	count  int32
}

// wideRuler sorts refs into bins by the doubled coordinate of their centres.
type wideRuler struct {
	axis         int
	start, scale float32
}

// split cuts refs in two where the surface-area heuristic is least, across the
// axis along which their centres spread furthest.
func (t *wideTree) split(refs []wideRef, depth int) (a, b widePart) {
	centers := wideNothing()
	wideCenters(refs, &centers)
	ruler, spread := wideRuler{}, float32(0)
	for axis := range t.axes {
		if s := -centers[axis+4] - centers[axis]; s > spread {
			ruler, spread = wideRuler{axis: axis, start: centers[axis]}, s
		}
	}
	if spread < 1e-30 || depth >= wideDeep {
		half := (len(refs)/2 + 7) &^ 7
		return widePart{refs: refs[:half]}, widePart{refs: refs[half:]}
	}
	used := min(wideBins, 2+len(refs)/4)
	ruler.scale = float32(used) * 0.9999 / spread
	var bins [wideBins]wideBin
	for i := range used {
		bins[i].extent = wideNothing()
	}
	wideFill(&bins, refs, &ruler)
	cut, sizeA, sizeB := t.cheapestCut(bins[:used])
	n := 0
	for i := range refs {
		// Swapping always, and stepping only sometimes, leaves no branch to mispredict.
		step := int(uint32(refs[i].bin-cut) >> 31)
		refs[i], refs[n] = refs[n], refs[i]
		n += step
	}
	return widePart{refs[:n], sizeA}, widePart{refs[n:], sizeB}
}

// cheapestCut returns the first bin of the second part, and the size of each
// part. The first and last bins are never empty, so neither part is.
func (t *wideTree) cheapestCut(bins []wideBin) (cut int32, sizeA, sizeB float64) {
	var sizes, costs [wideBins]float64
	sum := bins[len(bins)-1]
	for i := len(bins) - 1; i > 0; i-- {
		sizes[i], costs[i] = t.price(&sum)
		sum.add(&bins[i-1])
	}
	best := math.Inf(1)
	sum = bins[0]
	for i := 1; i < len(bins); i++ {
		if size, cost := t.price(&sum); cost+costs[i] < best {
			best, cut, sizeA, sizeB = cost+costs[i], int32(i), size, sizes[i]
		}
		sum.add(&bins[i])
	}
	return cut, sizeA, sizeB
}

// price returns the size of a bin, and that times the nodes its items would fill.
func (t *wideTree) price(b *wideBin) (size, cost float64) {
	e := &b.extent
	x, y := float64(-e[4]-e[0]), float64(-e[5]-e[1])
	size = x + y
	if t.axes == 3 {
		size = float64(x*y) + float64(size*float64(-e[6]-e[2]))
	}
	return size, float64(size * float64((b.count+7)>>3))
}

func (b *wideBin) add(c *wideBin) {
	b.extent.include(&c.extent)
	b.count += c.count
}

func (e *wideExtent) include(f *wideExtent) {
	e[0], e[1], e[2] = min(e[0], f[0]), min(e[1], f[1]), min(e[2], f[2])
	e[4], e[5], e[6] = min(e[4], f[4]), min(e[5], f[5]), min(e[6], f[6])
}

// wideNothing returns the extent that adds nothing to a union.
func wideNothing() wideExtent {
	const far = 2 * wideFar
	return wideExtent{far, far, far, 0, far, far, far, 0}
}

// wideCentersGo widens centers to hold the doubled centre of each ref.
func wideCentersGo(refs []wideRef, centers *wideExtent) {
	for i := range refs {
		e := &refs[i].extent
		centers.include(&wideExtent{e[0] - e[4], e[1] - e[5], e[2] - e[6], 0, e[4] - e[0], e[5] - e[1], e[6] - e[2]})
	}
}

// wideFillGo adds each ref to its bin.
func wideFillGo(bins *[wideBins]wideBin, refs []wideRef, ruler *wideRuler) {
	for i := range refs {
		r := &refs[i]
		r.bin = int32((r.extent[ruler.axis] - r.extent[ruler.axis+4] - ruler.start) * ruler.scale)
		bins[r.bin].add(&wideBin{r.extent, 1})
	}
}
