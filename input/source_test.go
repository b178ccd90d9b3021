package input_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

func TestSourcesComposeInTheirOrder(t *testing.T) {
	r := newRig(t, input.Play("moves.txt", []byte("0 pointer 1 0")))
	digit := func(d float32) input.Source {
		return func(_ uint64, in *input.Tick) { in.Players[0].Pointer.X = in.Players[0].Pointer.X*10 + d }
	}
	r.m.SetSource(input.FromRecording, digit(4))
	r.m.Supply(digit(2))
	r.m.SetSource(input.FromNetwork, digit(3))
	r.frame(1)
	r.m.Supply(nil)
	r.frame(1)
	if all, fewer := r.ticks[0].Players[0].Pointer.X, r.ticks[1].Players[0].Pointer.X; all != 1234 || fewer != 134 {
		t.Errorf("the sources made %v, and then %v", all, fewer)
	}
}

// duel is a game in which each press of "fire" spawns a bullet, makes a sound and prints.
type duel struct {
	*app.App
	printed []string
	heard   []bang // through the outlet
	seen    int    // by a plain receiver
	log     bytes.Buffer
}

type (
	bang   struct{ Tick, Player, Luck int }
	Bullet struct{ Luck int }
)

func newDuel(t *testing.T) *duel {
	d := new(duel)
	d.App = app.New(app.Config{Seed: 3, Workers: 1, TickRate: 50, Logger: slog.New(slog.NewTextHandler(&d.log, nil))})
	t.Cleanup(d.Close)
	d.Add(app.Tick, "shoot", func(s *app.Setup) func() {
		fire := input.ActionOf(s, "fire")
		bullets := ecs.BundleOf[struct{ Bullet Bullet }](s)
		bangs := ecs.SenderOf[bang](s)
		clock := ecs.ReadResource[app.Clock](s)
		dice := ecs.RandOf(s)
		return func() {
			for player := range 2 {
				if fire.For(player).Pressed() {
					shot := bang{int(clock.Tick), player, int(dice.Uint64() % 1000)}
					bullets.Spawn(struct{ Bullet Bullet }{Bullet{shot.Luck}})
					bangs.Send(shot)
					s.Outlet().Do(func() { d.printed = append(d.printed, fmt.Sprint(shot)) })
					s.Logger().Info("shot")
				}
			}
		}
	})
	d.Add(app.Frame, "listen", func(s *app.Setup) func() {
		bangs := app.EffectsOf(s, func(a, b bang) bool { return a.Player == b.Player })
		return func() { d.heard = append(d.heard, bangs.Read()...) }
	})
	d.Add(app.Frame, "watch", func(s *app.Setup) func() {
		bangs := ecs.ReceiverOf[bang](s)
		return func() { d.seen += len(bangs.Read()) }
	})
	if err := d.Use(input.Button("fire", ""), (*app.App).Start); err != nil {
		t.Fatal(err)
	}
	return d
}

func (d *duel) setSource(source input.Source) {
	ecs.ResourceOf[input.Map](d.World()).SetSource(input.FromNetwork, source)
}

func (d *duel) frames(t *testing.T, n, ticksEach int) {
	t.Helper()
	for range n {
		if err := d.Frame(time.Duration(ticksEach) * 20 * time.Millisecond); err != nil {
			t.Fatal(err)
		}
	}
}

func setFire(in *input.Tick, players ...float32) {
	in.Players = in.Players[:0]
	for _, fire := range players {
		in.Players = append(in.Players, input.Player{Actions: []geom.Vec2{{}, {X: fire}}})
	}
}

// randomDuel returns both players' "fire" for each tick, with none in the last ten.
func randomDuel(seed uint64, ticks int) (fire [][2]float32, source input.Source) {
	dice := rand.New(rand.NewPCG(seed, 0))
	fire = make([][2]float32, ticks)
	for i := range ticks - 10 {
		fire[i] = [2]float32{float32(dice.IntN(2)), float32(dice.IntN(2))}
	}
	return fire, func(tick uint64, in *input.Tick) { setFire(in, fire[tick][:]...) }
}

// The second player's input comes some ticks late, and is guessed until then. The game must
// end as one that knew it all along.
func TestRollbackCorrectsTheWorldAndReleasesEachEffectOnce(t *testing.T) {
	const ticks, lag = 120, 4
	for seed := range uint64(6) {
		fire, truth := randomDuel(seed, ticks)
		ticksEach := int(seed%3) + 1
		want := newDuel(t)
		want.setSource(truth)
		want.frames(t, ticks/ticksEach, ticksEach)

		d := newDuel(t)
		w := d.World()
		ecs.ResourceOf[app.Verifier](w).On = seed >= 3 // which must change nothing
		clock := ecs.ReadResource[app.Clock](w)
		var known uint64 // the second player's input has come for the ticks before this
		guess := func(tick uint64, in *input.Tick) {
			var other float32
			if tick < known {
				other = fire[tick][1]
			}
			setFire(in, fire[tick][0], other)
		}
		var snapshots [lag + 1]ecs.Snapshot
		before := func(tick uint64) *ecs.Snapshot { return &snapshots[tick%(lag+1)] }
		keep := func() { w.Snapshot(before(clock.Tick)) }
		d.setSource(guess)
		d.Outlet().Confirm(0)
		live := 0
		event.Subscribe(d.Bus(), func(app.Ticking) {
			live++
			keep()
			if clock.Tick < lag {
				return
			}
			known++
			if fire[known-1][1] != 0 {
				back := app.Resimulation{From: before(known - 1), Ticks: lag, After: keep}
				if err := input.Resimulate(d.App, back, guess); err != nil {
					t.Error(err)
				}
			}
			d.Outlet().Confirm(known)
			confirmed := slices.IndexFunc(want.heard, func(b bang) bool { return b.Tick >= int(known) })
			if confirmed >= 0 && len(d.printed) != confirmed {
				t.Errorf("seed %d: %d lines are out with %d ticks confirmed, want %d", seed, len(d.printed), known, confirmed)
			}
		})
		d.frames(t, ticks/ticksEach, ticksEach)

		if w.Hash() != want.World().Hash() || live != ticks {
			t.Errorf("seed %d: the hash differs, or %d ticks were live", seed, live)
		}
		if !slices.Equal(d.printed, want.printed) || strings.Count(d.log.String(), "shot") != len(want.printed) {
			t.Errorf("seed %d: printed %v, want %v, and logged\n%s", seed, d.printed, want.printed, &d.log)
		}
		if got := shots(d.heard); !slices.Equal(got, shots(want.heard)) || len(got) < 20 {
			t.Errorf("seed %d: heard %v, want %v", seed, got, shots(want.heard))
		}
	}
}

// shots returns who fired in which tick, sorted.
func shots(bangs []bang) (all []int) {
	for _, b := range bangs {
		all = append(all, b.Tick*2+b.Player)
	}
	slices.Sort(all)
	return all
}

func TestVerifyingLosesAndRepeatsNoEffect(t *testing.T) {
	_, source := randomDuel(1, 60)
	want, d := newDuel(t), newDuel(t)
	ecs.ResourceOf[app.Verifier](d.World()).On = true
	for _, game := range []*duel{want, d} {
		game.setSource(source)
		game.frames(t, 10, 3)
	}
	if !slices.Equal(d.heard, want.heard) || !slices.Equal(d.printed, want.printed) || len(d.heard) == 0 {
		t.Errorf("heard %v and printed %v, want %v", d.heard, d.printed, want.heard)
	}
}

func TestAPlainPerFrameReceiverGetsARepeatedTicksEventsOnce(t *testing.T) {
	d := newDuel(t)
	source := func(tick uint64, in *input.Tick) { setFire(in, float32(1-tick%2)) }
	d.setSource(source)
	var start ecs.Snapshot
	d.World().Snapshot(&start)
	d.frames(t, 2, 1) // a shot that a frame has seen
	err := d.Step(2)  // and one that none has
	if err == nil {
		err = input.Resimulate(d.App, app.Resimulation{From: &start, Ticks: 4}, source)
	}
	d.frames(t, 1, 0)
	if err != nil || d.seen != 2 || len(d.heard) != 2 || len(d.printed) != 2 {
		t.Errorf("saw %d, heard %v, printed %v, with error %v", d.seen, d.heard, d.printed, err)
	}
}

func TestAPartialPassHasItsHistoryAndLeavesTheInputAsItWas(t *testing.T) {
	r := newRig(t)
	var pressed []uint64
	r.app.Add(app.Tick, "steer", func(s *app.Setup) func() {
		fire := input.ActionOf(s, "fire")
		clock := ecs.ReadResource[app.Clock](s)
		return func() {
			if fire.Pressed() {
				pressed = append(pressed, clock.Tick)
			}
		}
	})
	r.must(r.app.Step(10))
	hash := r.app.World().Hash()
	held := map[uint64]float32{5: 1, 6: 1, 8: 1}
	history := func(tick uint64, in *input.Tick) { setFire(in, held[tick]) }
	r.must(input.Resimulate(r.app, app.Resimulation{Ticks: 4, Only: []string{"steer"}}, history))
	if !slices.Equal(pressed, []uint64{8}) || len(r.ticks) != 10 || r.app.World().Hash() != hash {
		t.Errorf("presses at %v, %d ticks noted, or the hash has changed", pressed, len(r.ticks))
	}
}

type (
	Sword      struct{}
	Buy[T any] struct{ Count int }
)

func TestAGenericCommandIsReadUnderTheNameThatFormat1Recorded(t *testing.T) {
	if name := input.CommandName[Buy[Sword]](); name != "input_test.Buy[Sword]" {
		t.Errorf("its name is %q", name)
	}
	r := newRig(t)
	old := input.Command{Type: fmt.Sprintf("%T", Buy[Sword]{}), JSON: `{"Count":2}`}
	r.m.SetSource(input.FromRecording, func(_ uint64, in *input.Tick) { in.Players[0].Commands = []input.Command{old} })
	r.frame(1)
	count := 0
	for _, buy := range input.CommandsOf[Buy[Sword]](r.app.World()).All() {
		count += buy.Count
	}
	if count != 2 || !strings.Contains(old.Type, "/") {
		t.Errorf("%s bought %d", old.Type, count)
	}
}

func TestOnlyDeclaredCommandsAreNotices(t *testing.T) {
	r := newRig(t, input.Notice[Sword])
	is := func(name string) bool { return r.m.IsNotice(input.Command{Type: name}) }
	if !is(input.CommandName[Sword]()) || is(input.CommandName[Buy[Sword]]()) {
		t.Error("Sword is not a notice, or Buy is")
	}
}
