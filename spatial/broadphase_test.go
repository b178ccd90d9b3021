package spatial

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/jobs"
)

// oddNumber returns a number that arithmetic tends to get wrong.
func oddNumber(r *geom.Rand) float32 {
	inf := float32(math.Inf(1))
	odd := []float32{float32(math.NaN()), inf, -inf, math.MaxFloat32, -math.MaxFloat32, 1e30, -3e10, 0, 1e-44, -1e-44, 1, 64}
	return odd[r.IntN(len(odd))]
}

func squareAt(x, y, side float32) geom.Rect {
	return geom.RectAt(geom.Vec2{X: x, Y: y}, geom.Vec2{X: side, Y: side})
}

func scatteredBox(r *geom.Rand, _ int) geom.Rect {
	return squareAt(r.Range(-150, 150), r.Range(-150, 150), r.Range(1, 3))
}

// boxLayouts each make box i of a scene.
var boxLayouts = map[string]func(r *geom.Rand, i int) geom.Rect{
	"scattered": scatteredBox,
	"row":       func(r *geom.Rand, _ int) geom.Rect { return squareAt(r.Range(0, 9000), 0, 2) },
	"column":    func(r *geom.Rand, _ int) geom.Rect { return squareAt(0, r.Range(0, 9000), 2) },
	"touching":  func(_ *geom.Rand, i int) geom.Rect { return squareAt(float32(i%64), float32(i/64), 1) },
	"zero":      func(*geom.Rand, int) geom.Rect { return geom.Rect{} },
	"NaN":       func(*geom.Rand, int) geom.Rect { return squareAt(float32(math.NaN()), 0, 1) },
	"identical": func(_ *geom.Rand, i int) geom.Rect { return squareAt(0, float32(i/40*5), 1) },
	"diagonal": func(r *geom.Rand, _ int) geom.Rect {
		at := r.Range(0, 9000)
		return squareAt(at, at, 2)
	},
	"far columns": func(r *geom.Rand, i int) geom.Rect {
		return squareAt(float32(i%2)*1e6, float32(i%3)*1e6+r.Range(0, 3000), 2)
	},
	"far rows": func(r *geom.Rand, i int) geom.Rect { return squareAt(float32(i%3)*1e6+r.Range(0, 3000), 0, 2) },
	"tall": func(r *geom.Rand, i int) geom.Rect {
		box := squareAt(r.Range(0, 9000), r.Range(0, 9000), 1)
		if i%5 == 0 {
			box.Min.Y, box.Max.Y = -1e9, 1e9
		}
		return box
	},
	"flat and inverted": func(r *geom.Rand, _ int) geom.Rect {
		corner := geom.Vec2{X: float32(r.IntN(90)), Y: float32(r.IntN(300))}
		return geom.RectAt(corner, geom.Vec2{X: float32(r.IntN(9) - 3), Y: float32(r.IntN(9) - 3)})
	},
	"some odd":   func(r *geom.Rand, i int) geom.Rect { return spoiled(r, scatteredBox(r, i), 60) },
	"mostly odd": func(r *geom.Rand, i int) geom.Rect { return spoiled(r, scatteredBox(r, i), 2) },
}

// spoiled replaces one edge in the given number with an odd one.
func spoiled(r *geom.Rand, box geom.Rect, oneIn int) geom.Rect {
	for _, edge := range []*float32{&box.Min.X, &box.Min.Y, &box.Max.X, &box.Max.Y} {
		if r.IntN(oneIn) == 0 {
			*edge = oddNumber(r)
		}
	}
	return box
}

func layOut(layout string, n int) []geom.Rect {
	r := geom.NewRand(uint64(n))
	boxes := make([]geom.Rect, n)
	for i := range boxes {
		boxes[i] = boxLayouts[layout](&r, i)
	}
	return boxes
}

func everyPair(boxes []geom.Rect) (pairs []Pair) {
	for a, box := range boxes {
		for b := a + 1; b < len(boxes); b++ {
			if box.Overlaps(boxes[b]) {
				pairs = append(pairs, Pair{uint32(a), uint32(b)})
			}
		}
	}
	return pairs
}

func sortedPairs(pairs []Pair) []Pair {
	slices.SortFunc(pairs, func(p, q Pair) int { return cmp.Or(cmp.Compare(p.A, q.A), cmp.Compare(p.B, q.B)) })
	return pairs
}

func TestBroadphaseEqualsBruteForce(t *testing.T) {
	var b Broadphase // shared, so that what one scene leaves behind meets the next
	for layout := range boxLayouts {
		for _, n := range []int{0, 1, 2, 7, 8, 9, 17, 3100, 100, 1100} {
			boxes := layOut(layout, n)
			if got, want := sortedPairs(b.AppendPairs(nil, boxes)), everyPair(boxes); !slices.Equal(got, want) {
				t.Errorf("%d boxes, %s: %d pairs, which are not the %d of brute force", n, layout, len(got), len(want))
			}
		}
	}
}

func TestBroadphaseOrderIsTheSameOnAnyWorkersAndKernel(t *testing.T) {
	for _, workers := range []int{1, 2, 8} {
		b := Broadphase{Jobs: jobs.NewPool(workers)}
		defer b.Jobs.Close()
		for layout := range boxLayouts {
			if layout == "mostly odd" {
				continue // millions of pairs
			}
			boxes := layOut(layout, 9000)
			portable := Broadphase{search: newPairSearch(false)}
			if !slices.Equal(b.AppendPairs(nil, boxes), portable.AppendPairs(nil, boxes)) {
				t.Errorf("%s: %d workers differ from one with the portable kernel", layout, workers)
			}
		}
	}
}

func TestBroadphaseKeepsWhatDstHolds(t *testing.T) {
	var b Broadphase
	room := []Pair{{7, 9}, {}, {5, 6}}
	got := b.AppendPairs(room[:1], []geom.Rect{squareAt(0, 0, 2), squareAt(1, 1, 2)})
	if want := []Pair{{7, 9}, {0, 1}, {5, 6}}; len(got) != 2 || !slices.Equal(room, want) {
		t.Errorf("got %v in %v, want two pairs of %v", got, room, want)
	}
}

func TestBroadphaseDoesNotAllocateWhenWarm(t *testing.T) {
	for _, workers := range []int{1, 2} {
		b := Broadphase{Jobs: jobs.NewPool(workers)}
		defer b.Jobs.Close()
		boxes := layOut("scattered", 20_000)
		pairs := b.AppendPairs(nil, boxes)
		if n := testing.AllocsPerRun(10, func() { pairs = b.AppendPairs(pairs[:0], boxes) }); n != 0 {
			t.Errorf("%d workers: %v allocations a call", workers, n)
		}
	}
}

// Work is counted, not timed: a search that tests every pair would do 50,000
// tests a box here.
func TestBroadphaseWorkAndMemoryAreBoundedOnAwkwardScenes(t *testing.T) {
	const n = 100_000
	for _, layout := range []string{"row", "column", "diagonal", "touching", "zero", "NaN", "far columns", "far rows", "tall"} {
		boxes := layOut(layout, n)
		var before, after runtime.MemStats
		var b Broadphase
		runtime.ReadMemStats(&before)
		pairs := b.AppendPairs(nil, boxes)
		runtime.ReadMemStats(&after)
		if bytes := int(after.TotalAlloc-before.TotalAlloc) - 64*len(pairs); bytes > 400*n {
			t.Errorf("%s: %d bytes a box", layout, bytes/n)
		}
		s, tests := b.search, 0
		var w sweeper
		for strip := range s.plan.strips() {
			if members := s.members[s.starts[strip]:s.starts[strip+1]]; len(members) > 1 {
				w.arrange(boxes, members, s.plan.xRange)
				for i, end := range w.sorted.ends {
					tests += max(int(end)-i, 0)
				}
			}
		}
		if tests > 200*n {
			t.Errorf("%s: %d tests a box", layout, tests/n)
		}
	}
}

func TestBroadphaseGivesUpExactlyPastItsLimit(t *testing.T) {
	boxes := layOut("identical", 400)
	want := len(everyPair(boxes))
	for _, b := range []Broadphase{{}, {search: newPairSearch(false)}} {
		if pairs, ok := b.AppendPairsUpTo(nil, boxes, want); !ok || len(pairs) != want {
			t.Errorf("at the limit: %d of %d pairs, %v", len(pairs), want, ok)
		}
		if pairs, ok := b.AppendPairsUpTo(nil, boxes, want-1); ok || len(pairs) > 0 {
			t.Errorf("past the limit: %d pairs, %v", len(pairs), ok)
		}
	}
}
