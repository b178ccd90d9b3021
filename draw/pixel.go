package draw

import "encoding/binary"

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

func (p pixel) unpack() lanes { return (lanes(p) | lanes(p)<<24) & laneMask }
func (l lanes) pack() pixel   { return pixel(l | l>>24) }

// scale returns l·k/255, rounded to the nearest. It is div255 on each lane.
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
	return p.unpack().scale(pixel(a)).pack()
}

// multiply multiplies two pixels channel by channel.
func (p pixel) multiply(q pixel) pixel {
	products := lanes(p&0xff*(q&0xff)) | lanes(p>>16&0xff*(q>>16&0xff))<<16 |
		lanes(p>>8&0xff*(q>>8&0xff))<<32 | lanes(p>>24*(q>>24))<<48
	return products.scale(1).pack()
}

// over is the source-over blend: p + dst·(1 - alpha).
func (p pixel) over(dst pixel) pixel {
	return (p.unpack() + dst.unpack().scale(255-p>>24)).saturate().pack()
}

func (p pixel) blendOnto(dst pixel, blend Blend) pixel {
	switch blend {
	case Add:
		return (p & 0xffffff).over(dst) // a premultiplied colour with no alpha adds
	case Multiply:
		sum := p.multiply(dst).unpack() + dst.unpack().scale(255-p>>24)
		return sum.saturate().pack()&0xffffff | dst&0xff000000
	}
	return p.over(dst)
}
