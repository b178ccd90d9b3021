package spatial

import (
	"math"
	"slices"
	"testing"
)

func TestWideKernelEqualsItsGoTwin(t *testing.T) {
	withShapes(t, 6, func(t *testing.T, d *shapeGen) {
		for range 3000 {
			rows := make([]float8, 4+2*d.IntN(2))
			for lane := range 8 {
				setLaneBox(rows, lane, normalizeBox(d.box(12)))
			}
			var p boxQuery
			switch d.IntN(3) {
			case 0:
				p.setOverlap(d.box(12))
			case 1:
				p.setWithin(d.point(), d.limit())
			default:
				if p.setRay(d.ray(), d.limit()); len(rows) == 4 {
					p.setSweep(boxToRect(d.box(1)), flatVec(d.ray().Dir), d.limit())
				}
			}
			if !(p.limit >= 0) {
				continue
			}
			var got, want float8
			sameBits := func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }
			if a, b := testBoxes(rows, &p, &got), testBoxesGo(rows, &p, &want); a != b || !slices.EqualFunc(got[:], want[:], sameBits) {
				t.Fatalf("%+v on %v gives %08b %v, and its twin %08b %v", p, rows, a, got, b, want)
			}
		}
	})
}

func TestWideDescentEqualsItsGoTwin(t *testing.T) {
	withShapes(t, 6, func(t *testing.T, d *shapeGen) {
		var flat BVH[int]
		var solid BVH3[int]
		for i := range 1 + d.IntN(3000) {
			flat.Add(boxToRect(d.box(1)), i)
			solid.Add(d.box(3), i)
		}
		flat.Update()
		solid.Update()
		for i := range 1000 {
			tree := []*wideTree{&flat.tree, &solid.tree}[i%2]
			var start boxQuery
			if start.setRay(d.ray(), d.limit()); !(start.limit >= 0) {
				continue
			}
			trace := func(walk func(*boxQuery, visitFunc)) (visits []uint32) {
				p := start
				walk(&p, func(id int32, key float32) {
					visits = append(visits, uint32(id), math.Float32bits(key))
					if id%5 == 0 {
						p.limit = min(p.limit, key+1)
					}
				})
				return visits
			}
			if got, want := trace(tree.descend), trace(func(p *boxQuery, v visitFunc) { tree.walkOrdered(0, p, v) }); !slices.Equal(got, want) {
				t.Fatalf("%+v visits %v, and its twin %v", start, got, want)
			}
		}
	})
}

func TestCullKernelEqualsItsGoTwin(t *testing.T) {
	withShapes(t, 6, func(t *testing.T, d *shapeGen) {
		for range 3000 {
			var rows boxes8
			for lane := range 8 {
				setLaneBox(rows[:], lane, normalizeBox(d.box(12)))
			}
			var got, want planeMask8
			view, planes := d.frustum(), planeMask(d.IntN(64))
			a, b := cullBoxes(&rows, &view, planes, &got), cullBoxesGo(&rows, &view, planes, &want)
			for lane := range 8 {
				if a != b || a>>lane&1 != 0 && got[lane] != want[lane] {
					t.Fatalf("%v on %v gives %08b %v, and its twin %08b %v", view, rows, a, got, b, want)
				}
			}
		}
	})
}

// Bounds are compared as numbers: the sign of a zero decides nothing in a build.
func TestWideBuildKernelsEqualTheirGoTwins(t *testing.T) {
	withShapes(t, 30, func(t *testing.T, d *shapeGen) {
		refs := make([]buildRef, 9+d.IntN(50))
		for i := range refs {
			refs[i].bounds = newBuildBounds(normalizeBox(d.box(4)))
		}
		centers, twinCenters, twinRefs := emptyBuildBounds(), emptyBuildBounds(), slices.Clone(refs)
		centroidBounds(refs, &centers)
		centroidBoundsGo(refs, &twinCenters)
		var bins, twinBins [sahBins]sahBin
		for i := range bins {
			bins[i].bounds, twinBins[i].bounds = emptyBuildBounds(), emptyBuildBounds()
		}
		axis := d.IntN(3)
		mapping := binQuantizer{axis, centers[axis], 15.9 / (-centers[axis+4] - centers[axis])}
		fillBins(&bins, refs, &mapping)
		fillBinsGo(&twinBins, twinRefs, &mapping)
		if centers != twinCenters || bins != twinBins || !slices.Equal(refs, twinRefs) {
			t.Fatalf("centres %v and bins %v, but the twins give %v and %v", centers, bins, twinCenters, twinBins)
		}
	})
}
