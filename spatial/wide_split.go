package spatial

import "math"

// sahBin is the refs whose centres lie in one slice of an axis.
type sahBin struct {
	bounds buildBounds
	count  int32
}

// binQuantizer sorts refs into bins by the doubled coordinate of their centres.
type binQuantizer struct {
	axis         int
	start, scale float32
}

// split cuts refs in two where the surface-area heuristic is least, across the
// axis along which their centres spread furthest.
func (t *wideTree) split(refs []buildRef, depth int) (a, b buildPart) {
	// Choose the axis.
	centers := emptyBuildBounds()
	centroidBounds(refs, &centers)
	var mapping binQuantizer
	var spread float32
	for axis := range t.axes {
		if s := -centers[axis+4] - centers[axis]; s > spread {
			mapping = binQuantizer{axis: axis, start: centers[axis]}
			spread = s
		}
	}

	// If the centres coincide, the scale below would overflow. Then, and in a tree
	// that is too deep, cut near the middle, at a multiple of eight to fill nodes.
	if spread < 1e-30 || depth >= maxSAHDepth {
		half := (len(refs)/2 + 7) &^ 7
		return buildPart{refs: refs[:half]}, buildPart{refs: refs[half:]}
	}

	// Bin the centres, and find the cheapest boundary between two bins.
	used := min(sahBins, 2+len(refs)/4)
	mapping.scale = float32(used) * 0.9999 / spread // the highest centre stays inside the last bin
	var bins [sahBins]sahBin
	for i := range used {
		bins[i].bounds = emptyBuildBounds()
	}
	fillBins(&bins, refs, &mapping)
	cut, areaA, areaB := t.cheapestCut(bins[:used])

	// Partition refs in place.
	n := 0
	for i := range refs {
		// Swapping always, and stepping only sometimes, leaves no branch to mispredict.
		step := int(uint32(refs[i].bin-cut) >> 31) // 1 if bin < cut
		refs[i], refs[n] = refs[n], refs[i]
		n += step
	}
	return buildPart{refs[:n], areaA}, buildPart{refs[n:], areaB}
}

// cheapestCut returns the first bin of the second part, and the area of each
// part. The first and last bins are never empty, so neither part is.
func (t *wideTree) cheapestCut(bins []sahBin) (cut int32, areaA, areaB float64) {
	// From the right, price the second part of each cut.
	var areas, costs [sahBins]float64
	sum := bins[len(bins)-1]
	for i := len(bins) - 1; i > 0; i-- {
		areas[i], costs[i] = t.sahCost(&sum)
		sum.add(&bins[i-1])
	}

	// From the left, add the price of the first part.
	best := math.Inf(1)
	sum = bins[0]
	for i := 1; i < len(bins); i++ {
		if area, cost := t.sahCost(&sum); cost+costs[i] < best {
			best = cost + costs[i]
			cut = int32(i)
			areaA, areaB = area, areas[i]
		}
		sum.add(&bins[i])
	}
	return cut, areaA, areaB
}

// sahCost returns the area of a bin, and that times the nodes its items would fill.
func (t *wideTree) sahCost(b *sahBin) (area, cost float64) {
	e := &b.bounds
	x, y := float64(-e[4]-e[0]), float64(-e[5]-e[1])
	area = x + y
	if t.axes == 3 {
		area = float64(x*y) + float64(area*float64(-e[6]-e[2]))
	}
	return area, float64(area * float64((b.count+7)>>3))
}

func (b *sahBin) add(c *sahBin) {
	b.bounds.include(&c.bounds)
	b.count += c.count
}

func (e *buildBounds) include(f *buildBounds) {
	e[0], e[1], e[2] = min(e[0], f[0]), min(e[1], f[1]), min(e[2], f[2])
	e[4], e[5], e[6] = min(e[4], f[4]), min(e[5], f[5]), min(e[6], f[6])
}

// emptyBuildBounds returns the bounds that add nothing to a union.
func emptyBuildBounds() buildBounds {
	const far = 2 * maxCoordinate
	return buildBounds{far, far, far, 0, far, far, far, 0}
}

// centroidBoundsGo widens centers to hold the doubled centre of each ref.
func centroidBoundsGo(refs []buildRef, centers *buildBounds) {
	for i := range refs {
		e := &refs[i].bounds
		centers.include(&buildBounds{e[0] - e[4], e[1] - e[5], e[2] - e[6], 0, e[4] - e[0], e[5] - e[1], e[6] - e[2]})
	}
}

// fillBinsGo adds each ref to its bin.
func fillBinsGo(bins *[sahBins]sahBin, refs []buildRef, mapping *binQuantizer) {
	for i := range refs {
		r := &refs[i]
		r.bin = int32((r.bounds[mapping.axis] - r.bounds[mapping.axis+4] - mapping.start) * mapping.scale)
		bins[r.bin].add(&sahBin{r.bounds, 1})
	}
}
