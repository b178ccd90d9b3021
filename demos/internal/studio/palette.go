package studio

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"slices"
)

// IndexedPNG is [Canvas.PNG] with at most 256 colours, which about halves a file.
func (c *Canvas) IndexedPNG() []byte {
	full := c.image()
	counts := map[color.NRGBA]int{}
	for i := range c.Pix {
		counts[full.NRGBAAt(i%c.W, i/c.W)]++
	}
	palette, index := choosePalette(counts)
	img := image.NewPaletted(full.Rect, palette)
	for i := range c.Pix {
		img.Pix[i] = index[full.NRGBAAt(i%c.W, i/c.W)]
	}
	return encode(img)
}

// choosePalette starts with the clearest colour, and keeps adding the one whose
// absence shows most.
func choosePalette(counts map[color.NRGBA]int) (palette color.Palette, index map[color.NRGBA]uint8) {
	colors := slices.SortedFunc(maps.Keys(counts), func(a, b color.NRGBA) int {
		return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	index = map[color.NRGBA]uint8{}
	cost := make([]float64, len(colors))
	for next := 0; len(palette) < min(256, len(colors)); next = slices.Index(cost, slices.Max(cost)) {
		for i, c := range colors {
			if h := float64(counts[c]) * difference(c, colors[next]); len(palette) == 0 || h < cost[i] {
				cost[i] = h
				index[c] = uint8(len(palette))
			}
		}
		palette = append(palette, colors[next])
	}
	return palette, index
}

func difference(c, d color.NRGBA) float64 {
	r1, g1, b1, a1 := c.RGBA()
	r2, g2, b2, a2 := d.RGBA()
	square := func(a, b uint32) float64 { return (float64(a) - float64(b)) * (float64(a) - float64(b)) }
	return square(r1, r2) + square(g1, g2) + square(b1, b2) + square(a1, a2)
}
