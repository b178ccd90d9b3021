package ui

import (
	"image"
	"image/color"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

const (
	maxMaskSide = 1 << 14
	maxMasks    = 256
)

type shape uint8

const (
	disc shape = iota // or a ring, if the mask has a width
	blur
	checkMark
	cross
	chevronDown
	chevronRight
)

// mask describes a white image with a soft-edged shape. Its side, in pixels, is
// that of one corner for a disc or a blur, and that of the whole for an icon.
type mask struct {
	shape       shape
	side, width int
}

func (p *painter) mask(m mask) *draw.Image {
	if img := p.masks[m]; img != nil {
		return img
	}
	if p.masks == nil || len(p.masks) == maxMasks {
		p.masks = map[mask]*draw.Image{} // a window that is resized for long leaves many behind
	}
	side := either(m.shape <= blur, 2*m.side+1, m.side)
	pixels := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			alpha := m.coverage(geom.Vec2{X: float32(x) + 0.5, Y: float32(y) + 0.5})
			pixels.SetNRGBA(x, y, color.NRGBA{R: 255, G: 255, B: 255, A: uint8(255*alpha + 0.5)})
		}
	}
	p.masks[m] = draw.ImageOf(pixels)
	return p.masks[m]
}

// coverage returns how much of the pixel whose centre is at lies in the shape.
func (m mask) coverage(at geom.Vec2) float32 {
	n := float32(m.side)
	if m.shape > blur { // an icon, whose strokes are 0.14 of its side wide
		var covered float32
		for _, s := range m.shape.strokes() {
			gap := distance(at, geom.Vec2{X: s[0], Y: s[1]}.Scale(n), geom.Vec2{X: s[2], Y: s[3]}.Scale(n))
			covered = max(covered, clamp01(0.07*n+0.5-gap))
		}
		return covered
	}
	// The middle row and column are stretched, so they add no distance.
	depth := n - geom.Vec2{X: max(geom.Abs(at.X-n-0.5)-0.5, 0), Y: max(geom.Abs(at.Y-n-0.5)-0.5, 0)}.Len()
	switch {
	case m.shape == blur:
		return clamp01(depth/n) * clamp01(depth/n)
	case m.width > 0:
		return clamp01(depth+0.5) - clamp01(depth+0.5-float32(m.width))
	}
	return clamp01(depth + 0.5)
}

// strokes returns an icon's two lines, as x, y, x, y in a unit square.
func (s shape) strokes() [2][4]float32 {
	switch s {
	case checkMark:
		return [2][4]float32{{0.2, 0.53, 0.42, 0.74}, {0.42, 0.74, 0.82, 0.28}}
	case cross:
		return [2][4]float32{{0.22, 0.22, 0.78, 0.78}, {0.22, 0.78, 0.78, 0.22}}
	case chevronDown:
		return [2][4]float32{{0.22, 0.37, 0.5, 0.65}, {0.5, 0.65, 0.78, 0.37}}
	}
	return [2][4]float32{{0.37, 0.22, 0.65, 0.5}, {0.65, 0.5, 0.37, 0.78}}
}

func distance(p, a, b geom.Vec2) float32 { return geom.Segment{A: a, B: b}.Nearest(p).Sub(p).Len() }
