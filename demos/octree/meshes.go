package octree

import (
	"math"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

// The meshes. Each fits a sphere of radius about 1, and its normals point out.
const (
	knotMesh = iota
	rockMesh
	gemMesh
	ringMesh
	meshCount
)

func meshName(mesh int32) string { return [meshCount]string{"knot", "rock", "gem", "ring"}[mesh] }

func newMeshes() [meshCount]*spatial.Mesh {
	circle := func(t float32) geom.Vec3 { return geom.Vec3{X: geom.Cos(t), Y: geom.Sin(t)} }
	trefoil := func(t float32) geom.Vec3 {
		lobe := circle(3 * t)
		return circle(2 * t).Scale(lobe.X + 2).Add(geom.Vec3{Z: float32(lobe.Y * 1.2)}).Scale(0.3)
	}
	lumpy := func(p geom.Vec3) geom.Vec3 {
		return p.Scale(geom.Lerp(0.9, 1.06, geom.Sin(p.Dot(geom.Vec3{X: 5, Y: 9, Z: -7}))))
	}
	pointed := func(p geom.Vec3) geom.Vec3 {
		return geom.Vec3{X: p.X * 0.6, Y: p.Y * geom.Abs(p.Y) * 1.3, Z: p.Z * 0.6}
	}
	return [...]*spatial.Mesh{
		knotMesh: spatial.NewMesh(tube(trefoil, 0.16, 72, 7)),
		rockMesh: spatial.NewMesh(ball(2, lumpy)),
		gemMesh:  spatial.NewMesh(ball(1, pointed)),
		ringMesh: spatial.NewMesh(tube(circle, 0.26, 14, 5)),
	}
}

// tube wraps a closed curve, which never heads along z, in rings of triangles.
func tube(curve func(t float32) geom.Vec3, thickness float32, rings, sides int) (faces []geom.Triangle) {
	corner := func(ring, side int) geom.Vec3 {
		t := float32(2 * math.Pi * float32(ring%rings) / float32(rings))
		ahead := curve(t + 0.01).Sub(curve(t)).Unit()
		across := ahead.Cross(geom.Vec3{Z: 1}).Unit()
		round := geom.Heading(2 * math.Pi * float32(side%sides) / float32(sides)).Scale(thickness)
		return curve(t).Add(across.Scale(round.X)).Add(ahead.Cross(across).Scale(round.Y))
	}
	for i := range rings {
		for j := range sides {
			a := corner(i, j)
			b := corner(i, j+1)
			c := corner(i+1, j+1)
			d := corner(i+1, j)
			faces = append(faces, geom.Triangle{A: a, B: b, C: c}, geom.Triangle{A: a, B: c, C: d})
		}
	}
	return faces
}

// ball quarters the faces of an octahedron several times, and lets shape move
// each corner from its place on the unit sphere.
func ball(times int, shape func(geom.Vec3) geom.Vec3) (faces []geom.Triangle) {
	var divide func(a, b, c geom.Vec3, times int)
	divide = func(a, b, c geom.Vec3, times int) {
		if times == 0 {
			faces = append(faces, geom.Triangle{A: shape(a), B: shape(b), C: shape(c)})
			return
		}
		ab := a.Add(b).Unit()
		bc := b.Add(c).Unit()
		ca := c.Add(a).Unit()
		divide(a, ab, ca, times-1)
		divide(ab, b, bc, times-1)
		divide(ca, bc, c, times-1)
		divide(ab, bc, ca, times-1)
	}
	equator := [...]geom.Vec3{{X: 1}, {Z: 1}, {X: -1}, {Z: -1}, {X: 1}}
	for i := range 4 {
		divide(equator[i], equator[i+1], geom.Vec3{Y: -1}, times)
		divide(equator[i+1], equator[i], geom.Vec3{Y: 1}, times)
	}
	return faces
}
