package kage

import (
	"slices"

	"github.com/shoal/shoal/internal/cpu"
)

// Lanes is how many pixels a [Machine] shades at a time: enough to hide the cost of
// choosing each operation, and few enough that the registers stay in the first-level cache.
const Lanes = 128

type register [Lanes]uint32

// Shape is what a shader is told about the quad or triangle that it shades.
type Shape struct {
	// Anchor is a point of the target. Src and Tint have their values there, and then how
	// they change for a pixel in x and in y.
	Anchor [2]float32
	Src    [3][2]float32
	Tint   [3][4]float32
	Values [4]float32
	// Facing is above zero if the corners go round clockwise.
	Facing float32
	// Target is the width and height of the target.
	Target [2]float32
	Images [4]Image
}

// Image is the part of a picture that a shader may read.
type Image struct {
	Pix   []byte
	Width int        // of the whole picture
	Area  [4]float32 // x, y, width and height
}

// appendTo lays a shape out as the uniforms of the library, in the order that it has them.
func (s *Shape) appendTo(out []float32) []float32 {
	out = append(out, s.Anchor[:]...)
	for i := range s.Src {
		out = append(out, s.Src[i][:]...)
	}
	for i := range s.Tint {
		out = append(out, s.Tint[i][:]...)
	}
	out = append(out, s.Values[:]...)
	out = append(out, s.Facing)
	for i := range s.Images {
		out = append(out, float32(s.Images[i].Width))
	}
	out = append(out, s.Target[:]...)
	for i := range s.Images {
		out = append(out, s.Images[i].Area[:]...)
	}
	return out
}

// Machine runs programs. Its zero value is ready, and one goroutine may use it at a time.
// It allocates nothing once it has grown.
type Machine struct {
	program   *Program
	images    [4][]byte
	uniforms  []float32
	scalars   []uint32
	registers []register
	queued    int // pixels
	useAVX2   bool
}

// Begin makes the machine ready for the pixels of a shape. The uniforms are the shader's
// own, laid out as [Shader.Uniforms] says.
func (m *Machine) Begin(p *Program, uniforms []float32, shape *Shape) {
	isNew := p != m.program
	if isNew {
		m.program = p
		m.useAVX2 = cpu.AVX2()
		m.scalars = slices.Grow(m.scalars[:0], len(p.perShape))[:len(p.perShape)]
		m.registers = slices.Grow(m.registers[:0], p.registers)[:p.registers]
	}
	m.uniforms = append(shape.appendTo(m.uniforms[:0]), uniforms...)
	for i := range shape.Images {
		m.images[i] = shape.Images[i].Pix
	}

	scalars := m.scalars
	for i, s := range p.perShape {
		switch s.op {
		case opConstant:
			scalars[i] = s.word
		case opUniform:
			scalars[i] = word(m.uniforms[s.word])
		case opTexel:
			gather(scalars[i:i+1], scalars[s.args[0]:], m.images[s.word])
		default:
			s.op.apply(scalars[i:i+1], scalars[s.args[0]:], scalars[s.args[1]:], scalars[s.args[2]:])
		}
	}

	// Most scalars are the same as for the last shape.
	for _, b := range p.broadcasts {
		r := &m.registers[b.register]
		if value := scalars[b.scalar]; isNew || r[0] != value {
			for i := range r {
				r[i] = value
			}
		}
	}
}

// End lets go of the shape's images.
func (m *Machine) End() { clear(m.images[:]) }

// Queue adds up to n pixels of row y, from x on, and returns how many there was room for.
func (m *Machine) Queue(x, y, n int) int {
	n = min(n, Lanes-m.queued)
	xs := m.registers[registerX][m.queued:][:n]
	ys := m.registers[registerY][m.queued:][:n]
	row := word(float32(y) + 0.5)
	for i := range xs {
		xs[i] = word(float32(2*(x+i)+1) / 2)
		ys[i] = row
	}
	m.queued += n
	return n
}

// Run shades the queued pixels, and returns their colours, with red in the low byte.
// The slice is good until the next call on the machine.
func (m *Machine) Run() []uint32 {
	n := m.queued
	if n == 0 {
		return nil
	}
	m.queued = 0
	r := m.registers
	for code := m.program.perPixel; len(code) > 0; code = code[1:] {
		// The kernel takes as many as it can in a row.
		if m.useAVX2 {
			code = code[runAVX2(code, &r[0], &m.images, n):]
			if len(code) == 0 {
				break
			}
		}
		in := &code[0]
		out := r[in.out][:n]
		if in.op == opTexel {
			gather(out, r[in.args[0]][:], m.images[in.image])
		} else {
			in.op.apply(out, r[in.args[0]][:], r[in.args[1]][:], r[in.args[2]][:])
		}
	}
	return r[m.program.result][:n]
}
