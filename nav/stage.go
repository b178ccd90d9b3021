package nav

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// Outcome says where a stage ends.
type Outcome uint8

// The outcomes.
const (
	Reached Outcome = iota // at the goal
	DeadEnd                // as near as can be to a goal that is out of reach
	Partway                // on the way, where the next stage starts
)

const (
	// stageHops is how many patches a stage crosses.
	stageHops = 4
	// lastStageHops is the same for the last, which is longer so that none is very short.
	lastStageHops = 6
	// stageWindow is how many nodes a stage may stray from the box around its ends. It takes
	// in every patch of the way.
	stageWindow = (lastStageHops/2 + 1) * sectorSide
)

// AppendStage is [Finder.AppendRoute] for a way of any length, in little time. It finds the
// whole way roughly, by blocks of 16 x 16 cells, and appends the legs of only the first 64
// cells or so. A way that is no longer than that is a cheapest one among those nearby.
// It appends at least one point, and heeds neither FourWay nor Limit.
//
// work is about the number of cells that it examined, and is the same on every machine.
func (f *Finder) AppendStage(dst []geom.Vec2, ix *Index, from, to geom.Vec2, radius float32) (route []geom.Vec2, outcome Outcome, work int) {
	start, ok := ix.entry(from)
	if !ok {
		return append(dst, from), DeadEnd, 1
	}
	end, reached, work := ix.approach(start, to)
	if !reached {
		outcome = DeadEnd
		to = ix.nodes.Center(end)
	}

	// Nothing beats a straight line over the cheapest ground.
	work += 4 + int(octile(start, end, 0)/straight)/4
	margin := ix.margin(radius)
	if ix.nodes.clearUpTo(from, to, margin, 1) {
		return append(dst, to), outcome, work
	}

	way, examined := f.patches.find(ix, ix.patchAt(start), ix.patchAt(end))
	if len(way) > lastStageHops {
		outcome = Partway
		end = ix.patch(way[stageHops-1]).center
		to = ix.nodes.Center(end)
	}

	s := &f.search
	s.begin(&ix.nodes, start, end, false)
	s.min = ix.nodes.clamp(Cell{min(start.X, end.X) - stageWindow, min(start.Y, end.Y) - stageWindow})
	s.max = ix.nodes.clamp(Cell{max(start.X, end.X) + stageWindow, max(start.Y, end.Y) + stageWindow})
	s.run(&ix.nodes, MaxCells)
	f.cells = s.appendPath(f.cells[:0])

	// The weights are how long a patch, and a cell of a leg, take against a cell of a search.
	work += 6*examined + s.examined + 8*len(f.cells)
	return f.appendLegs(dst, &ix.nodes, from, to, margin, true), outcome, work
}

// patchSearch is an A* over the patches of an index.
type patchSearch struct {
	marks   [][]patchMark // by sector and place
	reached []patchID     // those with marks
	open    heap
	way     []patchID
}

type patchMark struct {
	cost int64 // 0 if it has not been reached
	from patchID
}

func (s *patchSearch) mark(id patchID) *patchMark {
	marks := &s.marks[id>>8]
	for len(*marks) <= int(id&255) {
		*marks = append(*marks, patchMark{})
	}
	return &(*marks)[id&255]
}

// find returns the patches after from on the way to another of its region, and how many it
// examined. The way is good until the next call.
func (s *patchSearch) find(ix *Index, from, to patchID) (way []patchID, examined int) {
	for _, id := range s.reached {
		*s.mark(id) = patchMark{}
	}
	if len(s.marks) < len(ix.sectors) {
		s.marks = make([][]patchMark, len(ix.sectors))
	}
	s.mark(from).cost = 1
	s.reached = append(s.reached[:0], from)
	s.open = s.open[:0]

	goal := ix.patch(to).center
	for e := (entry{total: 1, patch: from}); e.patch != to; e = s.open.pop() {
		if e.total-e.heuristic > s.mark(e.patch).cost {
			continue // a cheaper way here has been found since
		}
		examined++
		at := ix.patch(e.patch)
		for _, id := range at.links {
			beside := ix.patch(id)
			s.offer(ix, e.patch, id, at.cost+beside.cost, goal)

			// Two links at a right angle are one diagonal hop.
			for _, next := range beside.links {
				p := ix.patch(next)
				if p.center.X/sectorSide != at.center.X/sectorSide && p.center.Y/sectorSide != at.center.Y/sectorSide {
					s.offer(ix, e.patch, next, max(at.cost+p.cost, 2*beside.cost), goal)
				}
			}
		}
	}

	s.way = s.way[:0]
	for id := to; id != from; id = s.mark(id).from {
		s.way = append(s.way, id)
	}
	slices.Reverse(s.way)
	return s.way, examined
}

// offer tries a hop, over ground whose cost is in thirty-seconds.
func (s *patchSearch) offer(ix *Index, from, to patchID, ground int64, goal Cell) {
	center := ix.patch(to).center
	cost := s.mark(from).cost + octile(ix.patch(from).center, center, diagonal-straight)*ground
	m := s.mark(to)
	if m.cost == 0 {
		s.reached = append(s.reached, to)
	} else if m.cost <= cost {
		return
	}
	*m = patchMark{cost, from}
	left := 32 * octile(center, goal, diagonal-straight)
	s.open.push(entry{cost + left, left, to})
}
