package replay_test

import (
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/replay"
)

func TestSeekingGivesTheWorldAsItWas(t *testing.T) {
	g, r := newGarden(t), rand.New(rand.NewPCG(1, 1))
	timeline, history, restores := g.timeline(), []uint64{g.hash()}, 0
	timeline.Seek(3) // there is nowhere to go yet
	timeline.On, timeline.Length = true, time.Second
	event.Subscribe(g.Bus(), func(now app.Ticked) { history = append(history[:now.Ticks], g.hash()) })
	event.Subscribe(g.Bus(), func(app.Restored) { restores++ })
	for round := range uint64(50) {
		g.fiddle(round, 30)
		latest := g.tick()
		for range 3 {
			want := r.IntN(80)
			timeline.Seek(want)
			back, limit := timeline.Position()
			if back != min(want, limit) || limit > 60 || g.tick() != latest-uint64(back) || g.hash() != history[g.tick()] {
				t.Fatalf("round %d: seeking %d behind %d gave tick %d, %d of %d back", round, want, latest, g.tick(), back, limit)
			}
		}
	}
	if restores < 100 {
		t.Errorf("%d restores were published", restores)
	}
}

func heap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestTheTimelineKeepsWithinItsMemoryAndSpansItsLength(t *testing.T) {
	type Notes struct{ Pages []int64 }
	g := newGarden(t)
	for range 10_000 {
		ecs.BundleOf[seed](g.World()).Spawn(seed{})
	}
	ecs.ResourceOf[Notes](g.World()).Pages = make([]int64, 50_000)
	must(t, g.Step(1))
	timeline, before := g.timeline(), heap()
	timeline.On, timeline.MaxBytes, timeline.Length = true, 8<<20, 5*time.Second
	for range 700 {
		if must(t, g.Step(1)); timeline.Bytes() > timeline.MaxBytes {
			t.Fatalf("%d bytes", timeline.Bytes())
		}
	}
	taken := heap() - before
	if _, limit := timeline.Position(); limit < 250 || timeline.Len() < 8 || taken > timeline.Bytes()*103/100 || taken < timeline.Bytes()*9/10 {
		t.Errorf("%d snapshots span %d ticks, and take %d bytes, counted as %d", timeline.Len(), limit, taken, timeline.Bytes())
	}
	timeline.MaxBytes = 1000
	must(t, g.Step(100))
	if timeline.Seek(50); timeline.Len() > 0 || g.tick() != 801 {
		t.Errorf("with no room: %d snapshots, tick %d", timeline.Len(), g.tick())
	}
}

func TestAReplayFollowsARewind(t *testing.T) {
	played := newGarden(t)
	r, g := read(t, eventful(played)), newGarden(t)
	g.timeline().On = true
	player, err := replay.Play(g.App, r, replay.PlayOptions{Worlds: g.saves})
	must(t, err)
	for !g.Done() { // two steps forward and one back, over every kind of record
		if must(t, g.Step(9)); !g.Done() {
			g.timeline().Seek(8)
		}
	}
	if player.Err() != nil || g.hash() != played.hash() {
		t.Errorf("%v; hash %x, want %x", player.Err(), g.hash(), played.hash())
	}
}

func TestARecordedTickAllocatesNothing(t *testing.T) {
	g := newGarden(t)
	g.record(1, func() {
		must(t, g.Step(5000)) // so that the buffer has grown
		if allocs := testing.AllocsPerRun(1000, func() { _ = g.Step(1) }); allocs > 0 {
			t.Errorf("%v allocations a tick", allocs)
		}
	})
}
