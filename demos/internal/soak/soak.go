// Package soak has the long tests of the demos. They run only when asked:
//
//	go test ./demos ./demos/chopper ./demos/platformer -run Soak -v -timeout 0 -soak 216000
package soak

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/scene"
)

const maxGrowth = 256 << 10

// Flag declares -soak, for a test file.
func Flag() *int { return flag.Int("soak", 0, "play for this many `ticks`, and watch the heap") }

// Run has play run each tick, and draws every tenth. It fails unless the game is played
// to its end again and again, and the heap stays as it was after the second time.
func Run(t *testing.T, a *app.App, ticks int, play func()) {
	scenes := ecs.ReadResource[scene.State](a.World())
	inLevel := 0
	var heaps []int64 // at the end of each game
	for tick := range ticks {
		before := scenes.Current()
		play()
		drawSome(t, a, tick)
		if now := scenes.Current(); scenes.Active("level") {
			inLevel++
		} else if now != before && (now == "won" || now == "lost") {
			heaps = append(heaps, liveBytes())
			t.Logf("tick %d: %s, with %d entities and %d KiB live", tick, now, a.World().Len(), heaps[len(heaps)-1]>>10)
		}
	}
	if len(heaps) < 4 || inLevel < ticks*9/10 {
		t.Fatalf("%d games ended, and %d of %d ticks were in a level", len(heaps), inLevel, ticks)
	}
	if growth := min(heaps[len(heaps)-1], heaps[len(heaps)-2]) - heaps[1]; growth > maxGrowth {
		t.Errorf("the heap grew by %d KiB", growth>>10)
	}
}

// Endless is Run for a game with no end. It weighs the heap after each tenth of the
// ticks, and fails if the last two are above the whole first half.
func Endless(t *testing.T, a *app.App, ticks int, play func(tick int)) {
	fillTextCache(a)
	var heaps []int64
	for tick := range ticks {
		play(tick)
		drawSome(t, a, tick)
		if (tick+1)*10/ticks > len(heaps) {
			heaps = append(heaps, liveBytes())
			t.Logf("tick %d: %d entities and %d KiB live", tick+1, a.World().Len(), heaps[len(heaps)-1]>>10)
		}
	}
	if len(heaps) < 10 {
		t.Fatal("a soak needs 10 ticks or more")
	}
	if growth := slices.Min(heaps[8:]) - slices.Max(heaps[:5]); growth > maxGrowth {
		t.Errorf("the heap grew by %d KiB", growth>>10)
	}
}

// fillTextCache takes the cache of laid-out text to its limit. A label that changes
// would do so only over many minutes, and meanwhile look like a leak.
func fillTextCache(a *app.App) {
	fonts := render.FontsOf(a.World())
	for _, width := range []int{4, 16, 64} {
		for i := range 10_000 {
			fonts.Measure(fmt.Sprintf("%0*d", width, i), render.TextStyle{})
		}
	}
}

func drawSome(t *testing.T, a *app.App, tick int) {
	if tick%10 == 0 {
		if err := a.Draw(); err != nil {
			t.Fatal(err)
		}
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only retires what pools hold
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
