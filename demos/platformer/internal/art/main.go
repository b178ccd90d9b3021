// Command art makes the pictures, sounds and maps of the platformer.
package main

import (
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

type (
	ink    = studio.Ink
	canvas = studio.Canvas
	shape  = studio.Shape
)

// tile is the side of a cell, in pixels.
const tile = 48

func main() { studio.Main(allFiles) }

func allFiles() map[string][]byte {
	files := sounds()
	files["art/fox.png"], files["art/fox.json"] = foxSheet()
	for name, picture := range map[string]*canvas{
		"beetle": studio.Sheet(4, 4, beetle), "wasp": studio.Sheet(4, 4, wasp),
		"lantern": studio.Sheet(4, 4, lantern), "mushroom": studio.Sheet(6, 6, mushroom),
		"coin": coin(0), "life": life(), "lift": lift(),
		"glow": glow(), "puff": puff(), "spark": spark(),
	} {
		files["art/"+name+".png"] = picture.PNG()
	}
	things := collect(files, "things", "", []piece{
		{"heart", "heart", heart()}, {"thorns", "thorns", thorns()}, {"sign", "sign", sign()},
		{"door", "door", door()}, {"lighthouse", "", lighthouse()},
	})
	newLand(files, evening(), things).write(map[string]*level{"title": title(), "hills": hills()})
	newLand(files, night(), things).write(map[string]*level{"cliffs": cliffs(), "finale": finale()})
	return files
}

// theme is the colours of a time of day. Each triple runs from light to dark.
type theme struct {
	name                       string
	dark                       bool
	sky                        []uint32
	haze, cloud, peak, peakLit uint32
	far, near                  uint32
	grass, soil, leaves, bloom [3]uint32
	water                      [3]uint32
	motes                      string
}

func evening() theme {
	return theme{
		name: "evening", sky: []uint32{0x4a7fd0, 0x8fb0e6, 0xf0c4c4, 0xffd6a0, 0xffe6b0},
		haze: 0xffdcb4, cloud: 0xfff0e0, peak: 0x7f78bc, peakLit: 0xc4a0cc, far: 0x6f9cb4, near: 0x3c7f8a,
		grass: [3]uint32{0xcdee62, 0x76c043, 0x3d8a45}, soil: [3]uint32{0x96624c, 0x744642, 0x4c2f3b},
		leaves: [3]uint32{0xbfe060, 0x5aa84c, 0x2b6e52}, bloom: [3]uint32{0xffd9d0, 0xf590a8, 0xb0558c},
		water: [3]uint32{0xffffff, 0x5cdcf0, 0x3890d8}, motes: "#c0fff0b0",
	}
}

func night() theme {
	return theme{
		name: "night", dark: true, sky: []uint32{0x0a0e34, 0x1c1f60, 0x3d3486, 0x7c4f9e, 0xc878a4},
		haze: 0x8462ac, cloud: 0x6f62b4, peak: 0x2f2c72, peakLit: 0x6462b4, far: 0x2e3478, near: 0x1a2452,
		grass: [3]uint32{0x9cf5d4, 0x38b0a4, 0x1f6b7c}, soil: [3]uint32{0x7672b4, 0x504c88, 0x2c2a54},
		leaves: [3]uint32{0x5ccfc0, 0x26808e, 0x184868}, bloom: [3]uint32{0xe0b8ff, 0x9a6ce0, 0x4e3a9e},
		water: [3]uint32{0xc8d8ff, 0x4a5cc8, 0x1c2068}, motes: "#ffd8ff70",
	}
}

func hex(rgb uint32) ink { return studio.Hex(rgb) }

func oval(cx, cy, rx, ry float64) shape {
	return func(x, y float64) float64 {
		u, v := (x-cx)/rx, (y-cy)/ry
		k := math.Hypot(u, v) + 1e-9
		return (k - 1) * k / (math.Hypot(u/rx, v/ry) + 1e-9)
	}
}

// model paints a shape with a lit upper edge and a shaded lower one.
func model(c *canvas, s shape, depth float64, tones [3]uint32) {
	c.Paint(s, func(x, y float64) ink {
		lit := studio.Clamp(0.5 + s(x+depth*0.3, y-depth*0.6))
		shaded := studio.Clamp(0.5 + s(x-depth*0.5, y+depth))
		return hex(tones[1]).Mix(hex(tones[2]), shaded).Mix(hex(tones[0]), lit)
	})
}

// outlined returns the picture with a dark line round it, which parts what can be
// touched from the scenery.
func outlined(c *canvas) *canvas {
	out := studio.NewCanvas(c.W, c.H)
	for i, p := range c.Pix {
		if p.A > 0.5 {
			out.Dab(float64(i%c.W)+0.5, float64(i/c.W)+0.5, 1.9, hex(0x2a1b3d))
		}
	}
	return out.Paste(c, 0, 0)
}
