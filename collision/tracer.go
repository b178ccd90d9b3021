package collision

import (
	"cmp"
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

// tracer follows a probe through the space, and lists what it meets in order. The
// list is whole up to the first thing that is sure to stop the probe.
type tracer struct {
	space *Space
	w     *scratch
	probe probe
	dir   vec
	limit float64
	want  sieve
	// bullet is nil if anything stops the probe.
	bullet *bullet

	horizon float64 // the rank of the first stop so far: nothing after it matters
}

// target is a strike, and what was struck.
type target struct {
	strike
	item
}

// run sets w.strikes. An item may be in it twice.
func (t *tracer) run(herds ...*herd) {
	t.w.strikes = t.w.strikes[:0]
	if !t.probe.finite() || !t.dir.finite() || !(t.limit >= 0) {
		return
	}
	t.horizon = math.Inf(1)
	for _, tree := range t.space.stills.trees(&t.want) {
		if tree != nil {
			t.throughStills(tree)
		}
	}
	for _, h := range herds {
		for _, b := range h.bins {
			if b.suits(&t.want) {
				t.throughBin(b)
			}
		}
	}
	slices.SortFunc(t.w.strikes, func(a, b target) int { return cmp.Or(cmp.Compare(a.rank, b.rank), a.compare(&b.item)) })
}

// reach returns how far there is still need to look. It is generous, so that the
// trees, which work in single precision, offer every item that ties for first.
func (t *tracer) reach() float32 {
	return float32(min(float64(min(t.horizon, t.limit)*(1+0x1p-16))+0x1p-100, math.MaxFloat32))
}

func (t *tracer) try(it *item) {
	if t.bullet != nil && it.entity == t.bullet.Owner {
		return
	}
	k, ok := t.probe.sweep(t.dir, t.limit, &it.shape, it.is(isOneWay))
	if !ok || k.rank > t.horizon || !t.space.world.Alive(it.entity) {
		return
	}
	if t.bullet == nil || t.bullet.isStoppedBy(it) {
		t.horizon = k.rank
	}
	t.w.strikes = append(t.w.strikes, target{k, *it})
}

// throughStills uses a tree's own search for the first hit only to skip what is
// too far: every item is reported as a hit at the reach.
func (t *tracer) throughStills(tree *spatial.BVH[int32]) {
	box, dir := t.probe.bounds(), t.dir.narrow()
	tree.Sweep(box, dir, t.reach(), func(slot int32, _ float32) (float32, bool) {
		switch it := &t.space.stills.slots[slot]; {
		case !t.want.passes(&it.item):
		case it.mesh == nil:
			t.try(&it.item)
		default:
			t.throughMesh(it, box, dir)
		}
		return t.reach(), t.horizon < t.limit
	})
}

func (t *tracer) throughMesh(it *still, box geom.Rect, dir geom.Vec2) {
	it.mesh.tree.Sweep(box, dir, t.reach(), func(i int32, _ float32) (float32, bool) {
		piece := it.pieceAt(i)
		t.try(&piece)
		return t.reach(), t.horizon < t.limit
	})
}

// throughBin searches the stretch of the way that lies in a bin, a leg at a time.
func (t *tracer) throughBin(b *bin) {
	from, to, legs := 0.0, 0.0, 1.0
	if t.dir != (vec{}) {
		start := shape{core: t.probe.bounds()}
		f, area := start.figure(), shape{core: b.bounds}
		enter, _, ok := f.enter(t.dir, &area)
		from, to = max(enter, 0), min(f.leave(t.dir, &area), float64(t.reach()))
		if !ok || from > to {
			return
		}
		if len(b.items) > fewItems {
			leg := 4 * max(float64(b.extent), float64(spacing(b.bounds, len(b.items))), f.half.x, f.half.y)
			legs = min(math.Floor((to-from)*t.dir.len()/leg), 1024) + 1
		}
	}
	stride := (to - from) / legs
	for leg := 0.0; leg < legs; leg++ {
		begin := from + float64(leg*stride)
		if begin > t.horizon {
			return
		}
		f := t.probe.figure
		f.at = f.at.add(t.dir.scale(begin))
		t.w.items = t.w.items[:0]
		b.gather(t.w, f.path(t.dir.scale(stride)), &t.want)
		for i := range t.w.items {
			t.try(&t.w.items[i])
		}
	}
}
