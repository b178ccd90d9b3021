package spatial

import (
	"math"
	"slices"
	"testing"
)

func TestWideKernelEqualsItsGoTwin(t *testing.T) {
	withDice(t, 6, func(t *testing.T, d *shapeDice) {
		for range 3000 {
			rows := make([]wideRow, 4+2*d.IntN(2))
			for lane := range 8 {
				wideSetLane(rows, lane, wideBox(d.box(12)))
			}
			var p wideProbe
			switch d.IntN(3) {
			case 0:
				p.overlap(d.box(12))
			case 1:
				p.within(d.point(), d.limit())
			default:
				if p.cast(d.ray(), d.limit()); len(rows) == 4 {
					p.sweep(wideFlatten(d.box(1)), flatVec(d.ray().Dir), d.limit())
				}
			}
			if !(p.limit >= 0) {
				continue
			}
			var got, want wideRow
			sameBits := func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }
			if a, b := wideTest(rows, &p, &got), wideTestGo(rows, &p, &want); a != b || !slices.EqualFunc(got[:], want[:], sameBits) {
				t.Fatalf("%+v on %v gives %08b %v, and its twin %08b %v", p, rows, a, got, b, want)
			}
		}
	})
}

func TestWideDescentEqualsItsGoTwin(t *testing.T) {
	withDice(t, 6, func(t *testing.T, d *shapeDice) {
		var flat BVH[int]
		var solid BVH3[int]
		for i := range 1 + d.IntN(3000) {
			flat.Add(wideFlatten(d.box(1)), i)
			solid.Add(d.box(3), i)
		}
		flat.Update()
		solid.Update()
		for i := range 1000 {
			tree := []*wideTree{&flat.tree, &solid.tree}[i%2]
			var start wideProbe
			if start.cast(d.ray(), d.limit()); !(start.limit >= 0) {
				continue
			}
			trace := func(walk func(*wideProbe, wideVisit)) (visits []uint32) {
				p := start
				walk(&p, func(id int32, key float32) {
					visits = append(visits, uint32(id), math.Float32bits(key))
					if id%5 == 0 {
						p.limit = min(p.limit, key+1)
					}
				})
				return visits
			}
			if got, want := trace(tree.descend), trace(func(p *wideProbe, v wideVisit) { tree.walkOrdered(0, p, v) }); !slices.Equal(got, want) {
				t.Fatalf("%+v visits %v, and its twin %v", start, got, want)
			}
		}
	})
}

func TestViewKernelEqualsItsGoTwin(t *testing.T) {
	withDice(t, 6, func(t *testing.T, d *shapeDice) {
		for range 3000 {
			var rows wideRows
			for lane := range 8 {
				wideSetLane(rows[:], lane, wideBox(d.box(12)))
			}
			var got, want viewCrossings
			view, planes := d.frustum(), viewPlanes(d.IntN(64))
			a, b := viewTest(&rows, &view, planes, &got), viewTestGo(&rows, &view, planes, &want)
			for lane := range 8 {
				if a != b || a>>lane&1 != 0 && got[lane] != want[lane] {
					t.Fatalf("%v on %v gives %08b %v, and its twin %08b %v", view, rows, a, got, b, want)
				}
			}
		}
	})
}

// Extents are compared as numbers: the sign of a zero decides nothing in a build.
func TestWideBuildKernelsEqualTheirGoTwins(t *testing.T) {
	withDice(t, 30, func(t *testing.T, d *shapeDice) {
		refs := make([]wideRef, 9+d.IntN(50))
		for i := range refs {
			refs[i].extent = newWideExtent(wideBox(d.box(4)))
		}
		centers, twinCenters, twinRefs := wideNothing(), wideNothing(), slices.Clone(refs)
		wideCenters(refs, &centers)
		wideCentersGo(refs, &twinCenters)
		var bins, twinBins [wideBins]wideBin
		for i := range bins {
			bins[i].extent, twinBins[i].extent = wideNothing(), wideNothing()
		}
		axis := d.IntN(3)
		ruler := wideRuler{axis, centers[axis], 15.9 / (-centers[axis+4] - centers[axis])}
		wideFill(&bins, refs, &ruler)
		wideFillGo(&twinBins, twinRefs, &ruler)
		if centers != twinCenters || bins != twinBins || !slices.Equal(refs, twinRefs) {
			t.Fatalf("centres %v and bins %v, but the twins give %v and %v", centers, bins, twinCenters, twinBins)
		}
	})
}
