package spatial

import (
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
)

const (
	maxStrips       = 1024
	samplesPerStrip = 6
	// stripBoxes is the least height of a strip, in typical boxes. A thinner
	// strip would hold too many guests.
	stripBoxes = 5
	// slotsPerStrip is the resolution of the table that finds a box's strip.
	slotsPerStrip = 16
)

// stripPlan says where the strips lie. It is drawn up from a sample of the
// boxes, so that strips hold about equal numbers and outliers count for nothing.
type stripPlan struct {
	cuts []float32 // the y at which each strip but the first begins
	// table gives the strip of each slot of down. It is empty if the cuts are
	// too uneven for that, and then they are searched.
	table  []uint16
	down   ruler
	across extent // where nearly all boxes begin on the x axis

	lefts, tops, heights []float32 // the sample
}

func (p *stripPlan) strips() int { return len(p.cuts) + 1 }

func (p *stripPlan) choose(boxes []geom.Rect) {
	// With this many, a strip of a scene of 100,000 fits the first-level cache.
	strips := min(int(math.Sqrt(float64(len(boxes))))/4, len(boxes)/512, maxStrips)
	p.sample(boxes, max(strips, 1)*samplesPerStrip)
	p.cuts, p.across = p.cuts[:0], extent{}
	if n := len(p.tops); n > 0 {
		lo, hi := p.lefts[n/64], p.lefts[n-1-n/64]
		margin := float32((hi - lo) * (1.0/32 + 2/float32(n)))
		p.across = extent{lo - margin, hi + margin}

		least := float32(stripBoxes * p.heights[n*3/4])
		previous := p.tops[0]
		for i := samplesPerStrip; i < n; i += samplesPerStrip {
			if y := p.tops[i]; y > previous && y-previous >= least {
				p.cuts, previous = append(p.cuts, y), y
			}
		}
	}
	p.tabulate()
}

// sample sorts the measures of up to n boxes. They are picked at random, since
// an even stride can fall in step with boxes that are laid out on a grid.
func (p *stripPlan) sample(boxes []geom.Rect, n int) {
	p.lefts, p.tops, p.heights = resized(p.lefts, n)[:0], resized(p.tops, n)[:0], resized(p.heights, n)[:0]
	var r geom.Rand
	for i := range n {
		from, to := shareOf(len(boxes), i, n)
		if from == to {
			continue
		}
		box := boxes[from+r.IntN(to-from)]
		if height := box.Max.Y - box.Min.Y; comparableBox(box) && !math.IsNaN(float64(height)) {
			p.lefts, p.tops, p.heights = append(p.lefts, box.Min.X), append(p.tops, box.Min.Y), append(p.heights, height)
		}
	}
	slices.Sort(p.lefts)
	slices.Sort(p.tops)
	slices.Sort(p.heights)
}

// coarsen joins the strips in twos.
func (p *stripPlan) coarsen() {
	for i := range len(p.cuts) / 2 {
		p.cuts[i] = p.cuts[2*i+1]
	}
	p.cuts = p.cuts[:len(p.cuts)/2]
	p.tabulate()
}

// tabulate fills the table, which moves each cut to the start of its slot.
func (p *stripPlan) tabulate() {
	p.table, p.down = resized(p.table, slotsPerStrip*p.strips()), ruler{}
	if len(p.cuts) > 1 {
		lo, hi := p.cuts[0], p.cuts[len(p.cuts)-1]
		p.down = extent{lo - float32((hi-lo)/8), hi}.divide(len(p.table))
	}
	slot, lost := int32(0), 0
	for strip, cut := range p.cuts {
		end := p.down.slot(cut)
		if end == slot {
			lost++
		}
		for ; slot < end; slot++ {
			p.table[slot] = uint16(strip)
		}
	}
	for ; int(slot) < len(p.table); slot++ {
		p.table[slot] = uint16(len(p.cuts))
	}
	if lost > len(p.cuts)/4 {
		p.table = p.table[:0]
	}
}

// locate finds the strips that each box reaches: none if it has a NaN, and
// that of its top edge if it is upside down.
func (p *stripPlan) locate(reach []stripRange, boxes []geom.Rect) {
	table, down := p.table, p.down
	reach = reach[:len(boxes)]
	for i := range boxes {
		switch box := &boxes[i]; {
		case !comparableBox(*box):
			reach[i] = stripRange{}
		case len(table) > 0:
			first, last := table[down.slot(box.Min.Y)], table[down.slot(box.Max.Y)]
			reach[i] = stripRange{first, max(first, last) + 1}
		default:
			first, last := cutsUpTo(p.cuts, box.Min.Y), cutsUpTo(p.cuts, box.Max.Y)
			reach[i] = stripRange{uint16(first), uint16(max(first, last) + 1)}
		}
	}
}

// comparableBox reports whether box is free of NaN.
func comparableBox(box geom.Rect) bool {
	return box.Min == box.Min && box.Max == box.Max //nolint:staticcheck // only NaN differs from itself
}
