package draw

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/texel"
)

func fill(row []byte, p pixel) {
	for ; len(row) >= 4; row = row[4:] {
		store(row, p)
	}
}

func solidSpan(row []byte, p pixel, blend Blend) {
	switch {
	case blend == Alpha && p>>24 == 0xff:
		fill(row, p)
	case blend == Alpha:
		for ; len(row) >= 4; row = row[4:] {
			store(row, p.over(load(row)))
		}
	default:
		for ; len(row) >= 4; row = row[4:] {
			store(row, p.blendOnto(load(row), blend))
		}
	}
}

// sampler colours the pixels of one shape: it reads, tints and blends an image.
type sampler struct {
	pix            []byte
	stride         int
	x0, y0, x1, y1 int // the first and last texels that may be read
	filter         Filter
	blend          Blend
	tint           pixel
	du, dv         fixed // the step in the source for one pixel to the right
	useAVX2        bool  // whether the kernel may run
}

// load makes the sampler read the part src of img, and reports whether that holds
// any texels.
func (b *sampler) load(img *Image, src geom.Rect, filter Filter) bool {
	area := texel.Within(src, img.pixels.Rect.Max)
	b.pix = img.pixels.Pix
	b.stride = img.pixels.Stride
	b.filter = filter
	b.x0, b.y0 = area.Min.X, area.Min.Y
	b.x1, b.y1 = area.Max.X-1, area.Max.Y-1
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

func (b *sampler) nearest(u, v fixed) pixel {
	x := min(max((u+nearestBias).whole(), b.x0), b.x1)
	y := min(max((v+nearestBias).whole(), b.y0), b.y1)
	return load(b.pix[y*b.stride+4*x:])
}

func (b *sampler) smooth(u, v fixed) pixel {
	// Find the byte offsets of the four texels round the position, within the limits.
	u, v = u+smoothBias, v+smoothBias
	x, y := u.whole(), v.whole()
	left := 4 * min(max(x, b.x0), b.x1)
	right := 4 * min(max(x+1, b.x0), b.x1)
	upper := b.stride * min(max(y, b.y0), b.y1)
	lower := b.stride * min(max(y+1, b.y0), b.y1)
	p := load(b.pix[upper+left:])
	q := load(b.pix[upper+right:])
	r := load(b.pix[lower+left:])
	s := load(b.pix[lower+right:])

	// Weigh them by the top 8 bits of the fractions.
	across, down := lanes(u>>24&0xff), lanes(v>>24&0xff)
	top := p.unpack().mix(q.unpack(), across)
	bottom := r.unpack().mix(s.unpack(), across)
	return top.mix(bottom, down).pack()
}

func (b *sampler) sample(u, v fixed) pixel {
	if b.filter == Smooth {
		return b.smooth(u, v)
	}
	return b.nearest(u, v)
}

// spanGo paints a row of pixels, of which the first shows the source at (u, v). It
// is the twin of the kernel, and gives the same bits.
func (b *sampler) spanGo(row []byte, u, v fixed) {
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
			p = p.multiply(b.tint)
		}
		if b.blend == Alpha {
			store(row, p.over(load(row))) // inlined, unlike blendOnto
		} else {
			store(row, p.blendOnto(load(row), b.blend))
		}
	}
}

// copySpan is spanGo for tiles and plain sprites.
func (b *sampler) copySpan(row []byte, u, v fixed) {
	for ; len(row) >= 4; row, u, v = row[4:], u+b.du, v+b.dv {
		if p := b.nearest(u, v); p >= 0xff<<24 {
			store(row, p)
		} else if p != 0 {
			store(row, p.over(load(row)))
		}
	}
}

// shadedSpan is spanGo with a tint that changes along the row.
func (b *sampler) shadedSpan(row []byte, textured bool, u, v fixed, tint, step [4]fixed) {
	for ; len(row) >= 4; row, u, v = row[4:], u+b.du, v+b.dv {
		var p pixel
		for i := range tint {
			p |= pixel(min(max(tint[i]>>32, 0), 0xff)) << (8 * i)
			tint[i] += step[i]
		}
		if textured {
			p = p.multiply(b.sample(u, v))
		}
		store(row, p.blendOnto(load(row), b.blend))
	}
}
