//go:build !race

package scripts

import (
	"slices"
	"testing"
)

func allCalls() []call {
	return slices.Concat(singleCalls(), pairedCalls(), []call{prefabCall(), {lua: `shoal.run(nothing)`}, {lua: `a:run(nothing, 1)`}})
}

func TestNoCommonCallAllocates(t *testing.T) {
	for _, c := range allCalls() {
		g, err := c.startInLua()
		if err != nil {
			t.Fatalf("%s: %v", c.lua, err)
		}
		ticks := func() {
			for range 20 {
				g.tick()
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
				g.tick()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/repeats, "ns/call")
		})
	}
}
