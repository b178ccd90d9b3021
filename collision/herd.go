package collision

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/spatial"
)

// herd is an index of moving colliders, read afresh whenever one may have changed.
// It sorts them into bins by layer and size. So a search skips the layers that it
// does not want, and a few large colliders do not coarsen the grid of many small.
type herd struct {
	bins      []*bin // those past the length are spare
	count     int
	mostMoved float32 // by a solid, along either axis

	queries []*ecs.Query[moving]
	watched []*ecs.Query[struct{ Entities []ecs.Entity }]
}

type moving struct {
	Entities []ecs.Entity
	Position []motion.Position `ecs:"read"`
	Collider []Collider        `ecs:"read"`
	Scale    []motion.Scale    `ecs:"read,optional"`
	Solid    []Solid           `ecs:"read,optional"`
	Body     []Body            `ecs:"read,optional"`
	Crowd    []Crowd           `ecs:"read,optional"`
}

type binKey struct {
	layer Layers // All, once there are too many bins
	size  uint8  // sizes within a factor of four have the same
	crowd bool
	aloof bool // no two of the bin can meet
}

type bin struct {
	binKey
	items  []item
	boxes  []geom.Rect // of the items
	mask   Layers      // of all the items
	loose  bool        // some item is no Body, so walls may overlap it
	bounds geom.Rect
	extent float32 // the longest side of a box
	drift  float32 // how far an item may be from its place in the grid

	// The grid of centres is built by the first search that needs it.
	built   atomic.Bool
	mu      sync.Mutex
	grid    spatial.Grid
	centers []geom.Vec2
}

const (
	manyBins = 24
	fewItems = 16 // too few to repay a grid
)

// include adds the colliders that pass the filters.
func (h *herd) include(w *ecs.World, filters []ecs.Filter, watch ...ecs.Filter) {
	filters = append(slices.Clip(filters), ecs.Without[Polygon](), ecs.Without[ecs.Frozen]())
	h.queries = append(h.queries, ecs.QueryOf[moving](w, filters...))
	h.watched = append(h.watched, watchers[struct{ Entities []ecs.Entity }](w, filters, watch...)...)
}

func (h *herd) refresh() {
	count := 0
	for _, q := range h.queries {
		count += q.Count()
	}
	changed := count != h.count
	if !changed && count == 0 {
		return
	}
	for _, q := range h.watched {
		for range q.Chunks() {
			changed = true
		}
	}
	if !changed {
		return
	}
	h.bins, h.count, h.mostMoved = h.bins[:0], count, 0
	for _, q := range h.queries {
		for c := range q.Chunks() {
			h.read(&c)
		}
	}
	// A bin may have been made for a collider that is nowhere.
	for i := len(h.bins) - 1; i >= 0; i-- {
		if last := len(h.bins) - 1; len(h.bins[i].items) == 0 {
			h.bins[i], h.bins[last] = h.bins[last], h.bins[i]
			h.bins = h.bins[:last]
		}
	}
}

// read adds a chunk. It is item.fill, written out so that each item is stored once.
func (h *herd) read(c *moving) {
	kind := traitIf(c.Solid != nil, isSolid) | traitIf(c.Body != nil, isBody) | traitIf(c.Crowd != nil, isCrowd)
	var b *bin
	for i, e := range c.Entities {
		collider := &c.Collider[i]
		core, radius := collider.place(geom.Vec2(c.Position[i]), scaleAt(c.Scale, i))
		box := core.Grow(radius)
		extent := box.Max.X - box.Min.X
		if height := box.Max.Y - box.Min.Y; height > extent {
			extent = height
		}
		layer, mask := collider.Layer.or(Default), collider.Mask.or(All)
		size, aloof := uint8(math.Float32bits(extent)>>24), c.Crowd != nil || layer&mask == 0
		if b == nil || b.layer != layer || b.size != size || b.aloof != aloof {
			b = h.binOf(binKey{layer, size, c.Crowd != nil, aloof})
			b.loose = b.loose || c.Body == nil
		}
		if !holds(b.bounds, box) {
			if !finite(box) {
				continue
			}
			b.bounds = b.bounds.Union(box)
		}
		if extent > b.extent {
			b.extent = extent
		}
		b.items, b.boxes, b.mask = append(b.items, item{}), append(b.boxes, box), b.mask|mask
		it := &b.items[len(b.items)-1]
		it.core, it.radius, it.entity, it.layer, it.mask, it.traits = core, radius, e, layer, mask, kind|collider.traits()
		if c.Solid != nil {
			h.setMoved(it, c.Solid[i].Moved)
		}
	}
}

func holds(outer, inner geom.Rect) bool {
	return outer.Min.X <= inner.Min.X && outer.Min.Y <= inner.Min.Y && outer.Max.X >= inner.Max.X && outer.Max.Y >= inner.Max.Y
}

func (h *herd) setMoved(it *item, moved geom.Vec2) {
	if wide(moved).finite() {
		it.moved, h.mostMoved = moved, max(h.mostMoved, geom.Abs(moved.X), geom.Abs(moved.Y))
	}
}

// shift moves an item, once at most between refreshes.
func (h *herd) shift(b *bin, i int, to geom.Rect, moved geom.Vec2) {
	b.items[i].core, b.boxes[i] = to, to.Grow(b.items[i].radius)
	h.setMoved(&b.items[i], moved)
	b.bounds, b.drift = b.bounds.Union(b.boxes[i]), h.mostMoved
}

func (h *herd) binOf(key binKey) *bin {
	for _, b := range h.bins {
		if b.binKey == key {
			return b
		}
	}
	if len(h.bins) >= manyBins && key.layer != All {
		key.layer, key.aloof = All, key.crowd
		return h.binOf(key)
	}
	// The bin that had this key last time has room of the right size.
	spare := h.bins[len(h.bins):cap(h.bins)]
	if i := slices.IndexFunc(spare, func(b *bin) bool { return b != nil && b.binKey == key }); i > 0 {
		spare[0], spare[i] = spare[i], spare[0]
	}
	b := extend(&h.bins)
	b.binKey, b.items, b.boxes = key, b.items[:0], b.boxes[:0]
	b.mask, b.loose, b.bounds, b.extent, b.drift = 0, false, nowhere, 0, 0
	b.built.Store(false)
	return b
}

// extend lengthens a list by one, and returns what an earlier use left there.
func extend[T any](list *[]*T) *T {
	n := len(*list)
	*list = slices.Grow(*list, 1)[:n+1]
	if (*list)[n] == nil {
		(*list)[n] = new(T)
	}
	return (*list)[n]
}

// gather appends to w.items what is wanted, of all whose bounds overlap box.
func (h *herd) gather(w *scratch, box geom.Rect, want *sieve) {
	for _, b := range h.bins {
		b.gather(w, box, want)
	}
}

func (b *bin) suits(want *sieve) bool { return b.layer&want.mask != 0 && b.mask&want.layer != 0 }

func (b *bin) gather(w *scratch, box geom.Rect, want *sieve) {
	if !b.suits(want) || !b.bounds.Overlaps(box) {
		return
	}
	if len(b.items) <= fewItems {
		for i := range b.boxes {
			if b.boxes[i].Overlaps(box) && want.passes(&b.items[i]) {
				w.items = append(w.items, b.items[i])
			}
		}
		return
	}
	if !b.built.Load() {
		b.build()
	}
	// The centres were rounded, by less than the slack.
	far := max(-box.Min.X, -box.Min.Y, box.Max.X, box.Max.Y)
	w.runs = b.grid.AppendRuns(w.runs[:0], box.Grow(float32(b.extent*0.501)+b.drift+float32(far*0x1p-21)))
	order := b.grid.Order()
	for _, run := range w.runs {
		for _, i := range order[run.Start:run.End] {
			if b.boxes[i].Overlaps(box) && want.passes(&b.items[i]) {
				w.items = append(w.items, b.items[i])
			}
		}
	}
}

func (b *bin) build() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.built.Load() {
		return
	}
	b.centers = b.centers[:0]
	for _, box := range b.boxes {
		b.centers = append(b.centers, box.Min.Scale(0.5).Add(box.Max.Scale(0.5)))
	}
	buildGrid(&b.grid, b.centers, b.bounds, b.extent)
	b.built.Store(true)
}

// buildGrid lays a grid over the bulk of some points, which lie within bounds. A few
// that have strayed far, as by falling for ever, must not stretch its cells.
func buildGrid(g *spatial.Grid, points []geom.Vec2, bounds geom.Rect, cell float32) {
	const samples, strays, most = 48, 2, 1e30
	var xs, ys [samples]float32
	for i := range samples {
		p := points[i*len(points)/samples]
		xs[i], ys[i] = geom.Clamp(p.X, -most, most), geom.Clamp(p.Y, -most, most)
	}
	slices.Sort(xs[:])
	slices.Sort(ys[:])
	cell = geom.Clamp(cell, 0x1p-20, most)
	bulk := geom.Rect{Min: geom.Vec2{X: xs[strays], Y: ys[strays]}, Max: geom.Vec2{X: xs[samples-1-strays], Y: ys[samples-1-strays]}}
	bulk = bulk.Grow(float32(max(bulk.Size().X, bulk.Size().Y)*0.5) + cell)
	g.Build(points, geom.Rect{Min: bulk.Clamp(bounds.Min), Max: bulk.Clamp(bounds.Max)}, cell)
}
