package collision

import (
	"cmp"
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

// shapeCast moves a shape through the space, and lists what it meets in order. The
// list is complete up to the first thing that is sure to stop the shape. It serves
// rays, Space.Cast and bullets. Times count lengths of dir.
type shapeCast struct {
	space  *Space
	mem    *scratch
	shape  castShape
	dir    vec
	limit  float64
	filter queryFilter
	bullet *bullet // says what stops the shape; if nil, anything does

	stopTime float64 // the shrunkTime of the earliest stop so far: nothing later matters
}

// castHit is an impact, and what was hit.
type castHit struct {
	impact
	proxy
}

// maxCastSegments bounds the searches of one bin by one cast.
const maxCastSegments = 1024

// run casts against the static index and some dynamic ones, and sets mem.castHits.
// A proxy may be in it twice.
func (c *shapeCast) run(indexes ...*dynamicIndex) {
	c.mem.castHits = c.mem.castHits[:0]
	if !c.shape.finite() || !c.dir.finite() || !(c.limit >= 0) {
		return
	}
	c.stopTime = math.Inf(1)
	c.mem.pastHulls = c.mem.pastHulls[:0]
	for _, tree := range c.space.static.trees(&c.filter) {
		if tree != nil {
			c.throughTree(tree)
		}
	}
	for _, index := range indexes {
		for _, b := range index.bins {
			if b.matches(&c.filter) {
				c.throughBin(b, false)
			}
		}
	}
	if c.filter.viewer != 0 {
		for _, b := range c.space.placed.bins {
			c.throughBin(b, true)
		}
	}
	slices.SortFunc(c.mem.castHits, func(a, b castHit) int {
		return cmp.Or(cmp.Compare(a.shrunkTime, b.shrunkTime), a.compare(&b.proxy))
	})
}

// maxTime returns how far there is still need to look. The trees work in float32, and
// must offer every proxy that ties for first. So it adds 2^-16 of the time, which is
// 256 of their rounding errors, and a trifle in case the time is zero.
func (c *shapeCast) maxTime() float32 {
	padded := float64(min(c.stopTime, c.limit)*(1+0x1p-16)) + 0x1p-100
	return float32(min(padded, math.MaxFloat32))
}

// test adds p to the hits, if the shape meets it before it is stopped.
func (c *shapeCast) test(p *proxy) {
	if c.bullet != nil && p.entity == c.bullet.Owner {
		return
	}
	hit, ok := c.shape.timeOfImpact(c.dir, c.limit, &p.shape, p.is(isOneWay))
	if !ok || hit.shrunkTime > c.stopTime || !c.space.world.Alive(p.entity) {
		return
	}
	if c.bullet == nil || c.bullet.isStoppedBy(p) {
		c.stopTime = hit.shrunkTime
	}
	c.mem.castHits = append(c.mem.castHits, castHit{hit, *p})
}

// throughTree casts against a tree of static slots. The tree's own search for the
// first hit is used only to prune: once there is a stop, each slot is reported to it
// as a hit at maxTime, so that it skips what lies beyond.
func (c *shapeCast) throughTree(tree *spatial.BVH[int32]) {
	box := c.shape.bounds()
	dir := c.dir.toVec2()
	tree.Sweep(box, dir, c.maxTime(), func(i int32, _ float32) (float32, bool) {
		switch slot := &c.space.static.slots[i]; {
		case !c.filter.accepts(&slot.proxy):
		case c.filter.viewer != 0 && slot.mesh == nil && c.space.isReplaced(&slot.proxy):
		case slot.mesh == nil:
			c.test(&slot.proxy)
		default:
			c.throughMesh(slot, box, dir)
		}
		return c.maxTime(), c.stopTime < c.limit
	})
}

// throughMesh is throughTree for the pieces of a terrain.
func (c *shapeCast) throughMesh(terrain *staticSlot, box geom.Rect, dir geom.Vec2) {
	terrain.mesh.tree.Sweep(box, dir, c.maxTime(), func(i int32, _ float32) (float32, bool) {
		piece := terrain.pieceAt(i)
		c.test(&piece)
		return c.maxTime(), c.stopTime < c.limit
	})
}

// throughBin casts against a bin. Its grid can be searched only by box, and the box
// of a long diagonal would hold most of the bin. So the way is cut into segments.
func (c *shapeCast) throughBin(b *bin, placed bool) {
	var from, to float64
	segments := 1.0
	if c.dir != (vec{}) {
		// Clip the way to the bin's bounds.
		start := shape{core: c.shape.bounds()}
		box := start.asQuery()
		area := shape{core: c.space.boundsOf(b, &c.filter)}
		enter, _, ok := box.enter(c.dir, &area)
		from = max(enter, 0)
		to = min(box.leave(c.dir, &area), float64(c.maxTime()))
		if !ok || from > to {
			return
		}
		// Make a segment a few cells long, or a few times the shape if that is more.
		if len(b.proxies) > maxLinearScan {
			length := 4 * max(float64(b.extent), float64(spacing(b.bounds, len(b.proxies))), box.half.x, box.half.y)
			segments = min(math.Floor((to-from)*c.dir.len()/length), maxCastSegments) + 1
		}
	}

	// Search the segments in order, until one begins after a stop.
	stride := (to - from) / segments
	for segment := 0.0; segment < segments; segment++ {
		begin := from + float64(segment*stride)
		if begin > c.stopTime {
			return
		}
		q := c.shape.queryShape
		q.at = q.at.add(c.dir.scale(begin))
		c.mem.candidates = c.mem.candidates[:0]
		box := q.sweptBounds(c.dir.scale(stride))
		if c.filter.viewer != 0 {
			c.space.gatherPast(c.mem, b, placed, box, &c.filter)
		} else {
			b.gather(c.mem, box, &c.filter)
		}
		for i := range c.mem.candidates {
			c.test(&c.mem.candidates[i])
		}
	}
}
