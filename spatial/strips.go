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
	// strip would hold too many ghosts.
	stripBoxes = 5
	// slotsPerStrip is the resolution of the table that finds a box's strip.
	slotsPerStrip = 16
)

// stripPlan says where the strips lie. It is made from a sample of the
// boxes, so that strips hold about equal numbers and outliers count for nothing.
type stripPlan struct {
	cuts []float32 // the y at which each strip but the first begins
	// table gives the strip of each slot of yAxis. It is empty if the cuts are
	// too uneven for that, and then they are searched.
	table  []uint16
	yAxis  quantizer
	xRange interval // where nearly all boxes begin on the x axis

	lefts, tops, heights []float32 // the sample
}

func (p *stripPlan) strips() int { return len(p.cuts) + 1 }

// choose places the cuts at quantiles of the boxes' top edges.
func (p *stripPlan) choose(boxes []geom.Rect) {
	// With this many, a strip of a scene of 100,000 fits the first-level cache.
	strips := min(int(math.Sqrt(float64(len(boxes))))/4, len(boxes)/512, maxStrips)
	p.sample(boxes, max(strips, 1)*samplesPerStrip)
	p.cuts = p.cuts[:0]
	p.xRange = interval{}
	if n := len(p.tops); n > 0 {
		// Trim a 64th of the sample from each side, and add back what an even
		// spread would have lost by that and by sampling.
		lo, hi := p.lefts[n/64], p.lefts[n-1-n/64]
		margin := float32((hi - lo) * (1.0/32 + 2/float32(n)))
		p.xRange = interval{lo - margin, hi + margin}

		// Skip a cut that would make a strip too thin for the upper quartile of heights.
		minHeight := float32(stripBoxes * p.heights[n*3/4])
		previous := p.tops[0]
		for i := samplesPerStrip; i < n; i += samplesPerStrip {
			if y := p.tops[i]; y > previous && y-previous >= minHeight {
				p.cuts = append(p.cuts, y)
				previous = y
			}
		}
	}
	p.tabulate()
}

// sample sorts the measures of up to n boxes. They are picked at random, since
// an even stride can fall in step with boxes that are laid out on a grid.
func (p *stripPlan) sample(boxes []geom.Rect, n int) {
	p.lefts = resized(p.lefts, n)[:0]
	p.tops = resized(p.tops, n)[:0]
	p.heights = resized(p.heights, n)[:0]
	var r geom.Rand
	for i := range n {
		from, to := shardRange(len(boxes), i, n)
		if from == to {
			continue
		}
		box := boxes[from+r.IntN(to-from)]
		if height := box.Max.Y - box.Min.Y; isNaNFree(box) && !math.IsNaN(float64(height)) {
			p.lefts = append(p.lefts, box.Min.X)
			p.tops = append(p.tops, box.Min.Y)
			p.heights = append(p.heights, height)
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
	p.table = resized(p.table, slotsPerStrip*p.strips())
	p.yAxis = quantizer{}
	if len(p.cuts) > 1 {
		lo, hi := p.cuts[0], p.cuts[len(p.cuts)-1]
		p.yAxis = interval{lo - float32((hi-lo)/8), hi}.divide(len(p.table))
	}

	// A strip is lost if both its cuts fall in one slot.
	slot := int32(0)
	lost := 0
	for strip, cut := range p.cuts {
		end := p.yAxis.slot(cut)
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

	// If many are, the others would be overfull: search the cuts instead.
	if lost > len(p.cuts)/4 {
		p.table = p.table[:0]
	}
}

// locate finds the strips that each box reaches: none if it has a NaN, and
// that of its top edge if it is upside down.
func (p *stripPlan) locate(reach []stripRange, boxes []geom.Rect) {
	table := p.table
	yAxis := p.yAxis
	reach = reach[:len(boxes)]
	for i := range boxes {
		box := &boxes[i]
		switch {
		case !isNaNFree(*box):
			reach[i] = stripRange{}
		case len(table) > 0:
			first, last := table[yAxis.slot(box.Min.Y)], table[yAxis.slot(box.Max.Y)]
			reach[i] = stripRange{first, max(first, last) + 1}
		default:
			first, last := cutsUpTo(p.cuts, box.Min.Y), cutsUpTo(p.cuts, box.Max.Y)
			reach[i] = stripRange{uint16(first), uint16(max(first, last) + 1)}
		}
	}
}

// isNaNFree reports whether box is free of NaN.
func isNaNFree(box geom.Rect) bool {
	return box.Min == box.Min && box.Max == box.Max //nolint:staticcheck // only NaN differs from itself
}
