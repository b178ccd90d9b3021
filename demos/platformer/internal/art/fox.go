package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/shoal/shoal/demos/internal/studio"
)

const foxSize, foxColumns = 96, 8

// pose is one frame of the fox, which faces right. Angles are clockwise, and a limb
// at 0 hangs straight down.
type pose struct {
	rise, lean      float64
	legs, arms      [2]float64 // the far one, then the near one
	tail, wind, age float64
	eyesShut        bool
}

type clip struct {
	name           string
	frames, millis int
	at             func(turn float64) pose // turn runs once round a circle
}

func foxClips() []clip {
	return []clip{
		{"idle", 8, 120, func(t float64) pose {
			return pose{rise: math.Sin(t), legs: [2]float64{-0.2, 0.15}, arms: [2]float64{-0.3, 0.2}, tail: 0.5 + 0.12*math.Sin(t), wind: 0.2, eyesShut: t > 5.4}
		}},
		{"run", 8, 50, func(t float64) pose {
			swing := 1.05 * math.Sin(t)
			return pose{rise: 3.5 * math.Abs(math.Sin(t)), lean: 0.2, legs: [2]float64{swing, -swing}, arms: [2]float64{-swing, swing}, tail: 0.1 * math.Sin(2*t), wind: 1}
		}},
		{"jump", 2, 90, func(float64) pose {
			return pose{rise: 2, lean: 0.05, legs: [2]float64{-1.2, 0.6}, arms: [2]float64{-2, 1}, tail: -0.35, wind: 0.5}
		}},
		{"fall", 2, 90, func(float64) pose {
			return pose{lean: 0.1, legs: [2]float64{-0.6, 0.3}, arms: [2]float64{-1.9, 1.9}, tail: 0.75, wind: 1.4}
		}},
		{"hurt", 1, 100, func(float64) pose {
			return pose{rise: -8, lean: -0.3, legs: [2]float64{-1.6, -1.4}, arms: [2]float64{-1, 1}, wind: 0.2, eyesShut: true}
		}},
		{"cheer", 6, 90, func(t float64) pose {
			hop := math.Sin(t / 2)
			return pose{rise: 7 * hop, lean: -0.1, legs: [2]float64{-0.6 * hop, 0.6 * hop}, arms: [2]float64{-2.1, 1.6 + hop/2}, tail: 0.6, wind: 0.6, eyesShut: true}
		}},
	}
}

// foxSheet returns the picture and the JSON that Aseprite would export.
func foxSheet() (png, json []byte) {
	var poses []pose
	var frames, tags []string
	for _, c := range foxClips() {
		tags = append(tags, fmt.Sprintf(`{ "name": %q, "from": %d, "to": %d, "direction": "forward" }`, c.name, len(poses), len(poses)+c.frames-1))
		for i := range c.frames {
			n := len(poses)
			turn := 2 * math.Pi * float64(i) / float64(c.frames)
			frames = append(frames, fmt.Sprintf(`{ "filename": "fox %d", "frame": { "x": %d, "y": %d, "w": %[4]d, "h": %[4]d }, "rotated": false, "trimmed": false, `+
				`"spriteSourceSize": { "x": 0, "y": 0, "w": %[4]d, "h": %[4]d }, "sourceSize": { "w": %[4]d, "h": %[4]d }, "duration": %d }`,
				n, n%foxColumns*foxSize, n/foxColumns*foxSize, foxSize, c.millis))
			p := c.at(turn)
			p.age = turn
			poses = append(poses, p)
		}
	}
	sheet := studio.Sheet(len(poses), foxColumns, func(i int) *canvas { return fox(poses[i]) })
	sheet.Step = 15 // its colours are flat, so this is not seen
	return sheet.PNG(), fmt.Appendf(nil, `{ "frames": [
  %s
 ],
 "meta": {
  "image": "fox.png", "format": "RGBA8888", "size": { "w": %d, "h": %d }, "scale": "1",
  "frameTags": [
   %s
  ]
 }
}
`, strings.Join(frames, ",\n  "), sheet.W, sheet.H, strings.Join(tags, ",\n   "))
}

func fur() [3]uint32 { return [3]uint32{0xffb25c, 0xf5822e, 0xd05a26} }

const cream, socks = 0xfff4e0, 0x4a2a3a

func fox(p pose) *canvas {
	c := studio.NewCanvas(foxSize, foxSize)
	hipY := 76 - p.rise
	body := func(s shape) shape { return s.Placed(48, hipY, p.lean) }
	limb := func(x, y, angle, length, shade float64) {
		c.Fill(body(studio.Capsule(0, 0, 4.2, 0, length, 3).Placed(x, y, angle)), hex(fur()[1]).Lit(shade))
		c.Fill(body(studio.Capsule(0, length-3, 3.2, 1.5, length, 3.4).Placed(x, y, angle)), hex(socks).Lit(shade))
	}
	tail := func(s shape) shape { return body(s.Placed(-7, -3, p.tail)) }
	flick := 3 * math.Sin(2*p.age+1)
	brush := studio.Capsule(0, 0, 3, -17, -3, 9.5).Union(studio.Capsule(-17, -3, 9.5, -36, -7+flick, 0.8))
	model(c, tail(brush), 4, fur())
	c.Fill(tail(brush.Intersect(studio.Disc(-36, -6, 17))), hex(0xffd04a))
	c.Fill(tail(brush.Intersect(studio.Disc(-38, -6, 13))), hex(cream))

	limb(3, -14, p.arms[0], 10, 0.78)
	limb(2, 1, p.legs[0], 11, 0.78)
	trunk := oval(0, -8, 10.5, 13)
	model(c, body(trunk), 3, fur())
	c.Fill(body(trunk.Intersect(oval(7, -7, 7, 10))), hex(cream))
	limb(-3, 1, p.legs[1], 11, 1)

	scarf := [3]uint32{0x7af0e0, 0x22b8b8, 0x16808e}
	wave := 3 * p.wind * math.Sin(2*p.age)
	model(c, body(studio.Capsule(0, 0, 3, -11, wave, 3.6).Union(studio.Capsule(-11, wave, 3.6, -21, -wave, 2.2)).Placed(-7, -19, p.wind-0.8)), 2, scarf)
	limb(-2, -13, p.arms[1], 10, 0.93)
	model(c, body(studio.Capsule(-8, -19, 4, 9, -18, 4)), 2, scarf)
	foxHead(c, func(s shape) shape { return body(s.Placed(3, -34, -p.lean/2)) }, p)
	return outlined(c)
}

func foxHead(c *canvas, place func(shape) shape, p pose) {
	for i, x := range []float64{7, -8} {
		ear := func(s shape) shape { return place(s.Placed(x, -9, x/40-0.22*p.wind)) }
		outer := studio.Polygon(-6, 2, 0, -18, 6, 2).Grown(1.5)
		c.Fill(ear(outer), hex(fur()[2-i]))
		c.Fill(ear(studio.Polygon(-2.5, -1, 0.5, -11, 3.5, -1)), hex(0xffd0c0))
		c.Fill(ear(outer.Intersect(studio.Disc(0, -21, 8))), hex(socks))
	}
	skull := oval(0, 0, 17, 14).Union(studio.Capsule(8, 4, 8, 22, 4.5, 3)).Union(studio.Polygon(-12, -2, -22, 7, -8, 12))
	model(c, place(skull), 3, fur())
	c.Fill(place(skull.Intersect(oval(-4, 12, 19, 9).Union(oval(14, 11, 16, 6.5)))), hex(cream))
	c.Fill(place(studio.Disc(23, 2.8, 2.8)), hex(0x2a1b3d))
	c.Fill(place(oval(-1, 5, 3.6, 2.2)), hex(0xff8a80).Fade(0.7))
	if p.eyesShut {
		c.Fill(place(studio.Disc(6, 0, 3.4).Edge(1.8).Intersect(studio.Box(6, -3, 12, 5, 0))), hex(0x2a1b3d))
		return
	}
	c.Fill(place(oval(6, -2, 3, 4.4)), hex(0x2a1b3d))
	c.Fill(place(studio.Disc(7, -3.6, 1.3)), hex(0xffffff))
}

func life() *canvas {
	c := studio.NewCanvas(56, 52)
	foxHead(c, func(s shape) shape { return s.Placed(26, 33, 0) }, pose{})
	return outlined(c)
}
