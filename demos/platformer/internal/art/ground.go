package main

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

// earth is all that the look of a tile of ground depends on.
type earth struct {
	// left and right are where the surface meets each side, in half tiles below the top.
	left, right         int
	openLeft, openRight bool
	// column and row pick a part of the pattern of stones, which spans 2 by 2 tiles.
	column, row int
}

func (t theme) ground(e earth) *canvas {
	stones := studio.Field{Seed: 11, Period: 3}
	return studio.Shade(tile, tile, 2, func(x, y float64) ink {
		depth := y - (float64(e.left)+float64(e.right-e.left)*x/tile)*tile/2
		u, v := x+float64(e.column*tile), y+float64(e.row*tile)
		inside := 99.0
		if e.openLeft {
			inside = x
		} else if e.openRight {
			inside = tile - x
		}
		if depth < 0 || math.Hypot(max(0, 10-inside), max(0, 10-depth)) > 10 {
			return ink{}
		}
		fringe := 14 + 7*math.Abs(math.Sin(x*math.Pi/16)) + 10*studio.Smoothstep(12, 0, inside)
		rim := 3 + 1.5*math.Sin(y*math.Pi/12)
		switch {
		case depth < 5+1.2*math.Sin(x*math.Pi/12):
			return hex(t.grass[0])
		case depth < fringe-4:
			return hex(t.grass[1])
		case depth < fringe:
			return hex(t.grass[2])
		case depth < fringe+6 || inside < rim+2:
			return hex(t.soil[2])
		}
		seam := func(v float64) float64 {
			first, second := stones.Worley(u/32, v/32)
			return min(second-first-0.13, 0.62-first)
		}
		switch {
		case seam(v) < 0:
			return hex(t.soil[1]).Mix(hex(t.soil[2]), 0.5)
		case seam(v-2.5) < 0:
			return hex(t.soil[1]).Mix(hex(t.soil[0]), 0.55)
		}
		return hex(t.soil[1])
	})
}

// collider is what the tileset says of the tile: a slope has a shape.
func (e earth) collider() string {
	if e.left <= 0 && e.right <= 0 {
		return `<properties><property name="solid" type="bool" value="true"/></properties>`
	}
	points := fmt.Sprintf("0,%d %d,%d", e.left*tile/2, tile, e.right*tile/2)
	if e.right < 2 {
		points += fmt.Sprintf(" %d,%[1]d", tile)
	}
	if e.left < 2 {
		points += fmt.Sprintf(" 0,%d", tile)
	}
	return `<objectgroup><object id="1" x="0" y="0"><polygon points="` + points + `"/></object></objectgroup>`
}

const plankCollider = `<properties><property name="oneway" type="bool" value="true"/></properties>` +
	`<objectgroup><object id="1" x="0" y="0" width="48" height="14"/></objectgroup>`

func plank() *canvas {
	c := studio.NewCanvas(tile, tile)
	c.Fill(studio.Box(24, 9, 50, 18, 3), hex(0x2a1b3d))
	model(c, studio.Box(24, 9, 46, 14, 3), 4, wood())
	c.Fill(studio.Disc(7, 9, 1.5).Union(studio.Disc(41, 9, 1.5)).Union(studio.Capsule(15, 8, 0.6, 30, 8, 0.6)), hex(wood()[2]))
	return c
}

func post() *canvas {
	c := studio.NewCanvas(tile, tile)
	model(c, studio.Box(24, 24, 11, 200, 0), 7, [3]uint32{0xa87450, 0x80523e, 0x5c3a38})
	c.Fill(studio.Capsule(19, 30, 1.2, 29, 27, 1.2).Union(studio.Capsule(19, 34, 1.2, 29, 31, 1.2)), hex(0xd0b088))
	return c
}

const waveFrames = 8

// sea paints a tile of water, some rows below the surface.
func (t theme) sea(row, frame int) *canvas {
	phase := 2 * math.Pi * float64(frame) / waveFrames
	return studio.Shade(tile, tile, 3, func(x, y float64) ink {
		y += float64(row * tile)
		depth := y - 22 - 3*math.Sin(2*math.Pi*x/tile+phase)
		switch {
		case depth < 0 && y > 17+3*math.Sin(2*math.Pi*x/tile-phase):
			return hex(t.water[1]).Fade(0.6)
		case depth < 0:
			return ink{}
		case depth < 3:
			return hex(t.water[0])
		}
		return studio.Ramp((y-22)/74, t.water[1], t.water[2]).Fade(0.92)
	})
}

// gloom darkens the bottom of the map.
func (t theme) gloom() *canvas {
	c := studio.Shade(span/4, 170, 1, func(_, y float64) ink { return hex(0x101a50).Fade(0.5 * studio.Smoothstep(0, 200, y)) })
	c.Step = 1
	return c
}
