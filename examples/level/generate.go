//go:build ignore

// Generate paints the level's tiles and its distant hills.
package main

import (
	"image"
	"image/color"
	"image/png"
	"log"
	"math"
	"os"
)

// A brush gives the colour of a pixel as 0xRRGGBB, or 0 for none.
type brush func(x, y int) uint32

func main() {
	tiles := []brush{
		ground(func(int) int { return 0 }), ground(func(int) int { return -16 }),
		ground(func(x int) int { return 15 - x }), ground(func(x int) int { return -1 - x }),
		plank, gate, coin(5), coin(3), coin(1.2), hero, flag,
	}
	save("tiles.png", 16*len(tiles), 16, func(x, y int) uint32 { return tiles[x/16](x%16, y) })
	save("hills.png", 256, 176, hills)
}

func save(name string, width, height int, paint brush) {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		if c := paint(i%width, i/width); c != 0 {
			img.Set(i%width, i/width, color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 255})
		}
	}
	file, err := os.Create(name)
	if err == nil {
		err = png.Encode(file, img)
	}
	if err != nil || file.Close() != nil {
		log.Fatalf("cannot write %s: %v", name, err)
	}
}

func ground(surface func(x int) int) brush {
	return func(x, y int) uint32 {
		switch depth := y - surface(x); {
		case depth < 0:
			return 0
		case depth < 1:
			return 0xa8e05f
		case depth < 4+x*7%3:
			return 0x5cb04a
		case (x*x*5+y*y*3+x*y)%23 == 3:
			return 0x6e4630
		}
		return 0x8a5a3b
	}
}

func plank(x, y int) uint32 {
	switch {
	case y > 4:
		return 0
	case y == 4 || x == 15:
		return 0x7a4a26
	}
	return 0xd9a05b
}

func gate(x, y int) uint32 {
	if x%5 == 2 || x%5 == 3 || y%8 == 3 {
		return 0x3d4560
	}
	return 0
}

func coin(halfWidth float64) brush {
	return func(x, y int) uint32 {
		switch d := math.Hypot((float64(x)-7.5)/halfWidth, (float64(y)-7.5)/5); {
		case d < 0.7:
			return 0xffe066
		case d < 1:
			return 0xe09a1a
		}
		return 0
	}
}

func hero(x, y int) uint32 {
	switch {
	case x < 3 || x > 12 || y < 3 || y == 3 && (x == 3 || x == 12) || y > 13 && x > 5 && x < 10:
		return 0
	case (y == 6 || y == 7) && (x == 7 || x == 10):
		return 0x22223b
	}
	return 0xf25f5c
}

func flag(x, y int) uint32 {
	switch {
	case x == 3:
		return 0x3d4560
	case x > 3 && y < 9 && x < 14-2*max(y-4, 4-y):
		return 0xfff8e8
	}
	return 0
}

func hills(x, y int) uint32 {
	wave := func(turns, phase float64) float64 { return math.Sin(float64(x)*turns*2*math.Pi/256 + phase) }
	switch {
	case float64(y) > 112+9*wave(2, 1)+4*wave(5, 0):
		return 0x7fc0b4
	case float64(y) > 78+16*wave(1, 0)+8*wave(3, 2):
		return 0x9dd0dc
	}
	return 0
}
