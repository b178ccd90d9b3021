// Package simtest checks what every plugin of the simulation promises: the same
// hashes after a restore and on any number of workers, and ticks that do not allocate.
package simtest

import (
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
)

// New returns a started app with the plugins, which is closed when the test ends.
func New(t testing.TB, config app.Config, plugins ...app.Plugin) *app.App {
	t.Helper()
	a := app.New(config)
	t.Cleanup(a.Close)
	Must(t, a.Use(plugins...))
	Must(t, a.Start())
	return a
}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Repeats plays a game for some ticks, with [app.Config.Audit]. It then requires the
// same hash on every tick from a run on 8 workers, and from snapshots taken along the
// way, restored both into the app that has run on and into a new one.
func Repeats(t *testing.T, ticks int, game ...app.Plugin) {
	t.Helper()
	const snapshots = 12
	config := func(workers int) app.Config {
		return app.Config{Seed: 7, Workers: workers, ChunkRows: 16, Audit: workers == 1}
	}

	// The reference run keeps each hash, and a snapshot every few ticks.
	first := New(t, config(1), game...)
	every := ticks/snapshots + 1
	var taken [snapshots]ecs.Snapshot
	hashes := make([]uint64, ticks)
	for tick := range hashes {
		if tick%every == 0 {
			first.World().Snapshot(&taken[tick/every])
		}
		Must(t, first.Step(1))
		hashes[tick] = first.World().Hash()
	}

	// Every other run must reach the same hashes.
	follow := func(what string, a *app.App, from, to int) {
		t.Helper()
		for tick := from; tick < min(to, ticks); tick++ {
			Must(t, a.Step(1))
			if a.World().Hash() != hashes[tick] {
				t.Fatalf("%s, from tick %d: the hash differs after tick %d", what, from, tick)
			}
		}
	}
	used := New(t, config(8), game...)
	follow("on 8 workers", used, 0, ticks)
	for i := (ticks - 1) / every; i >= 0; i-- {
		for what, a := range map[string]*app.App{"restored": used, "restored into a new app": New(t, config(2), game...)} {
			a.World().Restore(&taken[i])
			follow(what, a, i*every, (i+2)*every)
		}
	}
}

// Steady requires that, after some ticks to warm up, a tick does not allocate.
func Steady(t *testing.T, a *app.App, warmUp int) {
	t.Helper()
	Must(t, a.Step(warmUp))
	if n := testing.AllocsPerRun(200, func() { Must(t, a.Step(1)) }); n != 0 {
		t.Errorf("a steady tick allocates %v times", n)
	}
}
