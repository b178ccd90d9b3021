//go:build !headless

package window

import (
	"fmt"
	"image"
	"weak"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// materials keeps on the GPU the shaders of games, for as long as anything refers to them.
type materials struct {
	shaders map[weak.Pointer[draw.Shader]]*gpuShader
	// refused says why Ebitengine has refused a shader, until it is taken. Nothing is drawn
	// with that shader.
	refused error
}

type gpuShader struct {
	variants map[shaderVariant]*ebiten.Shader

	// uniforms is what Ebitengine is given. It holds the slices below, so a draw call only
	// has to fill those in.
	uniforms     map[string]any
	floats       []float32
	ints         []int32
	target, clip [2]float32
	piece        [4]float32
	areas        [16]float32
}

type shaderVariant struct {
	draw.Sampling
	pieced bool
}

func (ms *materials) use(s *draw.Shader) *gpuShader {
	key := weak.Make(s)
	if known := ms.shaders[key]; known != nil {
		return known
	}
	size := len(draw.NewMaterial(s).Uniforms())
	g := &gpuShader{variants: map[shaderVariant]*ebiten.Shader{}, floats: make([]float32, size), ints: make([]int32, size)}
	g.uniforms = map[string]any{"ShoalTargetSize": g.target[:], "ShoalClip": g.clip[:], "ShoalPiece": g.piece[:], "ShoalAreas": g.areas[:]}
	for _, u := range s.Uniforms() {
		g.uniforms[u.Name] = g.floats[u.Offset:][:u.Size]
		if u.Whole {
			g.uniforms[u.Name] = g.ints[u.Offset:][:u.Size]
		}
	}
	ms.shaders[key] = g
	return g
}

// variant compiles a form of a shader on first use. It returns nil if that fails.
func (ms *materials) variant(g *gpuShader, s *draw.Shader, v shaderVariant) *ebiten.Shader {
	shader, known := g.variants[v]
	if known {
		return shader
	}
	shader, err := ebiten.NewShader([]byte(s.GPUSource(v.Sampling, v.pieced)))
	if err != nil {
		ms.refused = fmt.Errorf("%s:%w", s.Name(), err)
	}
	g.variants[v] = shader
	return shader
}

// endFrame frees the shaders that nothing refers to.
func (ms *materials) endFrame() {
	for key, g := range ms.shaders {
		if key.Value() != nil {
			continue
		}
		delete(ms.shaders, key)
		for _, shader := range g.variants {
			if shader != nil {
				shader.Deallocate()
			}
		}
	}
}

// shadedBatch draws a batch that has a material.
func (g *gpu) shadedBatch(b *draw.Batch) {
	for i := 0; i < len(b.Quads); i++ {
		// The kernel takes as many as it can in a row, as for plain quads.
		if s := g.state; g.useAVX2 && s.material == b.Material && !s.blank && s.material.Margin <= 0 {
			n := fillShadedQuads(g.shapes[g.filled:g.capacity], b, i, &g.textures.cache, s)
			g.filled += n
			i += n
			if i == len(b.Quads) {
				return
			}
		}
		g.shadedQuad(b, i)
	}
	for i := range b.Triangles {
		g.shadedTriangle(b, &b.Triangles[i])
	}
}

// shadedState returns the state for a shape with a material, and where its texels are. It
// reports false if there is nothing to draw.
func (g *gpu) shadedState(b *draw.Batch, img *draw.Image, filter draw.Filter, blend draw.Blend) (s drawState, at image.Point, ok bool) {
	s = drawState{surface: g.textures.pages[0], mode: blendModeOf(blend), material: b.Material, blank: img == nil}
	if blend == draw.Add {
		s.mode = add
	}
	if img == nil {
		return s, at, true
	}
	r := g.textures.use(img)
	s.surface = r.surface
	s.filter = filter
	return s, r.at, img != b.Target && r.size.X > 0 && r.size.Y > 0
}

func (g *gpu) shadedQuad(b *draw.Batch, i int) {
	q, area := b.Material.Place(b.Quads[i])
	s, at, ok := g.shadedState(b, q.Image, q.Filter, q.Blend)
	if !ok || area.Empty() || !finite(q.Pos, q.Right, q.Down) {
		return
	}
	q.Blend = draw.Alpha // the shader is told the tint's own alpha
	out := g.next(s)
	setQuad(out, &q, b.Transform, &source{area: q.Src.Move(vecOf(at)), limits: limitsOf(area.Add(at))})
	packForShader(out, b.ValuesOf(i))
}

func (g *gpu) shadedTriangle(b *draw.Batch, tri *draw.Triangle) {
	s, at, ok := g.shadedState(b, tri.Image, tri.Filter, tri.Blend)
	if !ok || !finite(tri.Corners[0].Pos, tri.Corners[1].Pos, tri.Corners[2].Pos) {
		return
	}
	area := image.Rect(0, 0, 1, 1)
	if tri.Image != nil {
		area.Max = sizeOf(tri.Image)
	}
	out := g.next(s)
	for i, c := range &tri.Corners {
		out[i] = vertex{b.Transform.Point(c.Pos), c.Src.Add(vecOf(at)), tintOf(c.Tint, draw.Alpha), limitsOf(area.Add(at))}
	}
	out[3] = out[2]
	packForShader(out, b.Values)
}

// packForShader makes room in a shape's vertices for its values, as the shader's rewritten
// source expects: the limits are doubled, and added to the tint.
func packForShader(shape *[4]vertex, values draw.Values) {
	for i := range shape {
		v := &shape[i]
		for j, limit := range v.limits {
			v.tint[j] += limit + limit
		}
		v.limits = [4]float32{values.X, values.Y, values.Z, values.W}
	}
}

// flushShaded is flush for shapes with a material.
func (g *gpu) flushShaded() {
	m := g.state.material
	surface := g.state.surface
	own := g.materials.use(m.Shader())
	sampling := draw.Sampling{Blank: g.state.blank, Smooth: g.state.filter != draw.Nearest, SmoothExtras: m.Filter != draw.Nearest}
	shader := g.materials.variant(own, m.Shader(), shaderVariant{sampling, surface.pieces != nil})
	if shader == nil {
		return
	}

	for i, x := range m.Uniforms() {
		own.floats[i] = x
		own.ints[i] = geom.Int32(x)
	}
	own.target = [2]float32{g.targetSize.X, g.targetSize.Y}
	own.clip = [2]float32{float32(g.dst.Bounds().Min.X), float32(g.dst.Bounds().Min.Y)}
	g.bindExtras(m, own)

	if surface.pieces == nil {
		g.submit(shader, surface.texture, own.uniforms)
	}
	for _, p := range surface.pieces {
		own.piece = areaOf(p.area)
		g.submit(shader, p.texture, own.uniforms)
		g.newCall = true
	}
	clear(g.options.Images[:])
}

// bindExtras binds a material's own images, each one slot on from its number.
func (g *gpu) bindExtras(m *draw.Material, own *gpuShader) {
	// Finding room for one image may give its page a new texture, so all get room first.
	var copies [len(m.Images)]*gpuImage
	for i, img := range m.Images {
		if img != nil && img != g.target {
			copies[i] = g.textures.use(img)
		}
	}
	clear(own.areas[:])
	for i, r := range copies {
		if r == nil {
			continue
		}
		texture := r.surface.texture
		area := image.Rectangle{Min: r.at, Max: r.at.Add(r.size)}
		if r.surface.pieces != nil {
			first := r.surface.pieces[0]
			texture = first.texture
			area = area.Intersect(first.area).Sub(first.area.Min)
		}
		g.options.Images[(i+2)%len(g.options.Images)] = texture
		*(*[4]float32)(own.areas[4*(i+1):]) = areaOf(area)
	}
}

func areaOf(r image.Rectangle) [4]float32 {
	return [4]float32{float32(r.Min.X), float32(r.Min.Y), float32(r.Dx()), float32(r.Dy())}
}
