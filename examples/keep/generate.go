//go:build ignore

// Generate paints the tiles and actors, in a row.
package main

import (
	"bytes"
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
	brushes := []brush{grass, wall, plank, soldier(0x5aa9ff), soldier(0xe5533d), climber, rat, flag}
	sheet := image.NewNRGBA(image.Rect(0, 0, 16*len(brushes), 16))
	for i := range 16 * 16 * len(brushes) {
		x, y := i/16, i%16
		if c := brushes[x/16](x%16, y); c != 0 {
			sheet.Set(x, y, color.NRGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 255})
		}
	}
	var file bytes.Buffer
	if err := png.Encode(&file, sheet); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("keep.png", file.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}

// first returns the first colour that is not 0.
func first(colors ...uint32) uint32 {
	for _, c := range colors {
		if c != 0 {
			return c
		}
	}
	return 0
}

func where(inside bool, c uint32) uint32 {
	if inside {
		return c
	}
	return 0
}

func box(x, y, left, top, right, bottom int) bool {
	return image.Pt(x, y).In(image.Rect(left, top, right, bottom))
}

func oval(x, y int, cx, cy, rx, ry float64) bool {
	return math.Hypot((float64(x)+0.5-cx)/rx, (float64(y)+0.5-cy)/ry) < 1
}

func grass(x, y int) uint32 { return first(where((x*x*7+y*y*13+x*y)%29 == 3, 0x3f6b45), 0x35593c) }

func wall(x, y int) uint32 {
	return first(where(y%8 == 7 || (x+y/8*8)%16 == 3, 0x4a4f5e), where(y%8 == 0, 0x9aa1b3), 0x7b8294)
}

func plank(x, y int) uint32 {
	return first(where(y == 0, 0xd9a866), where(y < 4, 0xa9773f), where(y < 6 && x%8 < 2, 0x6b4a27))
}

// soldier is seen from above, and points right.
func soldier(c uint32) brush {
	return func(x, y int) uint32 {
		return first(where(oval(x, y, 8, 8, 2.5, 2.5), 0xf2f2f2), where(box(x, y, 9, 7, 16, 9), 0x20242c),
			where(oval(x, y, 8, 8, 5, 5), c), where(oval(x, y, 8, 8, 6, 6), 0x20242c))
	}
}

func climber(x, y int) uint32 {
	return first(where(box(x, y, 8, 4, 12, 5), 0x20242c), where(oval(x, y, 8, 4.5, 4, 3.5), 0xf2f2f2),
		where(box(x, y, 4, 8, 12, 13), 0x5aa9ff), where(y > 12 && y < 15 && (x/2 == 2 || x/2 == 5), 0xf2f2f2))
}

func rat(x, y int) uint32 {
	return first(where(x == 12 && y == 8, 0xffe066), where(oval(x, y, 9, 9, 6, 3.2), 0xe5533d), where(y == 8 && x < 4, 0xf0a090))
}

func flag(x, y int) uint32 {
	return first(where(x == 4, 0xf2f2f2), where(x > 4 && y < 8 && x < 14-2*max(y-4, 3-y), 0xffe066))
}
