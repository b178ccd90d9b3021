package replay_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
)

// The game of these tests, and of the fixture: players walk, and drop seeds that grow.
type (
	Walker struct{ At geom.Vec2 }
	Plant  struct{ Height, Luck int }
	Purse  struct{ Coins int }
	Gift   struct{ Coins int } // a command
	seed   struct{ Plant Plant }
)

func (Gift) StableName() string { return "Gift" }

type garden struct {
	*app.App
	t     testing.TB
	saves *save.Saves
	keys  *input.Devices
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got error %v, want one with %q", err, word)
		}
	}
}

func newGarden(t testing.TB, first ...app.Plugin) garden {
	a := app.New(app.Config{Seed: 7, Workers: 1})
	t.Cleanup(a.Close)
	must(t, a.Use(append(first, input.Button("sow", "Space"), save.Plugin, replay.Plugin)...))
	ecs.ResourceOf[save.Saves](a.World()).Game = "Garden"
	ecs.ResourceOf[input.Map](a.World()).SetPlayers(2)
	a.Add(app.Tick, "walk", walk)
	a.Add(app.Tick, "grow", func(s *app.Setup) func() {
		plants := ecs.NodesOf[struct{ Plant *Plant }](s)
		return func() {
			for n := range plants.All() {
				n.Plant.Height++
			}
		}
	})
	return garden{a, t, ecs.ResourceOf[save.Saves](a.World()), ecs.ResourceOf[input.Devices](a.World())}
}

func walk(s *app.Setup) func() {
	walker, purse, seeds, random := ecs.ResourceOf[Walker](s), ecs.ResourceOf[Purse](s), ecs.BundleOf[seed](s), ecs.RandOf(s)
	move, sow, gifts := input.ActionOf(s, "move"), input.ActionOf(s, "sow"), input.CommandsOf[Gift](s)
	return func() {
		if walker.At = walker.At.Add(move.Axis()); sow.Pressed() {
			seeds.Spawn(seed{Plant{Luck: int(random.Uint64() % 100)}})
		}
		for player, gift := range gifts.All() {
			purse.Coins += gift.Coins * (player + 1)
		}
	}
}

func (g garden) hash() uint64 { return g.World().Hash() }
func (g garden) tick() uint64 { return ecs.ReadResource[app.Clock](g.World()).Tick }

func (g garden) timeline() *replay.Timeline { return ecs.ResourceOf[replay.Timeline](g.World()) }

// fiddle plays frames of uneven length, with random keys, pointers and commands.
func (g garden) fiddle(seed uint64, frames int) {
	r := rand.New(rand.NewPCG(seed, 0))
	for range frames {
		switch r.IntN(8) {
		case 0, 1, 2:
			g.keys.SetButton([]input.Control{input.KeySpace, input.KeyLeft, input.KeyDown}[r.IntN(3)], r.IntN(2) == 0)
		case 3:
			g.keys.SetPointer(geom.Vec2{X: r.Float32()})
		case 4:
			must(g.t, input.SenderOf[Gift](g.World()).For(r.IntN(2)).Send(Gift{r.IntN(9)}))
		}
		must(g.t, g.Frame(time.Duration(r.IntN(50))*time.Millisecond))
	}
}

// record returns the file of what play does.
func (g garden) record(every int, play func()) []byte {
	var file bytes.Buffer
	recorder, err := replay.Record(g.App, &file, replay.RecordOptions{Header: replay.Header{Game: "Garden", Seed: 7}, HashEvery: every, Worlds: g.saves})
	must(g.t, err)
	play()
	must(g.t, errors.Join(recorder.Close(), recorder.Close()))
	return file.Bytes()
}

func read(t testing.TB, file []byte) *replay.Recording {
	t.Helper()
	r, err := replay.Decode(file)
	must(t, err)
	return r
}

// replay plays a recording to its end.
func (g garden) replay(r *replay.Recording) error {
	player, err := replay.Play(g.App, r, replay.PlayOptions{Worlds: g.saves})
	if err != nil {
		return err
	}
	return errors.Join(g.Step(int(min(r.Ticks, 5000))+1), player.Err())
}
