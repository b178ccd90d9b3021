package draw

import (
	"encoding/binary"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/texel"
)

// pixel is a premultiplied colour as it lies in an image: red in the low byte.
type pixel uint32

const opaqueWhite pixel = 0xffffffff

// lanes is a pixel with each channel in 16 bits, so that one multiplication
// serves all four.
type lanes uint64

const (
	laneOnes lanes = 0x0001000100010001
	laneMask       = 0xff * laneOnes
)

func load(b []byte) pixel     { return pixel(binary.LittleEndian.Uint32(b)) }
func store(b []byte, p pixel) { binary.LittleEndian.PutUint32(b, uint32(p)) }

func (p pixel) spread() lanes { return (lanes(p) | lanes(p)<<24) & laneMask }
func (l lanes) pack() pixel   { return pixel(l | l>>24) }

// scale returns l·k/255, rounded to the nearest.
func (l lanes) scale(k pixel) lanes {
	l = l*lanes(k) + 128*laneOnes
	return (l + l>>8&laneMask) >> 8 & laneMask
}

// saturate holds at 255 the lanes of a sum of two pixels.
func (l lanes) saturate() lanes { return (l | (l>>8&laneOnes)*0xff) & laneMask }

// mix returns the value t/256 of the way from l to m.
func (l lanes) mix(m, t lanes) lanes { return (l*(256-t) + m*t + 128*laneOnes) >> 8 & laneMask }

func premultiply(c Color) pixel {
	r, g, b, a := c.Channels()
	p := pixel(r) | pixel(g)<<8 | pixel(b)<<16 | 0xff<<24
	return p.spread().scale(pixel(a)).pack()
}

// times multiplies two pixels channel by channel.
func (p pixel) times(q pixel) pixel {
	products := lanes(p&0xff*(q&0xff)) | lanes(p>>16&0xff*(q>>16&0xff))<<16 |
		lanes(p>>8&0xff*(q>>8&0xff))<<32 | lanes(p>>24*(q>>24))<<48
	return products.scale(1).pack()
}

func (p pixel) over(dst pixel) pixel {
	return (p.spread() + dst.spread().scale(255-p>>24)).saturate().pack()
}

func (p pixel) onto(dst pixel, blend Blend) pixel {
	switch blend {
	case Add:
		return (p & 0xffffff).over(dst)
	case Multiply:
		return (p.times(dst).spread()+dst.spread().scale(255-p>>24)).saturate().pack()&0xffffff | dst&0xff000000
	}
	return p.over(dst)
}

func fill(row []byte, p pixel) {
	for ; len(row) >= 4; row = row[4:] {
		store(row, p)
	}
}

func plainSpan(row []byte, p pixel, blend Blend) {
	switch {
	case blend == Alpha && p>>24 == 0xff:
		fill(row, p)
	case blend == Alpha:
		for ; len(row) >= 4; row = row[4:] {
			store(row, p.over(load(row)))
		}
	default:
		for ; len(row) >= 4; row = row[4:] {
			store(row, p.onto(load(row), blend))
		}
	}
}

// brush is how the pixels of one shape are coloured.
type brush struct {
	pix            []byte
	stride         int
	x0, y0, x1, y1 int // the first and last texels that may be read
	filter         Filter
	blend          Blend
	tint           pixel
	du, dv         fixed // the step in the source for one pixel to the right
	vector         bool  // whether the kernel may run
}

// load makes the brush read the part src of img, and reports whether that holds
// any texels.
func (b *brush) load(img *Image, src geom.Rect, filter Filter) bool {
	area := texel.Within(src, img.pixels.Rect.Max)
	b.pix, b.stride, b.filter = img.pixels.Pix, img.pixels.Stride, filter
	b.x0, b.y0, b.x1, b.y1 = area.Min.X, area.Min.Y, area.Max.X-1, area.Max.Y-1
	return b.pix != nil && !area.Empty()
}

// What is added to a source position, to find the nearest texel, or the first of
// the four round it and their weights, rounded.
const (
	nearestBias = fixed(texel.Bias * fixedOne)
	smoothBias  = fixed(fixedOne/512 - fixedOne/2)
)

// whole returns the whole part of f, in the 24 bits that the kernel has for it.
func (f fixed) whole() int { return int(int32(f>>24) >> 8) }

func (b *brush) nearest(u, v fixed) pixel {
	x := min(max((u+nearestBias).whole(), b.x0), b.x1)
	y := min(max((v+nearestBias).whole(), b.y0), b.y1)
	return load(b.pix[y*b.stride+4*x:])
}

func (b *brush) smooth(u, v fixed) pixel {
	u, v = u+smoothBias, v+smoothBias
	x, y := u.whole(), v.whole()
	left, right := 4*min(max(x, b.x0), b.x1), 4*min(max(x+1, b.x0), b.x1)
	upper, lower := b.stride*min(max(y, b.y0), b.y1), b.stride*min(max(y+1, b.y0), b.y1)
	p, q, r, s := load(b.pix[upper+left:]), load(b.pix[upper+right:]), load(b.pix[lower+left:]), load(b.pix[lower+right:])
	across, down := lanes(u>>24&0xff), lanes(v>>24&0xff)
	return p.spread().mix(q.spread(), across).mix(r.spread().mix(s.spread(), across), down).pack()
}

func (b *brush) sample(u, v fixed) pixel {
	if b.filter == Smooth {
		return b.smooth(u, v)
	}
	return b.nearest(u, v)
}

// spanGo paints a row of pixels, of which the first shows the source at (u, v). It
// is the twin of the kernel, and gives the same bits.
func (b *brush) spanGo(row []byte, u, v fixed) {
	if b.filter == Nearest && b.blend == Alpha && b.tint == opaqueWhite {
		b.copySpan(row, u, v)
		return
	}
	for ; len(row) >= 4; row, u, v = row[4:], u+b.du, v+b.dv {
		var p pixel
		if b.filter == Smooth {
			p = b.smooth(u, v)
		} else {
			p = b.nearest(u, v)
		}
		if p == 0 {
			continue
		}
		if b.tint != opaqueWhite {
			p = p.times(b.tint)
		}
		if b.blend == Alpha {
			store(row, p.over(load(row)))
		} else {
			store(row, p.onto(load(row), b.blend))
		}
	}
}

// copySpan is spanGo for tiles and plain sprites.
func (b *brush) copySpan(row []byte, u, v fixed) {
	for ; len(row) >= 4; row, u, v = row[4:], u+b.du, v+b.dv {
		if p := b.nearest(u, v); p >= 0xff<<24 {
			store(row, p)
		} else if p != 0 {
			store(row, p.over(load(row)))
		}
	}
}

// shadedSpan is spanGo with a tint that changes along the row.
func (b *brush) shadedSpan(row []byte, textured bool, u, v fixed, tint, step [4]fixed) {
	for ; len(row) >= 4; row, u, v = row[4:], u+b.du, v+b.dv {
		var p pixel
		for i := range tint {
			p |= pixel(min(max(tint[i]>>32, 0), 0xff)) << (8 * i)
			tint[i] += step[i]
		}
		if textured {
			p = p.times(b.sample(u, v))
		}
		store(row, p.onto(load(row), b.blend))
	}
}
