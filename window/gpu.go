//go:build !headless

package window

import (
	"weak"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
)

// bufferShapes is how many shapes are handed to Ebitengine at a time. It copies
// them twice, which is quick while they are in the core's own cache, and joins
// calls that have the same state into one draw call.
const bufferShapes = 1024

// gpu paints draw lists with Ebitengine. It buffers shapes until the buffer is full
// or their state changes. Every shape is four vertices; a triangle repeats its last.
type gpu struct {
	textures  *textures
	shaders   shaders
	materials materials
	useAVX2   bool // whether the kernel may run

	dst              *ebiten.Image // the target, cut to the clip
	target           *draw.Image   // nil for the screen
	targetSize       geom.Vec2
	clipped          bool // dst is only a part of the target
	state            drawState
	shapes           [bufferShapes][4]vertex
	filled, capacity int
	indices          []uint32
	options          ebiten.DrawTrianglesShaderOptions

	newCall bool // the next flush starts a draw call
	calls   int
}

// drawState is what the shapes of one draw call share.
type drawState struct {
	surface *surface
	filter  draw.Filter
	mode    blendMode

	material *draw.Material
	blank    bool // the material's shapes have no image
}

// blendMode is a blend of the GPU's. Only a material needs add: a plain shape gets a
// tint with no alpha, and such a premultiplied colour adds to what it is drawn over.
type blendMode uint8

const (
	over blendMode = iota
	multiply
	replace
	add
)

func blendModeOf(blend draw.Blend) blendMode {
	if blend == draw.Multiply {
		return multiply
	}
	return over
}

func (m blendMode) blend() ebiten.Blend {
	switch m {
	case multiply:
		return ebiten.Blend{
			BlendFactorSourceRGB:        ebiten.BlendFactorDestinationColor,
			BlendFactorDestinationRGB:   ebiten.BlendFactorOneMinusSourceAlpha,
			BlendFactorSourceAlpha:      ebiten.BlendFactorZero,
			BlendFactorDestinationAlpha: ebiten.BlendFactorOne,
		}
	case add:
		return ebiten.Blend{
			BlendFactorSourceRGB:        ebiten.BlendFactorOne,
			BlendFactorDestinationRGB:   ebiten.BlendFactorOne,
			BlendFactorSourceAlpha:      ebiten.BlendFactorZero,
			BlendFactorDestinationAlpha: ebiten.BlendFactorOne,
		}
	case replace:
		return ebiten.BlendCopy
	}
	return ebiten.BlendSourceOver
}

func newGPU() *gpu {
	g := &gpu{textures: newTextures(), shaders: shaders{}, useAVX2: cpu.AVX2()}
	g.materials.shaders = map[weak.Pointer[draw.Shader]]*gpuShader{}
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
		// Ebitengine clips by drawing on a sub-image.
		if clip := b.Clip.Intersect(whole.Bounds()); whole != target || clip != g.dst.Bounds() {
			g.endTarget()
			g.setState(drawState{surface: g.textures.pages[0]}) // the old state may read the new target
			target = whole
			g.target = b.Target
			g.targetSize = vecOf(whole.Bounds().Size())
			g.dst = whole
			if clip != whole.Bounds() {
				g.dst = whole.RecyclableSubImage(clip)
				g.clipped = true
			}
		}
		if b.Clear {
			g.clear(b.Color)
		}
		if b.Material != nil {
			g.shadedBatch(&b)
			continue
		}
		g.quads(&b)
		for i := range b.Triangles {
			g.triangle(&b, &b.Triangles[i])
		}
	}
	g.endTarget()
	g.state.material = nil // which would keep its shader and images alive
	g.target = nil
	g.textures.endFrame()
	g.materials.endFrame()
	return g.calls
}

// endTarget ends the drawing on g.dst.
func (g *gpu) endTarget() {
	g.flush()
	if g.clipped {
		g.dst.Recycle()
	}
	g.dst = nil
	g.clipped = false
	g.newCall = true
}

// flush hands the buffered shapes to Ebitengine.
func (g *gpu) flush() {
	if g.filled == 0 {
		return
	}
	g.options.Blend = g.state.mode.blend()
	if g.state.material == nil {
		g.flushPlain()
	} else {
		g.flushShaded()
	}
	g.filled = 0
}

func (g *gpu) flushPlain() {
	s := g.state.surface
	shader := g.shaders.get(shaderKind{g.state.filter, s.pieces != nil})
	if s.pieces == nil {
		g.submit(shader, s.texture, nil)
	}
	for _, p := range s.pieces {
		g.submit(shader, p.texture, p.uniforms)
		g.newCall = true
	}
}

func (g *gpu) submit(shader *ebiten.Shader, texture *ebiten.Image, uniforms map[string]any) {
	g.options.Images[1] = texture
	g.options.Uniforms = uniforms
	g.dst.DrawTrianglesShader32(verticesOf(g.shapes[:g.filled]), g.indices[:6*g.filled], shader, &g.options)
	if g.newCall {
		g.calls++
		g.newCall = false
	}
}

// next returns the vertices of one more shape with the given state.
func (g *gpu) next(s drawState) *[4]vertex {
	if s != g.state || g.filled >= g.capacity {
		g.setState(s)
	}
	g.filled++
	return &g.shapes[g.filled-1]
}

// setState starts a new buffer. Each shape of an image in pieces gets its own, or
// one piece of a shape could cover another piece of a later one.
func (g *gpu) setState(s drawState) {
	g.flush()
	g.newCall = g.newCall || s != g.state
	g.state = s
	g.capacity = bufferShapes
	if s.surface.pieces != nil {
		g.capacity = 1
	}
}

// solidSurface returns the surface for an untextured shape: the page in force, if any.
func (g *gpu) solidSurface() *surface {
	if g.state.surface.packer == nil {
		return g.textures.pages[0]
	}
	return g.state.surface
}

// tintOf returns a vertex colour: premultiplied, from 0 to 1.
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
	out := g.next(drawState{surface: g.solidSurface(), filter: g.state.filter, mode: replace})
	for i, pos := range [...]geom.Vec2{from, {X: to.X, Y: from.Y}, to, {X: from.X, Y: to.Y}} {
		out[i] = vertex{pos: pos, tint: tintOf(c, draw.Alpha), limits: white().limits}
	}
}

func (g *gpu) triangle(b *draw.Batch, tri *draw.Triangle) {
	if tri.Filter == draw.Mipmap {
		reduced := tri.Reduced(b.Transform)
		tri = &reduced
	}
	s := drawState{surface: g.solidSurface(), filter: g.state.filter, mode: blendModeOf(tri.Blend)}
	src := white()
	if tri.Image != nil {
		r := g.textures.use(tri.Image)
		s.surface = r.surface
		s.filter = tri.Filter
		src = r.locate(geom.Rect{})
		if src.empty || tri.Image == b.Target {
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
