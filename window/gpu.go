//go:build !headless

package window

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
)

// bufferShapes is how many shapes are handed to Ebitengine at a time. It copies
// them twice, which is quick while they are in the core's own cache, and joins
// calls that have the same state into one draw call.
const bufferShapes = 1024

// gpu paints draw lists with Ebitengine. Every shape is four vertices; a
// triangle repeats its last.
type gpu struct {
	textures *textures
	shaders  shaders
	vector   bool // whether the kernel may run

	dst          *ebiten.Image // the target, cut to the clip
	clipped      bool          // dst is only a part of the target
	state        state
	shapes       [bufferShapes][4]vertex
	filled, room int
	indices      []uint32
	options      ebiten.DrawTrianglesShaderOptions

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
	g := &gpu{textures: newTextures(), shaders: shaders{}, vector: cpu.AVX2()}
	for i := uint32(0); i < 4*bufferShapes; i += 4 {
		g.indices = append(g.indices, i, i+1, i+2, i, i+2, i+3)
	}
	return g
}

// render paints the list on screen, and returns how many draw calls that takes.
func (g *gpu) render(screen *ebiten.Image, l *draw.List) int {
	g.calls = 0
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
			g.change(state{surface: g.textures.pages[0]}) // the old one may read the new target
			if target, g.dst = whole, whole; clip != whole.Bounds() {
				g.dst, g.clipped = whole.RecyclableSubImage(clip), true
			}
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
	if g.clipped {
		g.dst.Recycle()
	}
	g.dst, g.clipped, g.fresh = nil, false, true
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
	g.options.Images[1], g.options.Uniforms = texture, uniforms
	g.dst.DrawTrianglesShader32(verticesOf(g.shapes[:g.filled]), g.indices[:6*g.filled], shader, &g.options)
	if g.fresh {
		g.calls, g.fresh = g.calls+1, false
	}
}

// next returns the vertices of one more shape with the given state.
func (g *gpu) next(s state) *[4]vertex {
	if s != g.state || g.filled >= g.room {
		g.change(s)
	}
	g.filled++
	return &g.shapes[g.filled-1]
}

// change starts a new buffer. Each shape of an image in pieces gets its own, or
// one piece of a shape could cover another piece of a later one.
func (g *gpu) change(s state) {
	g.flush()
	g.fresh = g.fresh || s != g.state
	if g.state, g.room = s, bufferShapes; s.surface.pieces != nil {
		g.room = 1
	}
}

// plain returns the surface for an untextured shape: the page in force, if any.
func (g *gpu) plain() *surface {
	if g.state.surface.packer == nil {
		return g.textures.pages[0]
	}
	return g.state.surface
}

func tintOf(c draw.Color, blend draw.Blend) [4]float32 {
	r, g, b, a := c.Channels()
	k := float32(a) * (1.0 / (255 * 255))
	if blend == draw.Add {
		a = 0
	}
	return [4]float32{float32(r) * k, float32(g) * k, float32(b) * k, float32(a) * (1.0 / 255)}
}

func finite(a, b, c geom.Vec2) bool {
	sum := a.X + a.Y + (b.X + b.Y) + (c.X + c.Y)
	return sum-sum == 0
}

func (g *gpu) clear(c draw.Color) {
	from, to := vecOf(g.dst.Bounds().Min), vecOf(g.dst.Bounds().Max)
	out := g.next(state{g.plain(), g.state.filter, replace})
	for i, pos := range [...]geom.Vec2{from, {X: to.X, Y: from.Y}, to, {X: from.X, Y: to.Y}} {
		out[i] = vertex{pos: pos, tint: tintOf(c, draw.Alpha), limits: white().limits}
	}
}

func (g *gpu) triangle(b *draw.Batch, tri *draw.Triangle) {
	s, src := state{g.plain(), g.state.filter, modeOf(tri.Blend)}, white()
	if tri.Image != nil {
		r := g.textures.use(tri.Image)
		if s.surface, s.filter, src = r.surface, tri.Filter, r.locate(geom.Rect{}); src.empty || tri.Image == b.Target {
			return
		}
	}
	if !finite(tri.Corners[0].Pos, tri.Corners[1].Pos, tri.Corners[2].Pos) {
		return
	}
	out := g.next(s)
	for i, c := range &tri.Corners {
		out[i] = vertex{b.Transform.Point(c.Pos), c.Src.Add(src.area.Min), tintOf(c.Tint, tri.Blend), src.limits}
	}
	out[3] = out[2]
}
