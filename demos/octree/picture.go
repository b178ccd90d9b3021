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

	lens    lens
	ago     float32
	mode    nodeMode
	light   float32 // how bright the boxes are
	pointer geom.Vec2
	pick    spatial.TriangleHit[int32]
	picked  bool

	seenCubes, seenModels []int32
	depths                []float32 // of seenModels, negated so that they rise
	// The boxes behind model i are a list that starts at first[i] and goes on through next.
	first, next []int32
	faces       []face
	nodes       []spatial.Node3
}

func show(s *app.Setup) func() {
	canvas, v, hands := render.CanvasOf(s), ecs.ReadResource[viewer](s), ecs.ReadResource[input.State](s)
	p := &picture{indexes: ecs.ReadResource[indexes](s), glow: newGlow()}
	h := &panel{picture: p, fonts: render.FontsOf(s)}
	paint := func(l *draw.List, _ *render.View) {
		p.paint(l)
		h.paint(l)
	}
	return func() {
		p.look(v, canvas.Size(), canvas.Behind(), hands.Pointer(0))
		canvas.Screen(0, paint)
	}
}

// look asks the indexes everything that a frame needs.
func (p *picture) look(v *viewer, screen geom.Vec2, ago float32, pointer geom.Vec2) {
	p.lens, p.ago, p.mode, p.pointer = v.lens(screen, ago), ago, v.Nodes, pointer
	if pointer == (geom.Vec2{}) { // until the pointer is moved, aim at the knot
		p.pointer = p.lens.center.Add(geom.Vec2{X: 34, Y: -22})
	}
	p.seenCubes = p.octree.AppendInFrustum(p.seenCubes[:0], p.lens.view)
	p.seenModels = p.instances.AppendInFrustum(p.seenModels[:0], p.lens.view)
	p.pick, p.picked = p.instances.Pick(p.lens.ray(p.pointer), furthest, nil)
	switch p.nodes = p.nodes[:0]; p.mode {
	case octreeNodes:
		p.nodes = p.octree.AppendNodes(p.nodes)
	case instanceNodes:
		p.nodes = p.instances.AppendNodes(p.nodes)
	}
}

func (p *picture) depth(b *body) float32 {
	return b.At.Sub(p.lens.place.Origin).Dot(p.lens.place.Z)
}

const endOfList = -1

func (p *picture) order() {
	slices.SortFunc(p.seenModels, func(a, b int32) int {
		return cmp.Or(cmp.Compare(p.depth(&p.models[b].body), p.depth(&p.models[a].body)), int(a-b))
	})
	p.depths, p.first, p.next = p.depths[:0], append(p.first[:0], endOfList), slices.Grow(p.next[:0], len(p.cubes))
	for _, id := range p.seenModels {
		p.depths, p.first = append(p.depths, -p.depth(&p.models[id].body)), append(p.first, endOfList)
	}
	for i, id := range p.seenCubes {
		gap, _ := slices.BinarySearch(p.depths, -p.depth(&p.cubes[id].body))
		p.next, p.first[gap] = append(p.next, p.first[gap]), int32(i)
	}
}

func (p *picture) paint(l *draw.List) {
	p.order()
	if p.light = min(1, geom.Sqrt(DefaultCount/float32(len(p.cubes)+1))); p.mode != noNodes {
		p.light *= 0.4
	}
	core := p.lens.inverse.Origin
	p.shine(l, p.lens.project(core), 330*p.lens.focal/core.Z, 0xff8c5a50)
	for gap, i := range p.first {
		for ; i != endOfList; i = p.next[i] {
			p.paintCube(l, p.seenCubes[i])
		}
		if gap < len(p.seenModels) {
			p.paintModel(l, p.seenModels[gap])
		}
	}
	p.paintNodes(l)
}

// paintCube draws a far box as a point of light, and a near one by its edges.
func (p *picture) paintCube(l *draw.List, id int32) {
	c := &p.cubes[id]
	at := c.At.Sub(c.Step.Scale(p.ago))
	seen := p.lens.inverse.Point(at)
	if seen.Z < nearest {
		return
	}
	pixel, scale := p.lens.project(seen), p.lens.focal/seen.Z
	side := float32(c.Side * scale)
	// A few in the disc carry a haze, which gives the arms their body.
	if haze := min(1, (5-scale)/3, 2-geom.Abs(at.Y)/12); id%64 == 0 && haze > 0 {
		p.shine(l, pixel, 60*scale, c.Color.Fade(0.09*haze*p.light*p.light))
	}
	edges := geom.Clamp((side-4.5)/2, 0, 1)
	if edges < 1 {
		p.shine(l, pixel, max(2.2*side, 3), c.Color.Fade(min(0.7*side, 0.85)*(1-edges)*p.light))
	}
	if edges > 0 {
		fade := p.light * edges * min((seen.Z-nearest)/30, 0.7)
		p.lens.outline(l, geom.BoxAround(at, even(c.Side)), draw.Paint{Color: c.Color.Fade(fade), Width: 1, Blend: draw.Add})
	}
}

func (p *picture) shine(l *draw.List, at geom.Vec2, side float32, tint draw.Color) {
	q := draw.QuadOf(p.glow, geom.Rect{}, geom.RectAround(at, geom.Vec2{X: side, Y: side}))
	q.Tint, q.Blend, q.Filter = tint, draw.Add, draw.Smooth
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
	mesh, toCamera := p.meshes[m.Mesh], m.place(&m.body, p.ago).Then(p.lens.inverse)
	p.faces = p.faces[:0]
	for i := range mesh.Len() {
		t := mesh.Triangle(i)
		t = geom.Triangle{A: toCamera.Point(t.A), B: toCamera.Point(t.B), C: toCamera.Point(t.C)}
		if min(t.A.Z, t.B.Z, t.C.Z) > nearest && t.B.Sub(t.A).Cross(t.C.Sub(t.A)).Dot(t.A) < 0 {
			p.faces = append(p.faces, face{t, t.A.Z + t.B.Z + t.C.Z, i})
		}
	}
	slices.SortFunc(p.faces, func(a, b face) int { return cmp.Compare(b.depth, a.depth) })
	chosen, opacity := p.picked && p.pick.Item == id, (toCamera.Origin.Z-nearest-m.Size)/40
	for _, f := range p.faces {
		tint := shade(m.Color, f.Normal())
		if chosen && f.number == p.pick.Triangle {
			tint = accent
		}
		tint = tint.Fade(opacity)
		l.Triangle(draw.Triangle{Corners: [3]draw.Vertex{
			{Pos: p.lens.project(f.A), Tint: tint}, {Pos: p.lens.project(f.B), Tint: tint}, {Pos: p.lens.project(f.C), Tint: tint},
		}})
	}
	if chosen {
		t, paint := mesh.Triangle(p.pick.Triangle), draw.Stroke(draw.White, 1.5)
		a, b, c := toCamera.Point(t.A), toCamera.Point(t.B), toCamera.Point(t.C)
		p.lens.line(l, a, b, paint)
		p.lens.line(l, b, c, paint)
		p.lens.line(l, c, a, paint)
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
		if fade > 0.02 && p.lens.view.Sees(n.Box) {
			p.lens.outline(l, n.Box, draw.Paint{Color: colors[min(n.Depth, len(colors)-1)].Fade(fade), Width: 1, Blend: draw.Add})
		}
	}
	if p.mode == instanceNodes {
		for _, id := range p.seenModels {
			p.lens.outline(l, p.instances.Bounds(int(id)), draw.Stroke(accent.Fade(0.6), 1))
		}
	}
}
