package draw

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw/internal/kage"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/texel"
)

// Shader is a fragment shader in Kage, Ebitengine's language, which both renderers run. It
// never changes, and any goroutine may use it.
type Shader struct {
	name     string
	compiled *kage.Shader
	size     int // of all its uniforms
}

// Uniform describes a variable of a [Shader] that a [Material] sets: its Name and Type,
// and the Offset and Size of its numbers in [Material.Uniforms].
type Uniform = kage.Uniform

// NewShader compiles a shader. Its error is an [*asset.Error], with the name and a line.
func NewShader(name, source string) (*Shader, error) {
	compiled, err := kage.Compile(source)
	if fault, ok := errors.AsType[*kage.Error](err); ok {
		return nil, asset.Errorf(name, fault.Line, "%s", fault.Message)
	} else if err != nil {
		return nil, &asset.Error{File: name, Err: err}
	}
	s := &Shader{name: name, compiled: compiled}
	for _, u := range compiled.Uniforms() {
		s.size += u.Size
	}
	return s, nil
}

// Name returns the name that the shader was given.
func (s *Shader) Name() string { return s.name }

// Uniforms returns the shader's uniforms, to be read only.
func (s *Shader) Uniforms() []Uniform { return s.compiled.Uniforms() }

// Sampling is how a shader's images are read: Blank if there is no image 0, Smooth for that
// image, and SmoothExtras for the others.
type Sampling = kage.Variant

// GPUSource returns the Kage that package window gives to Ebitengine. It reads image 0 from
// an atlas, or with pieced from one of the pieces of a large image.
func (s *Shader) GPUSource(how Sampling, pieced bool) string {
	return s.compiled.GPUSource(how, pieced)
}

// Material is a shader with what it needs, for [List.Material]. A list refers to its
// materials, so it shows them as they are when it is rendered.
type Material struct {
	// Images are what imageSrc1At to imageSrc3At read, and Filter is how. One that is nil,
	// or that is the target being drawn on, is transparent. A side is at most
	// [MaxTargetSide].
	Images [3]*Image
	Filter Filter
	// Margin makes each quad larger on every side, by so many pixels of its image, so that
	// the shader can draw round it.
	Margin float32

	shader   *Shader
	uniforms []float32
}

// Values are four numbers for a shader's fourth argument. They may differ for each quad of
// one draw call.
type Values struct{ X, Y, Z, W float32 }

// NewMaterial returns a material whose uniforms are all zero.
func NewMaterial(s *Shader) *Material {
	m := new(Material)
	m.Reset(s)
	return m
}

// Reset makes m as [NewMaterial] would, and keeps its memory.
func (m *Material) Reset(s *Shader) {
	uniforms := slices.Grow(m.uniforms[:0], s.size)[:s.size]
	clear(uniforms)
	*m = Material{shader: s, uniforms: uniforms}
}

// Shader returns the material's shader.
func (m *Material) Shader() *Shader { return m.shader }

// Uniforms returns the numbers of all the uniforms, end to end.
func (m *Material) Uniforms() []float32 { return m.uniforms }

// Set sets a uniform. A matrix is given column by column, and a bool as 0 or 1. Numbers that
// are left out at the end are zero. A vec3 may be given four, as a colour has.
func (m *Material) Set(name string, numbers ...float32) error {
	uniforms := m.shader.Uniforms()
	for _, u := range uniforms {
		if u.Name != name {
			continue
		}
		if len(numbers) > u.Size && (u.Type != "vec3" || len(numbers) > 4) {
			return fmt.Errorf("the uniform %s of %s is of type %s, which cannot hold %d numbers", name, m.shader.name, u.Type, len(numbers))
		}
		own := m.uniforms[u.Offset:][:u.Size]
		clear(own[copy(own, numbers):])
		return nil
	}
	var names []string
	for _, u := range uniforms {
		names = append(names, u.Name)
	}
	return fmt.Errorf("%s has no uniform %q%s", m.shader.name, name, suggest.Hint(name, names))
}

// Place says how a renderer draws a quad with the material. It returns the quad with its
// margin and a Src that is not zero, and the texels that the shader may read. A quad with no
// image counts as a white one, of the size of its Src or else of its edges.
func (m *Material) Place(q Quad) (Quad, image.Rectangle) {
	var area image.Rectangle
	if q.Image == nil {
		size := q.Src.Size()
		if q.Src == (geom.Rect{}) {
			size = geom.XY(geom.Sqrt(q.Right.Dot(q.Right)), geom.Sqrt(q.Down.Dot(q.Down)))
		}
		q.Src = geom.Rect{Max: geom.XY(min(geom.Abs(size.X), MaxTargetSide), min(geom.Abs(size.Y), MaxTargetSide))}
		area = texel.Within(q.Src, image.Pt(MaxTargetSide, MaxTargetSide))
	} else {
		if q.Src == (geom.Rect{}) {
			q.Src = q.Image.Bounds()
		}
		area = texel.Within(q.Src, q.Image.pixels.Rect.Max)
	}
	if m.Margin > 0 {
		size := q.Src.Size()
		share := geom.XY(m.Margin/geom.Abs(size.X), m.Margin/geom.Abs(size.Y))
		right, down := q.Right.Scale(share.X), q.Down.Scale(share.Y)
		q.Pos = q.Pos.Sub(right).Sub(down)
		q.Right = q.Right.Add(right.Scale(2))
		q.Down = q.Down.Add(down.Scale(2))
		q.Src = geom.Rect{Min: q.Src.Min.Sub(size.Mul(share)), Max: q.Src.Max.Add(size.Mul(share))}
	}
	return q, area
}

// Material has a shader colour the quads and triangles that follow, in place of any other.
// With nil they are plain again. What the shader returns is premultiplied, and is blended
// as each shape says.
func (l *List) Material(m *Material) { l.change().material = m }

// Values sets the fourth argument of the shader, for what follows. That costs no draw call.
func (l *List) Values(v Values) { l.change().values = v }

// ShadedQuads is [List.Quads] with values to fill in for each, in place of those in force.
func (l *List) ShadedQuads(n int) ([]Quad, []Values) {
	from := len(l.quads)
	first := len(l.values)
	l.quads = slices.Grow(l.quads, n)[:from+n]
	l.values = slices.Grow(l.values, n)[:first+n]
	// If the slice grows later, the run keeps the old one, which has its values.
	values := l.values[first : first+n : first+n]
	l.runs = append(l.runs, run{state: *l.state(), kind: shadedRun, from: from, to: from + n, quadValues: values})
	return l.quads[from : from+n : from+n], values
}

// BorrowShaded is [List.Borrow] with values for each quad, in place of those in force. It
// panics if there are too few.
func (l *List) BorrowShaded(quads []Quad, values []Values) {
	l.Borrow(quads)
	l.runs[len(l.runs)-1].quadValues = values[:len(quads)]
}

// ValuesOf returns the values of quad or triangle i.
func (b *Batch) ValuesOf(i int) Values {
	if b.QuadValues != nil {
		return b.QuadValues[i]
	}
	return b.Values
}
