//go:build ignore

// This program makes the example's tiles, a floor and a wall, and their normal map.
package main

import (
	"image"
	"image/color"
	"image/png"
	"log"
	"math"
	"os"
)

const side = 32

// height is that of the stones at a pixel of the sheet. Each is a slab with a bevelled edge.
func height(x, y int) float64 {
	width, tall := 32, 32
	if x >= side { // bricks, in offset rows
		width, tall = 16, 8
		x += y / tall * 8
	}
	x, y = (x+side)%width, (y+side)%tall
	edge := float64(min(x, y, width-1-x, tall-1-y))
	return min(edge, 2) + 0.12*math.Sin(float64(x*x*3+y*y*5+x*y))
}

func main() {
	tiles := image.NewNRGBA(image.Rect(0, 0, 2*side, side))
	normals := image.NewNRGBA(tiles.Rect)
	for i := range 2 * side * side {
		x, y := i%(2*side), i/(2*side)
		shade := 0.6 + 0.18*height(x, y)
		stone := [2][3]float64{{190, 184, 176}, {200, 140, 116}}[x/side]
		tiles.SetNRGBA(x, y, color.NRGBA{uint8(stone[0] * shade), uint8(stone[1] * shade), uint8(stone[2] * shade), 255})

		// A normal leans away from where the stone rises. Green points up.
		tile := x / side * side
		right := height(tile+(x+side-1)%side, y) - height(tile+(x+1)%side, y)
		up := height(x, (y+1)%side) - height(x, (y+side-1)%side)
		length := math.Sqrt(right*right + up*up + 16)
		normals.SetNRGBA(x, y, color.NRGBA{uint8(128 + 127*right/length), uint8(128 + 127*up/length), uint8(128 + 127*4/length), 255})
	}
	save("tiles.png", tiles)
	save("normals.png", normals)
}

func save(name string, img image.Image) {
	file, err := os.Create(name)
	if err == nil {
		err = png.Encode(file, img)
	}
	if err != nil || file.Close() != nil {
		log.Fatalf("cannot write %s: %v", name, err)
	}
}
