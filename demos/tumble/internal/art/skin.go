package main

import "github.com/shoal/shoal/demos/internal/studio"

// skinCell is the side of each picture of the skin, which is painted at twice its size on the screen.
const skinCell = 128

// candy is a round box with a thick outline, a lit rim, and a lip of some depth under its face.
func candy(color uint32, corner, lip, sunk float64) *canvas {
	const middle = skinCell / 2
	c := studio.NewCanvas(skinCell, skinCell)
	whole := studio.Box(middle, middle+sunk/2, skinCell-4, skinCell-4-sunk, corner)
	c.Fill(whole, hex(dark))
	c.Fill(whole.Grown(-6), hex(color).Mix(hex(dark), 0.3))
	face := studio.Box(middle, middle+(sunk-lip)/2, skinCell-16, skinCell-16-sunk-lip, corner-6)
	c.Paint(face, func(x, y float64) ink { return hex(color).Mix(hex(white), 0.55*studio.Clamp(0.5+face(x, y-6))) })
	return c
}

// well is a hollow for a list or a slider.
func well(color uint32) *canvas {
	c := studio.NewCanvas(skinCell, skinCell)
	whole := studio.Box(skinCell/2, skinCell/2, skinCell-4, skinCell-4, 26)
	c.Paint(whole, func(x, y float64) ink { return hex(color).Mix(hex(dark), 0.16*studio.Clamp(0.5+whole(x, y-6))) })
	return c
}

func tick() *canvas {
	c := studio.NewCanvas(skinCell, skinCell)
	mark := studio.Capsule(30, 62, 11, 56, 88, 11).Union(studio.Capsule(56, 88, 11, 106, 24, 11))
	c.Fill(mark.Grown(9), hex(dark))
	c.Fill(mark, hex(0x7ddf72))
	return c
}

// skin is the sheet that theme.json cuts up.
func skin() *canvas {
	const sky, coral, cream = 0x55b8ff, 0xff6b5e, 0xfff3dc
	cells := []*canvas{
		candy(cream, 52, 14, 0), candy(coral, 40, 10, 0), well(0xf0dcb8), tick(),
		candy(sky, 34, 12, 0), candy(gold, 34, 12, 0), candy(gold, 34, 4, 8), candy(white, 34, 0, 0),
		candy(white, 62, 10, 0), candy(gold, 62, 10, 0), well(white), candy(0x7ddf72, 34, 12, 0),
	}
	sheet := studio.Sheet(len(cells), 4, func(i int) *canvas { return cells[i] })
	sheet.Step = 1
	return sheet
}
