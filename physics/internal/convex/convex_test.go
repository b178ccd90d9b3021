package convex

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
	"github.com/shoal/shoal/physics/internal/kernel"
)

const slop, margin = 0.005, 0.02

type dice struct{ *rand.Rand }

func (d dice) between(low, high float32) float32 { return low + (high-low)*d.Float32() }
func (d dice) point(reach float32) vec {
	return geom.XY(d.between(-reach, reach), d.between(-reach, reach))
}
func (d dice) pose() kernel.Pose {
	return kernel.Pose{At: d.point(1), Heading: geom.Heading(d.between(0, 7))}
}

// box returns the half size and the radius of a box, a circle, a capsule or a rounded box.
func (d dice) box() (vec, float32) {
	half, radius := geom.XY(d.between(0.1, 1), d.between(0.1, 1)), d.between(0.1, 0.5)
	switch d.IntN(5) {
	case 0:
		return vec{}, radius
	case 1:
		return vec{X: half.X}, radius
	case 2:
		return half, radius
	}
	return half, 0
}

func (d dice) polygon() (p Polygon) {
	local := Box(d.box())
	if d.IntN(2) == 0 {
		points := make([]vec, 3+d.IntN(6))
		for i := range points {
			points[i] = d.point(1)
		}
		local = New(0, Hull(points)...)
	}
	p.Place(&local, d.pose())
	return p
}

// gapAlong returns the gap between the shadows of two polygons on a direction.
func gapAlong(a, b *Polygon, direction vec) float32 {
	return b.Lowest(direction) + a.Lowest(direction.Scale(-1)) - a.Radius - b.Radius
}

// bruteGap tries every direction. The widest gap is the distance, or minus the depth.
func bruteGap(a, b *Polygon) (gap float32, direction vec) {
	gap = -kernel.Far
	for i := range 3000 {
		try := geom.Heading(float32(i) * 2 * math.Pi / 3000)
		if g := gapAlong(a, b, try); g > gap {
			gap, direction = g, try
		}
	}
	return gap, direction
}

// bringNear moves b to within the margin of a, as a step finds shapes.
func (d dice) bringNear(a, b *Polygon) (way vec) {

	for range 2 {
		gap, direction := bruteGap(a, b)
		step := direction.Scale(d.between(-margin, margin/2) - gap)
		b.Place(b, kernel.Pose{At: step, Heading: vec{X: 1}})
		way = way.Add(step)
	}
	return way
}

func checkManifold(t *testing.T, a, b *Polygon, m kernel.Manifold) {
	t.Helper()
	want, _ := bruteGap(a, b)
	if m.Least >= margin {
		// Sharp corners that are apart, or barely in each other, have no manifold.
		if want < -slop || a.Radius+b.Radius > 0 && want < margin-slop {
			t.Fatalf("no manifold at a gap of %g:\n%v\n%v", want, a, b)
		}
		return
	}
	if geom.Abs(gapAlong(a, b, m.Normal)-want) > 2*slop || want < 0 && geom.Abs(m.Least-want) > 2*slop {
		t.Fatalf("the gap is %g, but the manifold is %+v:\n%v\n%v", want, m, a, b)
	}
	point := m.Point
	if m.Gap[1] < m.Gap[0] {
		point = point.Add(kernel.Perp(m.Normal).Scale(m.Span))
	}
	if !a.Holds(point, margin+slop) || !b.Holds(point, margin+slop) {
		t.Fatalf("the point of %+v is not on both:\n%v\n%v", m, a, b)
	}
}

// collide runs a kernel on shapes 1 and 2, in Go and in assembly.
func collide(t *testing.T, tables *kernel.Tables, run func(*kernel.Tables, []kernel.PairBatch)) kernel.Manifold {
	t.Helper()
	tables.Slop = slop
	var results [2]kernel.Manifold
	for i, wide := range []bool{false, cpu.AVX2()} {
		tables.AVX2 = wide
		tables.Contacts = []kernel.Contact{{}, {ShapeA: 1, ShapeB: 2}}
		run(tables, []kernel.PairBatch{{Row: kernel.Rows{5: 1}}})
		results[i] = tables.Contacts[1].Manifold
	}
	if results[0] != results[1] {
		t.Fatalf("Go gives %+v, and the assembly %+v", results[0], results[1])
	}
	return results[0]
}

func TestPolygonsAgreeWithBruteForce(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(1, 1))}
	for range 500 {
		a, b := d.polygon(), d.polygon()
		want, _ := bruteGap(&a, &b)
		if gap, normal := Distance(&a, &b); geom.Abs(gap-want) > 0.004 || geom.Abs(gapAlong(&a, &b, normal)-gap) > 1e-4 {
			t.Fatalf("the distance is %g along %v, want %g:\n%v\n%v", gap, normal, want, a, b)
		}
		if a.Count+b.Count > 2 {
			d.bringNear(&a, &b)
			tables := kernel.Tables{Shapes: make([]kernel.Shape, 3), Outlines: make([]kernel.Outline, 3)}
			for i, p := range []Polygon{a, b} {
				pose := d.pose()
				p.Place(&p, kernel.Pose{Heading: vec{X: 1}}.Within(pose))
				tables.Shapes[i+1] = kernel.Shape{Pose: pose, Radius: p.Radius, Reluctance: p.Reluctance(slop)}
				tables.Outlines[i+1] = p.Outline()
			}
			checkManifold(t, &a, &b, collide(t, &tables, kernel.CollidePolygons))
		}
	}
}

func TestTheKernelForBoxesAgreesWithBruteForce(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(2, 2))}
	for range 500 {
		tables := kernel.Tables{Shapes: make([]kernel.Shape, 3)}
		var placed [2]Polygon
		for i := range placed {
			half, radius := d.box()
			local := Box(half, radius)
			tables.Shapes[i+1] = kernel.Shape{Pose: d.pose(), Half: half, Radius: radius, Reluctance: local.Reluctance(slop)}
			placed[i].Place(&local, tables.Shapes[i+1].Pose)
		}
		at := &tables.Shapes[2].Pose.At
		*at = at.Add(d.bringNear(&placed[0], &placed[1]))
		checkManifold(t, &placed[0], &placed[1], collide(t, &tables, kernel.CollideBoxes))
	}
}

func TestMomentsAgreeWithSumsOverAGrid(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(3, 3))}
	for range 20 {
		p := d.polygon()
		box := p.Core().Grow(p.Radius)
		cell := box.Size().Scale(1.0 / 150)
		var want Moments
		for i := range 150 * 150 {
			at := box.Min.Add(cell.Mul(geom.XY(float32(i%150)+0.5, float32(i/150)+0.5)))
			if p.Holds(at, 0) {
				want.Add(Moments{1, at, at.Dot(at)}, cell.X*cell.Y)
			}
		}
		got := p.Moments(vec{})
		if tolerance := want.Area / 50; geom.Abs(got.Area-want.Area) > tolerance || got.First.Dist(want.First) > tolerance || geom.Abs(got.Second/want.Second-1) > 0.02 {
			t.Fatalf("the moments of %v are %v, want %v", p, got, want)
		}
	}
}

// encloses is the even-odd rule.
func encloses(outline []vec, p vec) (inside bool) {
	for i, a := range outline {
		b := outline[(i+1)%len(outline)]
		if (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)/(b.Y-a.Y)*(b.X-a.X) {
			inside = !inside
		}
	}
	return inside
}

func TestPiecesCoverAnOutlineOnce(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(4, 4))}
	for round := range 300 {
		// A star of random radii, or a skyline on a grid, which has corners in line.
		var outline []vec
		corners := 4 + d.IntN(40)
		for i := range corners {
			if height := float32(1+d.IntN(3)) / 3; round%3 == 0 {
				outline = append(outline, geom.XY(float32(i)/64, height), geom.XY(float32(i+1)/64, height))
			} else {
				outline = append(outline, geom.Heading(float32(i)*2*math.Pi/float32(corners)).Scale(d.between(0.2, 1)))
			}
		}
		if round%3 == 0 {
			outline = append(outline, geom.XY(float32(corners)/64, 0), vec{})
		}
		if round%2 == 0 {
			slices.Reverse(outline)
		}
		pieces, err := AppendSplit(nil, 0, append(outline, outline[0]))
		if err != nil || len(pieces) > len(outline)-2 {
			t.Fatalf("%d pieces of %v: %v", len(pieces), outline, err)
		}
		for range 200 {
			p := d.point(1)
			inner, outer := 0, 0
			for i := range pieces {
				if pieces[i].Holds(p, -1e-5) {
					inner++
				}
				if pieces[i].Holds(p, 1e-5) {
					outer++
				}
			}
			if inside := encloses(outline, p); inner > 1 || inside && outer == 0 || !inside && inner > 0 {
				t.Fatalf("%v is in %d pieces of %v", p, inner, outline)
			}
		}
	}
}
