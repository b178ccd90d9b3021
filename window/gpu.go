//go:build !headless

package window

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// bufferQuads is how many quads are handed to Ebitengine at a time. It copies
// them twice, which is quick while they are in the core's own cache, and joins
// calls that have the same state into one draw call.
const bufferQuads = 512

// gpu paints draw lists with Ebitengine. Every shape is four vertices; a
// triangle repeats its last.
type gpu struct {
	textures *textures
	shaders  shaders

	dst      *ebiten.Image // the target, cut to the clip
	state    state
	vertices [4 * bufferQuads]ebiten.Vertex
	filled   int
	indices  []uint32
	options  ebiten.DrawTrianglesShaderOptions

	fresh bool // the next flush starts a draw call
	calls int
}

// state is what the shapes of one draw call share.
type state struct {
	surface *surface
	filter  draw.Filter
	mode    mode
}

// mode is a blend of the GPU's. Adding needs none of its own: a premultiplied
// colour with no alpha adds to what it is drawn over.
type mode uint8

const (
	over mode = iota
	multiply
	replace
)

func modeOf(blend draw.Blend) mode {
	if blend == draw.Multiply {
		return multiply
	}
	return over
}

func (m mode) blend() ebiten.Blend {
	switch m {
	case multiply:
		return ebiten.Blend{
			BlendFactorSourceRGB:        ebiten.BlendFactorDestinationColor,
			BlendFactorDestinationRGB:   ebiten.BlendFactorOneMinusSourceAlpha,
			BlendFactorSourceAlpha:      ebiten.BlendFactorZero,
			BlendFactorDestinationAlpha: ebiten.BlendFactorOne,
		}
	case replace:
		return ebiten.BlendCopy
	}
	return ebiten.BlendSourceOver
}

func newGPU() *gpu {
	g := &gpu{textures: newTextures(), shaders: shaders{}}
	for i := uint32(0); i < 4*bufferQuads; i += 4 {
		g.indices = append(g.indices, i, i+1, i+2, i, i+2, i+3)
	}
	return g
}

// render paints the list on screen, and returns how many draw calls that takes.
func (g *gpu) render(screen *ebiten.Image, l *draw.List) int {
	g.calls, g.dst, g.state = 0, nil, state{surface: g.textures.pages[0]}
	var target *ebiten.Image
	for b := range l.Batches() {
		whole := screen
		if b.Target != nil {
			whole = g.textures.use(b.Target).surface.texture
		}
		if whole == nil || !b.Clip.Overlaps(whole.Bounds()) {
			continue
		}
		if clip := b.Clip.Intersect(whole.Bounds()); whole != target || clip != g.dst.Bounds() {
			g.cut()
			target, g.dst = whole, whole.RecyclableSubImage(clip)
		}
		if b.Clear {
			g.clear(b.Color)
		}
		g.quads(&b)
		for i := range b.Triangles {
			g.triangle(&b, &b.Triangles[i])
		}
	}
	g.cut()
	g.textures.endFrame()
	return g.calls
}

// cut ends the drawing on g.dst.
func (g *gpu) cut() {
	g.flush()
	if g.dst != nil {
		g.dst.Recycle()
	}
	g.dst, g.fresh = nil, true
}

func (g *gpu) flush() {
	if g.filled == 0 {
		return
	}
	s := g.state.surface
	shader := g.shaders.get(shaderKind{g.state.filter, s.pieces != nil})
	g.options.Blend = g.state.mode.blend()
	if s.pieces == nil {
		g.submit(shader, s.texture, nil)
	}
	for _, p := range s.pieces {
		g.submit(shader, p.texture, p.uniforms)
		g.fresh = true
	}
	g.filled = 0
}

func (g *gpu) submit(shader *ebiten.Shader, texture *ebiten.Image, uniforms map[string]any) {
	g.options.Images[0], g.options.Uniforms = texture, uniforms
	g.dst.DrawTrianglesShader32(g.vertices[:4*g.filled], g.indices[:6*g.filled], shader, &g.options)
	if g.fresh {
		g.calls, g.fresh = g.calls+1, false
	}
}

// next returns the vertices of one more shape with the given state.
func (g *gpu) next(s state) *[4]ebiten.Vertex {
	if s != g.state || g.filled == bufferQuads || s.surface.pieces != nil {
		g.change(s)
	}
	g.filled++
	return (*[4]ebiten.Vertex)(g.vertices[4*g.filled-4:])
}

// change starts a new buffer. Each shape of an image in pieces gets its own, or
// one piece of a shape could cover another piece of a later one.
func (g *gpu) change(s state) {
	g.flush()
	if s != g.state {
		g.state, g.fresh = s, true
	}
}

// plain returns a state for an untextured shape that is as near as can be to the
// one in force, and the white texel that it reads.
func (g *gpu) plain(m mode) (state, source) {
	s := state{g.state.surface, g.state.filter, m}
	if s.surface.packer == nil {
		s.surface = g.textures.pages[0]
	}
	white := geom.Rect{Min: geom.Vec2{X: 0.5, Y: 0.5}, Max: geom.Vec2{X: 0.5, Y: 0.5}}
	return s, source{area: white, limits: white}
}

// tint is a premultiplied colour, from 0 to 1.
type tint struct{ r, g, b, a float32 }

func tintOf(c draw.Color, blend draw.Blend) tint {
	r, g, b, a := c.Channels()
	k := float32(a) * (1.0 / (255 * 255))
	if blend == draw.Add {
		a = 0
	}
	return tint{float32(r) * k, float32(g) * k, float32(b) * k, float32(a) * (1.0 / 255)}
}

func setVertex(v *ebiten.Vertex, pos geom.Vec2, srcX, srcY float32, t tint, limits *geom.Rect) {
	v.DstX, v.DstY, v.SrcX, v.SrcY = pos.X, pos.Y, srcX, srcY
	v.ColorR, v.ColorG, v.ColorB, v.ColorA = t.r, t.g, t.b, t.a
	v.Custom0, v.Custom1, v.Custom2, v.Custom3 = limits.Min.X, limits.Min.Y, limits.Max.X, limits.Max.Y
}

func finite(a, b, c geom.Vec2) bool {
	sum := a.X + a.Y + b.X + b.Y + c.X + c.Y
	return sum-sum == 0
}

func (g *gpu) clear(c draw.Color) {
	s, src := g.plain(replace)
	area := g.dst.Bounds()
	from, to := vecOf(area.Min), vecOf(area.Max)
	out := g.next(s)
	for i, pos := range [...]geom.Vec2{from, {X: to.X, Y: from.Y}, to, {X: from.X, Y: to.Y}} {
		setVertex(&out[i], pos, src.area.Min.X, src.area.Min.Y, tintOf(c, draw.Alpha), &src.limits)
	}
}

func (g *gpu) quads(b *draw.Batch) {
	var (
		img   *draw.Image
		r     *resident
		white source
	)
	t := b.Transform
	for i := range b.Quads {
		q := &b.Quads[i]
		s, src := state{nil, q.Filter, modeOf(q.Blend)}, &white
		if q.Image == nil {
			s, white = g.plain(s.mode)
		} else {
			if q.Image != img {
				img, r = q.Image, g.textures.use(q.Image)
			}
			if q.Src != r.src {
				r.locate(q.Src)
			}
			if s.surface, src = r.surface, &r.source; src.empty || img == b.Target {
				continue
			}
		}
		if !finite(q.Pos, q.Right, q.Down) {
			continue
		}
		// Corners are found before the transform, so that neighbouring tiles get the same bits.
		out, color, right := g.next(s), tintOf(q.Tint, q.Blend), q.Pos.Add(q.Right)
		setVertex(&out[0], t.Apply(q.Pos), src.area.Min.X, src.area.Min.Y, color, &src.limits)
		setVertex(&out[1], t.Apply(right), src.area.Max.X, src.area.Min.Y, color, &src.limits)
		setVertex(&out[2], t.Apply(right.Add(q.Down)), src.area.Max.X, src.area.Max.Y, color, &src.limits)
		setVertex(&out[3], t.Apply(q.Pos.Add(q.Down)), src.area.Min.X, src.area.Max.Y, color, &src.limits)
	}
}

func (g *gpu) triangle(b *draw.Batch, tri *draw.Triangle) {
	s, src := g.plain(modeOf(tri.Blend))
	if tri.Image != nil {
		r := g.textures.use(tri.Image)
		r.locate(geom.Rect{})
		if s.surface, s.filter, src = r.surface, tri.Filter, r.source; src.empty || tri.Image == b.Target {
			return
		}
	}
	if !finite(tri.Corners[0].Pos, tri.Corners[1].Pos, tri.Corners[2].Pos) {
		return
	}
	out := g.next(s)
	for i, c := range &tri.Corners {
		at := c.Src.Add(src.area.Min)
		setVertex(&out[i], b.Transform.Apply(c.Pos), at.X, at.Y, tintOf(c.Tint, tri.Blend), &src.limits)
	}
	out[3] = out[2]
}
