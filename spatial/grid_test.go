package spatial

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/jobs"
)

func corners(boxes []geom.Rect) (points []geom.Vec2) {
	for _, box := range boxes {
		points = append(points, box.Min)
	}
	return points
}

func TestGridEqualsBruteForce(t *testing.T) {
	var g Grid
	r := geom.NewRand(1)
	for layout := range boxLayouts {
		for _, bounds := range []geom.Rect{squareAt(-150, -150, 300), squareAt(5, 5, 40), {}, squareAt(0, 0, 1e30)} {
			points := corners(layOut(layout, 700))
			g.Build(points, bounds, []float32{1e-30, 1, 7, 1e9}[r.IntN(4)])
			for range 40 {
				center, radius := points[r.IntN(len(points))], float32(r.IntN(30)-2)
				if r.IntN(8) == 0 {
					radius = oddNumber(&r)
				}
				checkGridQueries(t, &g, points, center, radius)
			}
		}
	}
}

func checkGridQueries(t *testing.T, g *Grid, points []geom.Vec2, center geom.Vec2, radius float32) {
	t.Helper()
	box := geom.Rect{Min: center, Max: center}.Grow(radius)
	inRun := make([]int, len(points))
	for _, run := range g.AppendRuns(nil, box) {
		for place := run.Start; place < run.End; place++ {
			if i := g.Order()[place]; g.Points()[place] == points[i] {
				inRun[i]++
			}
		}
	}
	var want []uint32
	for i, p := range points {
		if d := p.Sub(center); radius > 0 && d.Dot(d) < radius*radius {
			want = append(want, uint32(i))
		}
		if box.Min.X <= p.X && p.X <= box.Max.X && box.Min.Y <= p.Y && p.Y <= box.Max.Y && inRun[i] != 1 {
			t.Fatalf("%v is in %d runs of %v", p, inRun[i], box)
		}
	}
	got := g.AppendInCircle(nil, center, radius)
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Fatalf("within %v of %v: got %v, want %v", radius, center, got, want)
	}
}

func TestZeroGridIsEmpty(t *testing.T) {
	var g Grid
	if near, runs := g.AppendInCircle(nil, geom.Vec2{}, 5), g.AppendRuns(nil, squareAt(0, 0, 5)); near != nil || runs != nil {
		t.Errorf("found %v and %v", near, runs)
	}
}

func TestGridAndFlockNameBadSettings(t *testing.T) {
	for want, misuse := range map[string]func(){
		"cell":   func() { new(Grid).Build(nil, geom.Rect{}, 0) },
		"bounds": func() { new(Grid).Build(nil, squareAt(0, 0, float32(math.Inf(1))), 1) },
		"Sight":  func() { new(Flock).AppendNeighborhoods(nil, nil) },
	} {
		func() {
			defer func() {
				if message, _ := recover().(string); !strings.Contains(message, want) {
					t.Errorf("the panic %q does not name the %s", message, want)
				}
			}()
			misuse()
		}()
	}
}

func boidsOf(layout string, n int) (boids []Boid) {
	r := geom.NewRand(2)
	for _, p := range corners(layOut(layout, n)) {
		boids = append(boids, Boid{p, r.In(squareAt(-1, -1, 2)), uint32(r.IntN(3))})
	}
	return boids
}

func testFlock(pool *jobs.Pool) *Flock {
	return &Flock{Sight: 12, Space: 5, Bounds: squareAt(-140, -140, 280), Jobs: pool}
}

func TestFlockEqualsBruteForce(t *testing.T) {
	f := testFlock(nil)
	for layout := range boxLayouts {
		for _, n := range []int{0, 1, 900, 13} {
			boids := boidsOf(layout, n)
			got := f.AppendNeighborhoods(make([]Neighborhood, 1), boids)[1:]
			for i := range boids {
				want := neighborhoodByBruteForce(f, boids, i)
				off := got[i].Offsets.Sub(want.Offsets).Len() + got[i].Velocities.Sub(want.Velocities).Len() + got[i].Push.Sub(want.Push).Len()
				off += got[i].Strangers.Sub(want.Strangers).Len()
				if got[i].Count != want.Count || got[i].Mates != want.Mates || !(off < 0.01) {
					t.Fatalf("%s: boid %d of %d sees %+v, want %+v", layout, i, n, got[i], want)
				}
			}
		}
	}
}

func neighborhoodByBruteForce(f *Flock, boids []Boid, me int) (n Neighborhood) {
	for i, other := range boids {
		to := other.Position.Sub(boids[me].Position)
		if i == me || !(to.Dot(to) < f.Sight*f.Sight) {
			continue
		}
		n.Count++
		if d := to.Len() / f.Space; d < 1 {
			n.Push = n.Push.Sub(to.Unit().Scale(max(d/(d*d+1.0/1024)-d, 0)))
		}
		if other.Group == boids[me].Group {
			n.Mates++
			n.Offsets, n.Velocities = n.Offsets.Add(to), n.Velocities.Add(other.Velocity)
		} else {
			n.Strangers = n.Strangers.Add(to)
		}
	}
	return n
}

func neighborhoodBits(n Neighborhood) (bits [10]uint32) {
	bits[8], bits[9] = uint32(n.Count), uint32(n.Mates)
	for i, v := range []geom.Vec2{n.Offsets, n.Velocities, n.Strangers, n.Push} {
		bits[2*i], bits[2*i+1] = math.Float32bits(v.X), math.Float32bits(v.Y)
	}
	return bits
}

func TestFlockBitsAreTheSameOnAnyWorkersAndKernel(t *testing.T) {
	for _, layout := range []string{"scattered", "touching", "identical", "some odd", "mostly odd", "NaN"} {
		boids := boidsOf(layout, 5000)
		portable := testFlock(nil)
		portable.search = newNeighborSearch(false)
		want := portable.AppendNeighborhoods(nil, boids)
		for _, workers := range []int{1, 2, 8} {
			f := testFlock(jobs.NewPool(workers))
			stale := slices.Repeat([]Neighborhood{{Count: 9}}, len(boids))
			for i, got := range f.AppendNeighborhoods(stale[:0], boids) {
				if neighborhoodBits(got) != neighborhoodBits(want[i]) {
					t.Fatalf("%s, %d workers: boid %d sees %+v, but %+v with the portable kernel", layout, workers, i, got, want[i])
				}
			}
			f.Jobs.Close()
		}
	}
}

func TestGridAndFlockDoNotAllocateWhenWarm(t *testing.T) {
	var (
		g    Grid
		near []uint32
		runs []Run
		seen []Neighborhood
	)
	f := testFlock(jobs.NewPool(2))
	defer f.Jobs.Close()
	points, boids := corners(layOut("scattered", 5000)), boidsOf("scattered", 5000)
	allocations := testing.AllocsPerRun(5, func() {
		g.Build(points, f.Bounds, 10)
		near, runs = g.AppendInCircle(near[:0], geom.Vec2{}, 10), g.AppendRuns(runs[:0], squareAt(0, 0, 20))
		seen = f.AppendNeighborhoods(seen[:0], boids)
	})
	if allocations != 0 || len(near) == 0 || len(runs) == 0 {
		t.Errorf("%v allocations, for %d points and %d runs", allocations, len(near), len(runs))
	}
}

func TestOutlinesAreTheCellsInView(t *testing.T) {
	bounds, view := squareAt(10, 10, 40), squareAt(15, 15, 12)
	points := []geom.Vec2{{X: 11, Y: 12}, {X: 25, Y: 12}, {X: 45, Y: 45}}
	var g Grid
	g.Build(points, bounds, 10)
	if got, want := g.AppendNodes(nil, view), []geom.Rect{squareAt(10, 10, 10), squareAt(20, 10, 10)}; !slices.Equal(got, want) {
		t.Errorf("grid: got %v, want %v", got, want)
	}
	f := Flock{Sight: 20, Space: 1, Bounds: bounds}
	f.AppendNeighborhoods(f.AppendNeighborhoods(nil, nil), []Boid{{Position: points[0]}, {Position: points[2]}})
	if got := f.AppendNodes(nil, view); len(got) != 1 || !got[0].Contains(points[0]) {
		t.Errorf("flock: got %v", got)
	}
	tree := NewQuadtree[int](QuadtreeOptions{Bounds: bounds, Capacity: 2})
	for i, p := range points {
		tree.Add(geom.Rect{Min: p, Max: p}, i)
	}
	if got, want := tree.AppendNodes(nil, view), []geom.Rect{squareAt(10, 10, 20)}; !slices.Equal(got, want) {
		t.Errorf("quadtree: got %v, want %v", got, want)
	}
}
