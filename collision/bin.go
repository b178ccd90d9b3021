package collision

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

// binKey is what the colliders of a bin have in common.
type binKey struct {
	layer       Layers // All, once there are too many bins
	size        uint8  // sizes within a factor of four have the same
	crowd       bool
	noSelfPairs bool // no two of the bin can make a contact
}

// bin is the moving colliders of one key, in a loose grid: each is filed by its centre
// alone, so a search looks further by half the largest size. Searches may run on
// several goroutines at once.
type bin struct {
	binKey
	proxies      []proxy
	boxes        []geom.Rect // the bounds of each proxy
	mask         Layers      // the union of their masks
	hasNonBodies bool        // some proxy is no Body, so walls may overlap it
	bounds       geom.Rect   // of all the boxes
	extent       float32     // the longest side of a box
	drift        float32     // how far a proxy may have moved since it was filed

	// The grid is built by the first search that needs it.
	built   atomic.Bool
	mu      sync.Mutex
	grid    spatial.Grid
	centers []geom.Vec2

	reach atomic.Uint32 // the bits of pastReach, or 0 until a search needs it
}

// maxLinearScan is so few proxies that testing each is quicker than a grid.
const maxLinearScan = 16

// reset empties b, and keeps its memory.
func (b *bin) reset(key binKey) {
	b.binKey = key
	b.proxies = b.proxies[:0]
	b.boxes = b.boxes[:0]
	b.mask = 0
	b.hasNonBodies = false
	b.bounds = emptyRect
	b.extent = 0
	b.drift = 0
	b.built.Store(false)
	b.reach.Store(0)
}

// matches reports false only if the filter's layers rule out every proxy.
func (b *bin) matches(filter *queryFilter) bool {
	return filter.suits(b.layer, b.mask)
}

// gather appends to mem.candidates the proxies that the filter accepts and whose bounds
// overlap box.
func (b *bin) gather(mem *scratch, box geom.Rect, filter *queryFilter) {
	if !b.matches(filter) || !b.bounds.Overlaps(box) {
		return
	}
	if len(b.proxies) <= maxLinearScan {
		for i := range b.boxes {
			if b.boxes[i].Overlaps(box) && filter.accepts(&b.proxies[i]) {
				mem.candidates = append(mem.candidates, b.proxies[i])
			}
		}
		return
	}
	if !b.built.Load() {
		b.build()
	}

	// The margin is a little over half the extent, plus the drift, plus eight float32
	// rounding errors of a centre near the box.
	farthest := max(-box.Min.X, -box.Min.Y, box.Max.X, box.Max.Y)
	margin := float32(b.extent*0.501) + b.drift + float32(farthest*0x1p-21)
	mem.runs = b.grid.AppendRuns(mem.runs[:0], box.Grow(margin))
	order := b.grid.Order()
	for _, run := range mem.runs {
		for _, i := range order[run.Start:run.End] {
			if b.boxes[i].Overlaps(box) && filter.accepts(&b.proxies[i]) {
				mem.candidates = append(mem.candidates, b.proxies[i])
			}
		}
	}
}

func (b *bin) build() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.built.Load() {
		return // another search built it while this one waited
	}
	b.centers = b.centers[:0]
	for _, box := range b.boxes {
		b.centers = append(b.centers, box.Min.Scale(0.5).Add(box.Max.Scale(0.5))) // halved first, so as not to overflow
	}
	buildGrid(&b.grid, b.centers, b.bounds, b.extent)
	b.built.Store(true)
}

// buildGrid lays a grid over the bulk of some points, which lie within bounds. A few
// outliers, as from falling for ever, must not stretch its cells.
func buildGrid(g *spatial.Grid, points []geom.Vec2, bounds geom.Rect, cell float32) {
	const (
		samples  = 48
		outliers = 2    // of the samples, at each end of each axis
		limit    = 1e30 // keeps the sizes below finite
	)
	var xs, ys [samples]float32
	for i := range samples {
		p := points[i*len(points)/samples]
		xs[i], ys[i] = geom.Clamp(p.X, -limit, limit), geom.Clamp(p.Y, -limit, limit)
	}
	slices.Sort(xs[:])
	slices.Sort(ys[:])
	bulk := geom.Rect{
		Min: geom.Vec2{X: xs[outliers], Y: ys[outliers]},
		Max: geom.Vec2{X: xs[samples-1-outliers], Y: ys[samples-1-outliers]},
	}

	// Grow the bulk by half, to take in what the sample missed, but not beyond bounds.
	cell = geom.Clamp(cell, 0x1p-20, limit)
	bulk = bulk.Grow(float32(max(bulk.Size().X, bulk.Size().Y)*0.5) + cell)
	g.Build(points, geom.Rect{Min: bulk.Clamp(bounds.Min), Max: bulk.Clamp(bounds.Max)}, cell)
}
