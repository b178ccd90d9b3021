package replay_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
)

func wantSameEnd(t *testing.T, played garden, file []byte) {
	t.Helper()
	r, again := read(t, file), newGarden(t)
	must(t, again.replay(r))
	if again.hash() != played.hash() || !again.Done() || r.Cut || r.Edited != nil {
		t.Errorf("hash %x, want %x; done %v, cut %v, edited %v", again.hash(), played.hash(), again.Done(), r.Cut, r.Edited)
	}
}

func TestUnevenFramesReplayToTheSameHash(t *testing.T) {
	for seed := range 20 {
		g := newGarden(t)
		ecs.ResourceOf[app.Verifier](g.World()).On = seed%2 == 1 // which must change nothing
		wantSameEnd(t, g, g.record(seed, func() { g.fiddle(uint64(seed), seed*20) }))
	}
}

// eventful has every kind of record but an edit.
func eventful(g garden) []byte {
	g.saves.Storage, g.timeline().On = save.Folder(g.t.TempDir()), true
	return g.record(25, func() {
		g.fiddle(1, 40)
		must(g.t, g.saves.Save("a"))
		g.fiddle(2, 40)
		g.timeline().Seek(20)
		g.fiddle(3, 40)
		g.saves.LoadLater("a")
		g.fiddle(4, 40)
		g.timeline().Seek(5)
	})
}

func TestARecordingGoesOnThroughLoadsAndRewinds(t *testing.T) {
	g := newGarden(t)
	wantSameEnd(t, g, eventful(g))
}

func TestARecordingMayBeginInMidPlay(t *testing.T) {
	g := newGarden(t)
	g.fiddle(1, 50)
	wantSameEnd(t, g, g.record(0, func() { g.fiddle(2, 50) }))
}

func TestTheVersion1FixturePlays(t *testing.T) {
	file := testtool.Archived(t, "testdata/v1.replay", func() []byte { return eventful(newGarden(t)) })
	r, g := read(t, file), newGarden(t)
	if err := g.replay(r); err != nil && replay.Simulation() == r.Simulation {
		t.Errorf("%v; if that is meant, raise replay.Simulation", err)
	}
	w := g.World()
	got := []float32{float32(r.Ticks), float32(g.tick()), float32(w.Len()), float32(ecs.ReadResource[Purse](w).Coins), ecs.ReadResource[Walker](w).At.X}
	if want := []float32{245, 108, 1, 28, -9.707107}; !slices.Equal(got, want) || r.Game != "Garden" || r.Seed != 7 || r.Cut {
		t.Errorf("ticks played, tick, plants, coins and x are %v, want %v; header %+v", got, want, r.Header)
	}
}

// drifting is a garden whose plants get an extra inch in tick 70.
func drifting(t *testing.T) garden {
	g := newGarden(t)
	g.Add(app.PostTick, "drift", func(s *app.Setup) func() {
		plants, clock := ecs.NodesOf[struct{ Plant *Plant }](s), ecs.ReadResource[app.Clock](s)
		return func() {
			for n := range plants.All() {
				if clock.Tick == 70 {
					n.Plant.Height++
				}
			}
		}
	})
	return g
}

func TestADesyncNamesItsCheckpointAndTypes(t *testing.T) {
	for every, want := range map[int]replay.Desync{0: {After: 120, Agreed: 60}, 1: {After: 71, Agreed: 70}} {
		g := newGarden(t)
		r := read(t, g.record(every, func() { g.fiddle(1, 200) }))
		for simulation, end := range map[int]uint64{replay.Simulation(): want.After, replay.Simulation() + 1: r.Ticks} {
			other := drifting(t)
			r.Simulation = simulation
			got, ok := errors.AsType[*replay.Desync](other.replay(r))
			if !ok || got.After != want.After || got.Agreed != want.Agreed || !slices.Equal(got.Parts, []string{"component Plant"}) || other.tick() != end {
				t.Errorf("every %d, simulation %d: stopped at %d with %v", every, simulation, other.tick(), got)
			}
		}
	}
}

func TestBlocksAndMembersOfLaterReleasesArePassedOver(t *testing.T) {
	file := wire.AppendBlock(wire.Recording.Begin(), 'H', []byte(`{"tick_rate": 60, "camera": {"zoom": 2}}`))
	for _, records := range []string{"\x02\x07", "\x02\x02\x06"} { // 7 ticks; 2 more, and the end
		file = wire.AppendBlock(wire.AppendBlock(file, 'R', []byte(records)), 'v', []byte("a voice"))
	}
	if r := read(t, file); r.Ticks != 9 || r.Cut {
		t.Errorf("%d ticks, cut %v", r.Ticks, r.Cut)
	}
}

func TestActionsAreMatchedByName(t *testing.T) {
	g := newGarden(t)
	r := read(t, g.record(0, func() { g.fiddle(1, 200) }))
	r.Simulation++
	later := newGarden(t, input.Button("dig", "X"))
	wantError(t, later.replay(r), "in resource InputState;")
	if later.World().Len() != g.World().Len() || g.World().Len() == 0 {
		t.Errorf("%d plants, want %d", later.World().Len(), g.World().Len())
	}
}

func TestEditsMarkTheRecording(t *testing.T) {
	for why, edit := range map[string]func(garden){
		"reloaded main.lua":                     func(g garden) { event.Publish(g.Bus(), app.Edited{Why: "reloaded main.lua"}) },
		"changed between ticks: resource Purse": func(g garden) { ecs.ResourceOf[Purse](g.World()).Coins++ },
	} {
		g := newGarden(t)
		r := read(t, g.record(10, func() {
			must(t, g.Step(20))
			edit(g)
			ecs.ResourceOf[Purse](g.World()).Coins++
			must(t, g.Step(20))
		}))
		if r.Edited == nil || *r.Edited != (replay.Edit{After: 20, Why: why}) {
			t.Errorf("edited %+v, want %q", r.Edited, why)
		}
		again := newGarden(t)
		if wantError(t, again.replay(r), "after 30 ticks, in resource Purse"); again.tick() != 40 {
			t.Errorf("playing stopped at tick %d", again.tick())
		}
	}
}

func TestTheTickThatFailedIsRecorded(t *testing.T) {
	fragile := func(a *app.App) error {
		a.Add(app.PostTick, "fragile", func(s *app.Setup) func() {
			walker := ecs.ReadResource[Walker](s)
			return func() {
				if walker.At != (geom.Vec2{}) {
					panic("it moved")
				}
			}
		})
		return nil
	}
	g := newGarden(t, fragile)
	file := g.record(0, func() {
		must(t, g.Step(5))
		g.keys.SetButton(input.KeyLeft, true)
		wantError(t, g.Play(), "it moved")
	})
	wantError(t, newGarden(t, fragile).replay(read(t, file)), "it moved")
}

// disk can be read while it is written, and can fill up.
type disk struct {
	sync.Mutex
	data []byte
	full bool
}

func (d *disk) Write(data []byte) (int, error) {
	d.Lock()
	defer d.Unlock()
	if d.full {
		return 0, io.ErrShortWrite
	}
	d.data = append(d.data, data...)
	return len(data), nil
}

func TestARecordingThatWasNeverClosedPlaysToItsLastTick(t *testing.T) {
	g, out := newGarden(t), new(disk)
	recorder, err := replay.Record(g.App, out, replay.RecordOptions{})
	must(t, err)
	g.fiddle(1, 100)
	var r *replay.Recording
	for deadline := time.Now().Add(time.Minute); r == nil || r.Ticks < g.tick(); time.Sleep(10 * time.Millisecond) {
		out.Lock()
		r, err = replay.Decode(out.data)
		out.full = err == nil && r.Ticks == g.tick()
		out.Unlock()
		if time.Now().After(deadline) {
			t.Fatalf("the ticks were not written: %v", err)
		}
	}
	again := newGarden(t)
	if err := again.replay(r); err != nil || !r.Cut || again.hash() != g.hash() {
		t.Errorf("%v; cut %v, hash %x, want %x", err, r.Cut, again.hash(), g.hash())
	}
	if err := recorder.Close(); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("closing on a full disk gave %v", err)
	}
}

func TestABadFileIsRefusedOrPlaysWhatIsWhole(t *testing.T) {
	g := newGarden(t)
	good := g.record(0, func() {
		g.fiddle(1, 20)
		time.Sleep(600 * time.Millisecond) // so that there are two blocks
		g.fiddle(2, 20)
	})
	for n := 1; n < len(good); n++ {
		for _, zeros := range []int{0, 4096} { // a kill, and a power cut
			r, err := replay.Decode(append(good[:n:n], make([]byte, zeros)...))
			switch {
			case err == nil && (r.Cut || zeros > 0):
				must(t, newGarden(t).replay(r))
			case zeros == 0:
				wantError(t, err, "cut short")
			}
		}
		bad := slices.Clone(good)
		bad[n] ^= 1 << (n % 8)
		if _, err := replay.Decode(bad); err == nil {
			t.Fatalf("a flipped bit in byte %d went unnoticed", n)
		}
	}
	aSave, err := g.saves.Encode()
	must(t, err)
	for words, data := range map[string][]byte{
		"an empty file":                       nil,
		"a Shoal save, not a Shoal recording": aSave,
		"format version 9":                    slices.Concat(good[:8], []byte{9}, good[9:]),
		"damaged":                             withRecords([]byte{1, 0xff, 0xff, 0xff, 0xff, 0x07}),
	} {
		_, err := replay.Decode(data)
		wantError(t, err, words)
	}
	r := read(t, good)
	r.TickRate = 30
	wantError(t, newGarden(t).replay(r), "30 ticks a second")
}

// withRecords gives any records good checksums, so that the checks behind them are reached.
func withRecords(records []byte) []byte {
	header := `{"simulation": 0, "tick_rate": 60, "actions": ["sow", "move"]}`
	return wire.AppendBlock(wire.AppendBlock(wire.Recording.Begin(), 'H', []byte(header)), 'R', records)
}

func FuzzRead(f *testing.F) {
	file, err := os.ReadFile("testdata/v1.replay")
	must(f, err)
	f.Add(file)
	blocks, err := wire.Recording.Open(file)
	must(f, err)
	for !blocks.Done() {
		_, payload, err := blocks.Next()
		must(f, err)
		f.Add(bytes.Clone(payload))
	}
	f.Add([]byte{1, 1, 2, 2, 0, 0, 0x80, 0x3f, 0, 0, 0, 0, 0, 0, 2, 9, 4, 1, 'x', 6})
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, withRecords(data)} {
			r, err := replay.Decode(file)
			if err != nil || r.Ticks > 300 {
				continue
			}
			g := newGarden(t)
			g.saves.MaxBytes = 16 << 20
			if err := g.replay(r); err == nil && !g.Done() {
				t.Errorf("it did not end after its %d ticks", r.Ticks)
			}
		}
	})
}
