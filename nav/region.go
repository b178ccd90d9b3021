package nav

import (
	"math"
	"math/bits"
	"slices"
)

// An index is cut into square sectors. The open nodes of a sector that are connected within
// it are a patch, and patches that touch are linked. A region is all the patches that are
// connected. An edit changes the patches of one sector, and the links of those around it.

const sectorSide = 16

type sector struct {
	patches  []patch
	dirty    bool // its patches are out of date
	unlinked bool // their links are
}

// patchID is a sector's number times 256, plus the patch's place in it.
type patchID int32

type patch struct {
	center Cell  // one of its cheapest nodes, near its middle
	cost   int64 // the mean of its nodes', in sixteenths
	links  []patchID
	region patchID // the first of its region
}

func (ix *Index) patch(id patchID) *patch { return &ix.sectors[id>>8].patches[id&255] }

// patchAt returns the patch of an open node.
func (ix *Index) patchAt(c Cell) patchID {
	sector := c.Y/sectorSide*ix.across + c.X/sectorSide
	return patchID(sector<<8 + int(ix.patchOf[ix.nodes.index(c)]) - 1)
}

// regionAt returns the region of a node, or -1 for a wall.
func (ix *Index) regionAt(c Cell) patchID {
	if ix.nodes.Cost(c) == Wall {
		return -1
	}
	return ix.patch(ix.patchAt(c)).region
}

// boundsOf returns a sector's first node, and the one beyond its last.
func (ix *Index) boundsOf(sector int32) (first, end Cell) {
	first = Cell{int(sector) % ix.across * sectorSide, int(sector) / ix.across * sectorSide}
	return first, Cell{min(first.X+sectorSide, int(ix.nodes.width)), min(first.Y+sectorSide, int(ix.nodes.height))}
}

// findPatches divides a sector into patches. A diagonal step needs the straight ones beside
// it, so those alone decide what is connected.
func (ix *Index) findPatches(sector int32) {
	first, end := ix.boundsOf(sector)
	s := &ix.sectors[sector]
	s.patches = s.patches[:0]

	// left has a bit for each open node that is in no patch yet.
	var left sectorMask
	for y := first.Y; y < end.Y; y++ {
		row := int(ix.nodes.index(Cell{first.X, y}))
		clear(ix.patchOf[row:][:end.X-first.X])
		for x, cost := range ix.nodes.costs[row:][:end.X-first.X] {
			left[y-first.Y] |= uint16(negative(-int64(cost))) << x
		}
	}
	for y := range left {
		for left[y] != 0 {
			var nodes sectorMask
			nodes[y] = left[y] & -left[y]
			nodes.flood(&left)
			s.patches = slices.Grow(s.patches, 1)[:len(s.patches)+1] // keeps the memory of its links
			ix.describe(&s.patches[len(s.patches)-1], uint8(len(s.patches)), first, &nodes)
		}
	}
}

// sectorMask is a set of a sector's nodes: a bit for each, row by row.
type sectorMask [sectorSide]uint16

// flood moves into m all the nodes of open that are connected to it.
func (m *sectorMask) flood(open *sectorMask) {
	for grown := true; grown; {
		grown = false
		for y := range m {
			row := m[y] | (m[max(y-1, 0)]|m[min(y+1, sectorSide-1)])&open[y]
			for wider := (row<<1 | row>>1) & open[y]; wider&^row != 0; wider = (row<<1 | row>>1) & open[y] {
				row |= wider
			}
			grown = grown || row != m[y]
			m[y] = row
			open[y] &^= row
		}
	}
}

// describe labels the nodes of a patch, and works out its cost and its centre.
func (ix *Index) describe(p *patch, label uint8, first Cell, nodes *sectorMask) {
	var count, costs int
	var sum Cell
	for y, row := range nodes {
		for ; row != 0; row &= row - 1 {
			c := Cell{first.X + bits.TrailingZeros16(row), first.Y + y}
			ix.patchOf[ix.nodes.index(c)] = label
			costs += int(ix.nodes.costs[ix.nodes.index(c)])
			sum = Cell{sum.X + c.X - first.X, sum.Y + y}
			count++
		}
	}
	p.cost = int64(16 * costs / count)

	middle := Cell{first.X + sum.X/count, first.Y + sum.Y/count}
	if ix.nodes.Cost(middle) == 1 && ix.patchOf[ix.nodes.index(middle)] == label {
		p.center = middle
		return
	}
	least := int64(math.MaxInt64)
	for y, row := range nodes {
		for ; row != 0; row &= row - 1 {
			c := Cell{first.X + bits.TrailingZeros16(row), first.Y + y}
			if rank := int64(ix.nodes.Cost(c))<<16 + octile(c, middle, diagonal-straight); rank < least {
				p.center = c
				least = rank
			}
		}
	}
}

// linkPatches links again the patches of the dirty sectors, and of those beside them.
func (ix *Index) linkPatches() {
	ix.stack = ix.stack[:0]
	for _, sector := range ix.dirty {
		ix.sectors[sector].dirty = false
		for _, offset := range [...]int{0, -1, 1, -ix.across, ix.across} {
			if near := int(sector) + offset; near >= 0 && near < len(ix.sectors) && !ix.sectors[near].unlinked {
				ix.sectors[near].unlinked = true
				ix.stack = append(ix.stack, int32(near))
			}
		}
	}
	ix.dirty = ix.dirty[:0]

	for _, sector := range ix.stack {
		s := &ix.sectors[sector]
		s.unlinked = false
		for i := range s.patches {
			s.patches[i].links = s.patches[i].links[:0]
		}
		first, end := ix.boundsOf(sector)
		for x := first.X; x < end.X; x++ {
			ix.link(Cell{x, first.Y}, Cell{x, first.Y - 1})
			ix.link(Cell{x, end.Y - 1}, Cell{x, end.Y})
		}
		for y := first.Y; y < end.Y; y++ {
			ix.link(Cell{first.X, y}, Cell{first.X - 1, y})
			ix.link(Cell{end.X - 1, y}, Cell{end.X, y})
		}
	}
}

func (ix *Index) link(from, to Cell) {
	if ix.framed[ix.inFrame(from)] == Wall || ix.framed[ix.inFrame(to)] == Wall {
		return
	}
	if p, other := ix.patch(ix.patchAt(from)), ix.patchAt(to); !slices.Contains(p.links, other) {
		p.links = append(p.links, other)
	}
}

// findRegions floods the links. There are hundreds of times fewer patches than nodes.
func (ix *Index) findRegions() {
	for _, s := range ix.sectors {
		for i := range s.patches {
			s.patches[i].region = -1
		}
	}
	for sector, s := range ix.sectors {
		for i := range s.patches {
			if s.patches[i].region < 0 {
				ix.floodRegion(patchID(sector<<8 + i))
			}
		}
	}
}

func (ix *Index) floodRegion(first patchID) {
	ix.patch(first).region = first
	ix.stack = append(ix.stack[:0], int32(first))
	for i := 0; i < len(ix.stack); i++ {
		for _, id := range ix.patch(patchID(ix.stack[i])).links {
			if p := ix.patch(id); p.region < 0 {
				p.region = first
				ix.stack = append(ix.stack, int32(id))
			}
		}
	}
}

// nearest returns the node that is nearest to a goal among those connected to an open one,
// and the work that it took. It looks at rings of sectors around the goal.
func (ix *Index) nearest(from, goal Cell) (best Cell, work int) {
	region := ix.regionAt(from)
	if ix.regionAt(goal) == region {
		return goal, 0
	}
	least := int64(math.MaxInt64)
	middle := Cell{goal.X / sectorSide, goal.Y / sectorSide}
	down := len(ix.sectors) / ix.across
	for ring := 0; int64(ring-1)*sectorSide*straight < least; ring++ {
		for y := max(middle.Y-ring, 0); y <= min(middle.Y+ring, down-1); y++ {
			stride := 2 * ring // between the ring's two sides
			if y == middle.Y-ring || y == middle.Y+ring {
				stride = 1
			}
			for x := middle.X - ring; x <= middle.X+ring; x += stride {
				if x >= 0 && x < ix.across {
					work += ix.nearestIn(int32(y*ix.across+x), region, goal, &best, &least)
				}
			}
		}
	}
	return best, work
}

// nearestIn improves on best with the nodes of a region in one sector, and returns its work.
func (ix *Index) nearestIn(sector int32, region patchID, goal Cell, best *Cell, least *int64) (work int) {
	first, end := ix.boundsOf(sector)
	patches := ix.sectors[sector].patches
	corner := Cell{min(max(goal.X, first.X), end.X-1), min(max(goal.Y, first.Y), end.Y-1)}
	if octile(corner, goal, diagonal-straight) >= *least || !slices.ContainsFunc(patches, func(p patch) bool { return p.region == region }) {
		return 1
	}
	for y := first.Y; y < end.Y; y++ {
		for x := first.X; x < end.X; x++ {
			c := Cell{x, y}
			label := ix.patchOf[ix.nodes.index(c)]
			if d := octile(c, goal, diagonal-straight); d < *least && label > 0 && patches[label-1].region == region {
				*best = c
				*least = d
			}
		}
	}
	return 2 * sectorSide
}
