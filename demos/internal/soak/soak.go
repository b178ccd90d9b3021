// Package soak has the long test of a demo with levels. It runs only when asked:
//
//	go test ./demos/chopper ./demos/platformer -run Soak -v -soak 216000
package soak

import (
	"flag"
	"runtime"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/scene"
)

// Flag declares -soak, for a test file.
func Flag() *int { return flag.Int("soak", 0, "play for this many `ticks`, and watch the heap") }

// Run has play run each tick, and draws every tenth. It fails unless the game is played
// to its end again and again, and the heap stays as it was after the second time.
func Run(t *testing.T, a *app.App, ticks int, play func()) {
	const mostGrowth = 256 << 10
	scenes, inLevel := ecs.ReadResource[scene.State](a.World()), 0
	var heaps []int64 // at the end of each game
	for tick := range ticks {
		before := scenes.Current()
		play()
		if tick%10 == 0 {
			if err := a.Draw(); err != nil {
				t.Fatal(err)
			}
		}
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
	if growth := min(heaps[len(heaps)-1], heaps[len(heaps)-2]) - heaps[1]; growth > mostGrowth {
		t.Errorf("the heap grew by %d KiB", growth>>10)
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only retires what pools hold
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
