package main

import "github.com/shoal/shoal/demos/internal/studio"

const cell = 24

// rings paints a rounded square as rings of one pixel, from the edge in. The last fills the middle.
func rings(size, corner float64, colors ...uint32) *canvas {
	c := newCanvas(cell, cell)
	for i, color := range colors {
		inset := float64(i)
		flat(c, studio.Box(size/2, size/2, size-2*inset, size-2*inset, max(corner-inset, 0)), color)
	}
	return c
}

// key is a button with a lit top and a lip of some depth.
func key(edge, face uint32, lip float64) *canvas {
	c := newCanvas(cell, cell)
	top := 2 - lip
	flat(c, studio.Box(12, 12+top/2, 24, 24-top, 3), night)
	stamp(c, studio.Box(12, 12+top/2, 22, 22-top, 2), func(_, _ float64) ink { return hex(edge).Mix(hex(night), 0.5) })
	flat(c, studio.Box(12, 11+top, 22, 20, 2), edge)
	stamp(c, studio.Box(12, 11+top, 20, 18, 1), func(_, y float64) ink {
		if y < 3+top {
			return hex(face).Mix(hex(cream), 0.3)
		}
		return hex(face)
	})
	return c
}

func window() *canvas {
	c := rings(cell, 3, night, 0xf2cf84, brass, 0x7a4a2a, night, 0x2c2a52, 0x222044)
	for _, corner := range [][2]float64{{4, 4}, {20, 4}, {4, 20}, {20, 20}} {
		flat(c, studio.Box(corner[0], corner[1], 8, 8, 2), night)
		solid(c, studio.Box(corner[0], corner[1], 6, 6, 1), brass)
		flat(c, studio.Box(corner[0], corner[1], 2, 2, 0), 0x4fd6c4)
	}
	return c
}

// brackets mark the focus.
func brackets() *canvas {
	c := newCanvas(cell, cell)
	for _, arm := range []shape{block(1, 1, 5, 2), block(1, 1, 2, 5)} {
		flat(c, func(x, y float64) float64 { return arm(min(x, cell-x), min(y, cell-y)) }, cream)
	}
	return outlined(c)
}

func knob(color uint32) *canvas {
	c := newCanvas(cell, cell)
	solid(c, studio.Disc(6, 6, 5), color)
	return outlined(c)
}

func checkmark() *canvas {
	c := newCanvas(cell, cell)
	flat(c, studio.Capsule(3.5, 7, 1.1, 6, 9.5, 1.1).Union(studio.Capsule(6, 9.5, 1.1, 11.5, 3, 1.1)), flame)
	return outlined(c)
}

// skin is the sheet that examples/lighthouse/theme.json cuts up.
func skin() *canvas {
	cells := []*canvas{
		window(), rings(cell, 2, 0x3d3a6c, night, 0x18162f), rings(cell, 3, night, 0xc9a46a, 0xf6e3b4), brackets(),
		key(0xb9783e, 0x7a4434, 2), key(0xffe9a0, 0xe8a33c, 2), key(0xffe9a0, 0xcf8630, 0), rings(cell, 2, 0x4fd6c4, 0x23606e),
		rings(cell, 2, night, 0x55508c, 0x1a1834, 0x2b2850), rings(cell, 2, night, 0x8f88d0, 0x26234a, 0x3b376a),
		rings(cell, 2, night, flame, 0x4a3340, 0x5c4148), rings(cell, 4, night, 0xf2cf84, 0x6a1f38, 0x9c3044),
		knob(brass), knob(0xffe9a0), rings(6, 2, night, 0x4fd6c4), checkmark(),
	}
	return studio.Sheet(len(cells), 4, func(i int) *canvas { return cells[i] })
}
