package collision

import (
	"math"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// dynamicIndex is an index of moving colliders, read afresh whenever one may have
// changed. It sorts them into bins by layer and size. So a search skips the layers
// that it does not want, and a few large colliders do not coarsen the grid of many
// small. No bin is empty.
type dynamicIndex struct {
	bins     []*bin  // those past the length are spare
	count    int     // of the entities that the queries had at the last refresh
	maxMoved float32 // the furthest that a solid moved, along either axis

	queries []*ecs.Query[movingChunk]
	changes []*ecs.Query[struct{ Entities []ecs.Entity }]
}

type movingChunk struct {
	Entities []ecs.Entity
	Position []motion.Position `ecs:"read"`
	Collider []Collider        `ecs:"read"`
	Scale    []motion.Scale    `ecs:"read,optional"`
	Solid    []Solid           `ecs:"read,optional"`
	Body     []Body            `ecs:"read,optional"`
	Crowd    []Crowd           `ecs:"read,optional"`
}

// maxBins is the count beyond which further layers share their bins, since Detect
// considers every pair of bins.
const maxBins = 24

// include adds the colliders that pass the filters. The index is read again if their
// place or shape changes, or any of alsoChanged.
func (ix *dynamicIndex) include(w *ecs.World, filters []ecs.Filter, alsoChanged ...ecs.Filter) {
	filters = append(slices.Clip(filters), ecs.Without[Polygon](), ecs.Without[Rigid](), ecs.Without[ecs.Frozen]())
	ix.queries = append(ix.queries, ecs.QueryOf[movingChunk](w, filters...))
	ix.changes = append(ix.changes, changeQueries[struct{ Entities []ecs.Entity }](w, filters, alsoChanged...)...)
}

// refresh rebuilds the bins, if anything has changed.
func (ix *dynamicIndex) refresh() {
	// A removal shows in the count, and anything else as a changed chunk.
	count := 0
	for _, q := range ix.queries {
		count += q.Count()
	}
	changed := count != ix.count
	if !changed && count == 0 {
		return
	}
	for _, q := range ix.changes {
		for range q.Chunks() {
			changed = true
		}
	}
	if !changed {
		return
	}

	ix.bins = ix.bins[:0]
	ix.count = count
	ix.maxMoved = 0
	for _, q := range ix.queries {
		for c := range q.Chunks() {
			ix.read(&c)
		}
	}

	// A bin may have been made for a collider that turned out not to be finite.
	for i := len(ix.bins) - 1; i >= 0; i-- {
		if len(ix.bins[i].proxies) == 0 {
			last := len(ix.bins) - 1
			ix.bins[i], ix.bins[last] = ix.bins[last], ix.bins[i]
			ix.bins = ix.bins[:last]
		}
	}
}

// read adds a chunk. It has proxy.fill written out, so that each proxy is stored once.
func (ix *dynamicIndex) read(c *movingChunk) {
	kind := flagIf(c.Solid != nil, isSolid) | flagIf(c.Body != nil, isBody) | flagIf(c.Crowd != nil, isCrowd)
	var b *bin // that of the last collider, which is usually that of the next
	for i, e := range c.Entities {
		collider := &c.Collider[i]
		core, radius := collider.place(geom.Vec2(c.Position[i]), scaleAt(c.Scale, i))
		box := core.Grow(radius)
		extent := box.Max.X - box.Min.X
		if height := box.Max.Y - box.Min.Y; height > extent {
			extent = height
		}

		// Choose the bin.
		layer, mask := collider.layers()
		size := sizeClass(extent)
		noSelfPairs := c.Crowd != nil || layer&mask == 0
		if b == nil || b.layer != layer || b.size != size || b.noSelfPairs != noSelfPairs {
			b = ix.binOf(binKey{layer, size, c.Crowd != nil, noSelfPairs})
			b.hasNonBodies = b.hasNonBodies || c.Body == nil
		}

		// Grow it. A box within its bounds is sure to be finite.
		if !contains(b.bounds, box) {
			if !finite(box) {
				continue
			}
			b.bounds = b.bounds.Union(box)
		}
		if extent > b.extent {
			b.extent = extent
		}
		b.mask |= mask

		b.boxes = append(b.boxes, box)
		b.proxies = append(b.proxies, proxy{})
		p := &b.proxies[len(b.proxies)-1]
		p.core, p.radius = core, radius
		p.entity = e
		p.layer, p.mask = layer, mask
		p.flags = kind | collider.flags()
		if c.Solid != nil {
			ix.setMoved(p, c.Solid[i].Moved)
		}
	}
}

// sizeClass returns half the exponent of a length.
func sizeClass(extent float32) uint8 { return uint8(math.Float32bits(extent) >> 24) }

func (ix *dynamicIndex) setMoved(p *proxy, moved geom.Vec2) {
	if toVec(moved).finite() {
		p.moved = moved
		ix.maxMoved = max(ix.maxMoved, geom.Abs(moved.X), geom.Abs(moved.Y))
	}
}

// moveProxy moves proxy i of a bin, once at most between refreshes. The grid is left as
// it is, and searches widen by the drift instead.
func (ix *dynamicIndex) moveProxy(b *bin, i int, core geom.Rect, moved geom.Vec2) {
	p := &b.proxies[i]
	p.core = core
	ix.setMoved(p, moved)
	b.boxes[i] = core.Grow(p.radius)
	b.bounds = b.bounds.Union(b.boxes[i])
	b.drift = ix.maxMoved
}

// binOf finds the bin of a key, or adds it.
func (ix *dynamicIndex) binOf(key binKey) *bin {
	for _, b := range ix.bins {
		if b.binKey == key {
			return b
		}
	}
	if len(ix.bins) >= maxBins && key.layer != All {
		key.layer = All
		key.noSelfPairs = key.crowd // mixed layers may meet each other
		return ix.binOf(key)
	}

	// Reuse the spare that had this key last time: its slices have the right capacity.
	spare := ix.bins[len(ix.bins):cap(ix.bins)]
	if i := slices.IndexFunc(spare, func(b *bin) bool { return b != nil && b.binKey == key }); i > 0 {
		spare[0], spare[i] = spare[i], spare[0]
	}
	b := extend(&ix.bins)
	b.reset(key)
	return b
}

// extend lengthens a list by one, and returns what an earlier use left there, or else
// a new T.
func extend[T any](list *[]*T) *T {
	n := len(*list)
	*list = slices.Grow(*list, 1)[:n+1]
	if (*list)[n] == nil {
		(*list)[n] = new(T)
	}
	return (*list)[n]
}

// gather appends to mem.candidates the proxies that the filter accepts and whose bounds
// overlap box.
func (ix *dynamicIndex) gather(mem *scratch, box geom.Rect, filter *queryFilter) {
	for _, b := range ix.bins {
		b.gather(mem, box, filter)
	}
}
