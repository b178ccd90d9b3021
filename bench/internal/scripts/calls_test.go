//go:build !race

package scripts

import (
	"slices"
	"testing"

	"github.com/shoal/shoal/draw"
)

// allCalls has those that are timed, and some that have no one form in Go.
func allCalls() []call {
	drawn := func(lua string) call { return call{lua: lua, paint: func(*draw.List) {}} }
	return slices.Concat(singleCalls(), pairedCalls(), drawingCalls(), []call{
		prefabCall(), {lua: `shoal.run(nothing)`}, {lua: `a:run(nothing, 1)`}, {lua: `local _ = a.id .. a.tag .. a.groups[1]`},
		{lua: `b.Sprite.tint = { 1, 0.5, 0 }`}, {lua: `shoal.spawn { state = { hp = 3 }, groups = "heroes" }:despawn()`},
		drawn(`shoal.draw.image("tiles.png", 9, 9, { angle = 1 })`), drawn(`shoal.draw.text(i, 9, 9)`),
		drawn(`shoal.draw.polygon({ { 0, 0 }, { 9, 0 }, { 0, 9 } })`),
	})
}

func TestNoCommonCallAllocates(t *testing.T) {
	for _, c := range allCalls() {
		g, err := c.startInLua()
		if err != nil {
			t.Fatalf("%s: %v", c.lua, err)
		}
		ticks := func() {
			for range 20 {
				c.step(g)
			}
		}
		ticks() // until Lua's heap has its size
		if n := testing.AllocsPerRun(4, ticks); n != 0 || g.err != nil {
			t.Errorf("%s: %v allocations in 20 ticks of %d calls, and the error %v", c.lua, n, repeats, g.err)
		}
		g.Close()
	}
}

// BenchmarkCall is for profiling one call.
func BenchmarkCall(b *testing.B) {
	for _, c := range allCalls() {
		b.Run(c.lua, func(b *testing.B) {
			g, err := c.startInLua()
			if err != nil {
				b.Fatal(err)
			}
			defer g.Close()
			for b.Loop() {
				c.step(g)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/repeats, "ns/call")
		})
	}
}
