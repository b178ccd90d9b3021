package main

import (
	"math"
	"slices"

	"github.com/shoal/shoal/demos/internal/studio"
)

const (
	tileSide     = 64
	sheetColumns = 16
	wavesSide    = 384
)

// corners says how far inside a terrain each corner of a tile is: -3, -1, 1 or 3.
// Neighbours share corners, so their edges meet.
type corners [4]int

// terrain is a tile layer and its tileset, which has only the tiles that maps use.
type terrain struct {
	name   string
	inland float64 // how far from the shore it begins
	frames int
	// paint gives the colour at a depth inside the terrain, as corners count it, and
	// for how much that faces away from the sun.
	paint func(depth, lee, x, y, time float64) studio.Ink
	tiles []corners
}

func terrains() []*terrain {
	return []*terrain{
		{name: "surf", frames: 8, paint: surf},
		{name: "sand", frames: 1, paint: sand},
		{name: "grass", inland: 62, frames: 1, paint: grass},
	}
}

// tile returns the number of the tile with some corners, or -1 if it would be clear.
func (t *terrain) tile(c corners) int {
	if slices.Max(c[:]) == -3 || t.frames > 1 && slices.Min(c[:]) > 0 {
		return -1
	}
	if !slices.Contains(t.tiles, c) {
		t.tiles = append(t.tiles, c)
	}
	return slices.Index(t.tiles, c) * t.frames
}

func (t *terrain) sheet() *studio.Canvas {
	sheet := studio.Sheet(len(t.tiles)*t.frames, sheetColumns, func(i int) *studio.Canvas {
		c := t.tiles[i/t.frames]
		depth := func(x, y float64) float64 {
			u, v := x/tileSide, y/tileSide
			even := (1-v)*((1-u)*float64(c[0])+u*float64(c[1])) + v*((1-u)*float64(c[2])+u*float64(c[3]))
			return even + 0.22*studio.Field{Seed: len(t.name), Period: 2}.Fractal(2*u+0.3, 2*v+0.6, 2)
		}
		return studio.Shade(tileSide, tileSide, 1, func(x, y float64) studio.Ink {
			return t.paint(depth(x, y), depth(x-3, y-4), x, y, float64(i%t.frames)/float64(t.frames))
		})
	})
	if t.frames > 1 {
		sheet.Step = 17
	}
	return sheet
}

// surf is a wave that rolls in.
func surf(depth, _, _, _, time float64) studio.Ink {
	behind := -1.7 + 1.6*time - depth
	return light(0.6 * studio.Smoothstep(-0.06, 0.02, behind) * studio.Smoothstep(0.4, 0, behind) * studio.Smoothstep(-0.1, 0.6, time))
}

func sand(depth, _, x, y, _ float64) studio.Ink {
	grain, _ := studio.Field{Seed: 3, Period: 5}.Worley(5*x/tileSide, 5*y/tileSide)
	dry := studio.Ramp(depth/1.1, 0xd2bc86, 0xe0c992, 0xf7e6b0, 0xf9e9b6).Lit(1 - 0.07*studio.Smoothstep(0.12, 0.05, grain))
	foam := light(0.85*studio.Smoothstep(-0.3, -0.16, depth) + 0.15*studio.Smoothstep(-1, -0.2, depth))
	return foam.Mix(dry, studio.Smoothstep(-0.04, 0.06, depth))
}

func grass(depth, lee, x, y, _ float64) studio.Ink {
	tufts := studio.Field{Seed: 8, Period: 9}.Noise(9*x/tileSide, 9*y/tileSide)
	depth += 0.12 * tufts
	top := studio.Ramp(depth/1.2, 0xa6d05a, 0x84c04e, 0x74b648).Lit(1 + 0.035*math.Round(tufts))
	shade := studio.Hex(0x6a5a28).Fade(0.4 * studio.Smoothstep(-0.12, 0.05, max(lee, depth+0.04)))
	return shade.Mix(top, studio.Smoothstep(-0.03, 0.04, depth))
}

// trackSheet is a dirt track: its west end, middle and east end, and then the same
// from north to south.
func trackSheet() *studio.Canvas {
	return studio.Sheet(6, 6, func(i int) *studio.Canvas {
		return studio.Shade(tileSide, tileSide, 1, func(x, y float64) studio.Ink {
			if i >= 3 {
				x, y = y, x
			}
			rough := studio.Field{Seed: 6, Period: 4}.Fractal(x/16, y/16, 3)
			edge := studio.Capsule(34, 32, 25, 3*tileSide-34, 32, 25)(x+float64(i%3*tileSide), y) + 2*rough
			rut := studio.Smoothstep(6, 3, math.Abs(math.Abs(y-32)-14)) * (0.08 + 0.03*math.Sin(x*math.Pi/2))
			return studio.Hex(0xcfac70).Lit(1 - rut + 0.025*rough).Fade(studio.Smoothstep(3, -2, edge))
		})
	})
}

// waves is the light on the sea. It repeats.
func waves() *studio.Canvas {
	const cells = 6
	return studio.Shade(wavesSide, wavesSide, 1, func(x, y float64) studio.Ink {
		x, y = x*cells/wavesSide, y*cells/wavesSide
		warp := func(seed int) float64 { return 0.3 * studio.Field{Seed: seed, Period: cells}.Fractal(x, y, 2) }
		first, second := studio.Field{Seed: 21, Period: cells}.Worley(x+warp(22), 2*y+1.5*warp(25))
		return light(0.17 * math.Exp(-(second-first)*11) * studio.Smoothstep(0.2, 0.8, first))
	})
}
