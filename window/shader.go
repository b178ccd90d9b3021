//go:build !headless

package window

import (
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/internal/texel"
)

// shaderSource reads a texture as draw.Software reads an image. Each vertex
// carries, in limits, the centres of the first and last texels that its shape
// may read, so neighbours in an atlas or a tile sheet never bleed in.
//
// An image larger than a texture is cut into pieces with a border of one texel.
// A shape is drawn once for each, and a piece paints only the pixels that fall
// within its border.
//
// The texture is image 1, with no image 0: that spares Ebitengine shifting the
// source position of every vertex, twice, by an origin that is always zero.
const shaderSource = `//kage:unit pixels

package main

const smooth, pieced, bias = %t, %t, %g

var Corner vec2

func at(p vec2) vec4 { return imageSrc1UnsafeAtFromSrc0Pos(p) }

func Fragment(dst vec4, src vec2, tint vec4, limits vec4) vec4 {
	if !smooth {
		src += bias
	}
	p := clamp(src, limits.xy, limits.zw)
	last := limits.zw
	if pieced {
		p -= Corner
		last -= Corner
		end := imageSrc1Size() - 1
		if p.x < 1 || p.y < 1 || p.x >= end.x || p.y >= end.y {
			return vec4(0)
		}
	}
	if !smooth {
		return at(p) * tint
	}
	a := max(floor(p-0.5)+0.5, vec2(0.5))
	b := min(a+1, last)
	weight := p - a
	upper := mix(at(a), at(vec2(b.x, a.y)), weight.x)
	lower := mix(at(vec2(a.x, b.y)), at(b), weight.x)
	return mix(upper, lower, weight.y) * tint
}
`

type shaderKind struct {
	filter draw.Filter
	pieced bool
}

// shaders compiles each kind of shader on first use.
type shaders map[shaderKind]*ebiten.Shader

func (s shaders) get(kind shaderKind) *ebiten.Shader {
	if s[kind] == nil {
		shader, err := ebiten.NewShader(fmt.Appendf(nil, shaderSource, kind.filter == draw.Smooth, kind.pieced, texel.Bias))
		if err != nil {
			panic("window: the built-in shader does not compile: " + err.Error())
		}
		s[kind] = shader
	}
	return s[kind]
}
