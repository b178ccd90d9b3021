// Command art makes the pictures and sounds of tumble.
package main

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

type (
	ink    = studio.Ink
	canvas = studio.Canvas
	shape  = studio.Shape
)

const (
	dark   = 0x2b2140
	white  = 0xffffff
	timber = 0xd99a58
	gold   = 0xffd23e
)

func main() { studio.Main(allFiles) }

func allFiles() map[string][]byte {
	pictures := props()
	pictures["skin"] = skin()
	for i, animal := range animals() {
		pictures[fmt.Sprint("head", i+1)] = animal.head(false)
		pictures[fmt.Sprint("dazed", i+1)] = animal.head(true)
	}
	for _, width := range []int{150, 300} {
		pictures[fmt.Sprint("island", width)] = island(width)
	}
	for i, sky := range skies() {
		pictures[sky.name] = sky.paint(i)
	}
	files := sounds()
	for name, picture := range pictures {
		files["art/"+name+".png"] = picture.PNG()
	}
	return files
}

func hex(rgb uint32) ink { return studio.Hex(rgb) }

// toy paints a shape with a dark outline, a lit upper edge and a shaded lower one.
func toy(c *canvas, s shape, color uint32) {
	c.Fill(s.Grown(1), hex(dark))
	inner := s.Grown(-1.2)
	c.Paint(inner, func(x, y float64) ink {
		lit := studio.Clamp(0.5 + inner(x-1, y-2))
		shaded := studio.Clamp(0.5 + inner(x+2, y+3))
		return hex(color).Mix(hex(dark), 0.22*shaded).Mix(hex(white), 0.45*lit)
	})
}

// slab is a rounded box with a margin for its outline.
func slab(width, height int, corner float64, color uint32) *canvas {
	c := studio.NewCanvas(width+4, height+4)
	toy(c, studio.Box(float64(c.W)/2, float64(c.H)/2, float64(width), float64(height), corner), color)
	return c
}

// star has five points, one of them upwards.
func star(cx, cy, radius float64) shape {
	var corners []float64
	for i := range 10 {
		reach := radius * (1 - 0.5*float64(i%2))
		sin, cos := math.Sincos(float64(i) * math.Pi / 5)
		corners = append(corners, cx+reach*sin, cy-reach*cos)
	}
	return studio.Polygon(corners...)
}
