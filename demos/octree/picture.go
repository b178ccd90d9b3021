package octree

import (
	"cmp"
	"image"
	"image/color"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/spatial"
)

// picture draws a frame. There is no depth buffer: models are drawn from far to
// near, and between each two of them the boxes that lie there, which only add
// light and so need no order among themselves.
type picture struct {
	*indexes
	glow *draw.Image

	camera  projection
	ago     float32
	mode    nodeMode
	light   float32 // how bright the boxes are
	pointer geom.Vec2
	pick    spatial.TriangleHit[int32]
	picked  bool

	visibleCubes, visibleModels []int32
	depths                      []float32 // of seenModels, negated so that they rise
	// The boxes behind model i are a list that starts at first[i] and goes on through next.
	first, next []int32
	faces       []face
	nodes       []spatial.Node3
}

func show(s *app.Setup) func() {
	canvas := render.CanvasOf(s)
	v := ecs.ReadResource[viewer](s)
	inputs := ecs.ReadResource[input.State](s)
	p := &picture{indexes: ecs.ReadResource[indexes](s), glow: newGlow()}
	h := &panel{picture: p, fonts: render.FontsOf(s)}
	paint := func(l *draw.List, _ *render.View) {
		p.paint(l)
		h.paint(l)
	}
	return func() {
		p.query(v, canvas.Size(), canvas.Behind(), inputs.Pointer(0))
		canvas.Screen(0, paint)
	}
}

// query asks the indexes everything that a frame needs.
func (p *picture) query(v *viewer, screen geom.Vec2, ago float32, pointer geom.Vec2) {
	p.camera = v.projection(screen, ago)
	p.ago = ago
	p.mode = v.Nodes
	p.pointer = pointer
	if pointer == (geom.Vec2{}) { // until the pointer is moved, aim at the knot
		p.pointer = p.camera.center.Add(geom.Vec2{X: 34, Y: -22})
	}
	p.visibleCubes = p.octree.AppendInFrustum(p.visibleCubes[:0], p.camera.view)
	p.visibleModels = p.instances.AppendInFrustum(p.visibleModels[:0], p.camera.view)
	p.pick, p.picked = p.instances.Pick(p.camera.ray(p.pointer), farPlane, nil)
	p.nodes = p.nodes[:0]
	switch p.mode {
	case octreeNodes:
		p.nodes = p.octree.AppendNodes(p.nodes)
	case instanceNodes:
		p.nodes = p.instances.AppendNodes(p.nodes)
	}
}

func (p *picture) depth(b *body) float32 {
	return b.At.Sub(p.camera.place.Origin).Dot(p.camera.place.Z)
}

const endOfList = -1

// sortByDepth sorts the models from far to near, and links each box into the list
// of the gap between two models that it lies in.
func (p *picture) sortByDepth() {
	slices.SortFunc(p.visibleModels, func(a, b int32) int {
		return cmp.Or(cmp.Compare(p.depth(&p.models[b].body), p.depth(&p.models[a].body)), int(a-b))
	})
	p.depths = p.depths[:0]
	p.first = append(p.first[:0], endOfList)
	p.next = slices.Grow(p.next[:0], len(p.cubes))
	for _, id := range p.visibleModels {
		p.depths = append(p.depths, -p.depth(&p.models[id].body))
		p.first = append(p.first, endOfList)
	}
	for i, id := range p.visibleCubes {
		gap, _ := slices.BinarySearch(p.depths, -p.depth(&p.cubes[id].body))
		p.next = append(p.next, p.first[gap])
		p.first[gap] = int32(i)
	}
}

func (p *picture) paint(l *draw.List) {
	p.sortByDepth()
	p.light = min(1, geom.Sqrt(DefaultCount/float32(len(p.cubes)+1)))
	if p.mode != noNodes {
		p.light *= 0.4
	}
	core := p.camera.inverse.Origin
	p.paintGlow(l, p.camera.project(core), 330*p.camera.focal/core.Z, 0xff8c5a50)
	for gap, i := range p.first {
		for ; i != endOfList; i = p.next[i] {
			p.paintCube(l, p.visibleCubes[i])
		}
		if gap < len(p.visibleModels) {
			p.paintModel(l, p.visibleModels[gap])
		}
	}
	p.paintNodes(l)
}

// paintCube draws a far box as a point of light, and a near one by its edges.
func (p *picture) paintCube(l *draw.List, id int32) {
	c := &p.cubes[id]
	at := c.At.Sub(c.Step.Scale(p.ago))
	seen := p.camera.inverse.Point(at)
	if seen.Z < nearPlane {
		return
	}
	pixel := p.camera.project(seen)
	scale := p.camera.focal / seen.Z
	side := float32(c.Side * scale)
	// A few in the disc carry a haze, which gives the arms their body.
	if haze := min(1, (5-scale)/3, 2-geom.Abs(at.Y)/12); id%64 == 0 && haze > 0 {
		p.paintGlow(l, pixel, 60*scale, c.Color.Fade(0.09*haze*p.light*p.light))
	}
	edges := geom.Clamp((side-4.5)/2, 0, 1)
	if edges < 1 {
		p.paintGlow(l, pixel, max(2.2*side, 3), c.Color.Fade(min(0.7*side, 0.85)*(1-edges)*p.light))
	}
	if edges > 0 {
		fade := p.light * edges * min((seen.Z-nearPlane)/30, 0.7)
		p.camera.outline(l, geom.BoxAround(at, splat(c.Side)), draw.Paint{Color: c.Color.Fade(fade), Width: 1, Blend: draw.Add})
	}
}

func (p *picture) paintGlow(l *draw.List, at geom.Vec2, side float32, tint draw.Color) {
	q := draw.QuadOf(p.glow, geom.Rect{}, geom.RectAround(at, geom.Vec2{X: side, Y: side}))
	q.Tint = tint
	q.Blend = draw.Add
	q.Filter = draw.Smooth
	l.Quad(q)
}

func newGlow() *draw.Image {
	const side = 32
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		d := geom.Vec2{X: float32(i%side*2 + 1 - side), Y: float32(i/side*2 + 1 - side)}.Scale(1.0 / (side - 1))
		fall := max(1-d.Dot(d), 0)
		img.SetNRGBA(i%side, i/side, color.NRGBA{255, 255, 255, uint8(255 * fall * fall * fall)})
	}
	return draw.ImageOf(img)
}

// face is a triangle of a model, in the camera's own space.
type face struct {
	geom.Triangle
	depth  float32
	number int
}

func (p *picture) paintModel(l *draw.List, id int32) {
	m := &p.models[id]
	mesh := p.meshes[m.Mesh]
	toCamera := m.place(&m.body, p.ago).Then(p.camera.inverse)

	// Keep the faces that are beyond the near plane and turned towards the camera.
	p.faces = p.faces[:0]
	for i := range mesh.Len() {
		t := mesh.Triangle(i)
		t = geom.Triangle{A: toCamera.Point(t.A), B: toCamera.Point(t.B), C: toCamera.Point(t.C)}
		if min(t.A.Z, t.B.Z, t.C.Z) > nearPlane && t.B.Sub(t.A).Cross(t.C.Sub(t.A)).Dot(t.A) < 0 {
			p.faces = append(p.faces, face{t, t.A.Z + t.B.Z + t.C.Z, i})
		}
	}

	// Paint them from far to near.
	slices.SortFunc(p.faces, func(a, b face) int { return cmp.Compare(b.depth, a.depth) })
	chosen := p.picked && p.pick.Item == id
	opacity := (toCamera.Origin.Z - nearPlane - m.Size) / 40
	for _, f := range p.faces {
		tint := shade(m.Color, f.Normal())
		if chosen && f.number == p.pick.Triangle {
			tint = accent
		}
		tint = tint.Fade(opacity)
		l.Triangle(draw.Triangle{Corners: [3]draw.Vertex{
			{Pos: p.camera.project(f.A), Tint: tint}, {Pos: p.camera.project(f.B), Tint: tint}, {Pos: p.camera.project(f.C), Tint: tint},
		}})
	}
	if chosen {
		t := mesh.Triangle(p.pick.Triangle)
		paint := draw.Stroke(draw.White, 1.5)
		a, b, c := toCamera.Point(t.A), toCamera.Point(t.B), toCamera.Point(t.C)
		p.camera.line(l, a, b, paint)
		p.camera.line(l, b, c, paint)
		p.camera.line(l, c, a, paint)
	}
}

// shade lights a face with a white lamp above the camera's left, and a blue one below.
func shade(base draw.Color, normal geom.Vec3) draw.Color {
	key := normal.Dot(geom.Vec3{X: -0.45, Y: -0.65, Z: -0.61})
	rim := normal.Dot(geom.Vec3{X: 0.7, Y: 0.7, Z: 0.1})
	return draw.Color(0x17122eff).Lerp(0x4a4fb5ff, rim*0.7).Lerp(base, geom.Lerp(0.2, 1, key)).Lerp(draw.White, (key-0.88)*4)
}

func (p *picture) paintNodes(l *draw.List) {
	colors := [...]draw.Color{0xffffffff, 0xffd166ff, 0xffd166ff, 0x7cf5a0ff, 0x37d6c4ff, 0x4fb4ffff}
	for _, n := range p.nodes {
		fade := float32(0.6)
		if p.mode == octreeNodes {
			// Thousands of cells would be a fog, so the emptier are fainter.
			fade = min(float32(n.Items)/leafCapacity, 1) * 0.36
		}
		if fade > 0.02 && p.camera.view.Sees(n.Box) {
			p.camera.outline(l, n.Box, draw.Paint{Color: colors[min(n.Depth, len(colors)-1)].Fade(fade), Width: 1, Blend: draw.Add})
		}
	}
	if p.mode == instanceNodes {
		for _, id := range p.visibleModels {
			p.camera.outline(l, p.instances.Bounds(int(id)), draw.Stroke(accent.Fade(0.6), 1))
		}
	}
}
