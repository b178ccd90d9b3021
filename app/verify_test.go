package app_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
)

type (
	purse struct{ Coins int }
	vault struct{ Coins int }
	chest struct{ Purse purse }
)

// banking has an honest system on each side of the one under test.
func banking(t *testing.T, verify bool, middle app.System) *app.App {
	a := app.New(app.Config{Workers: 2})
	t.Cleanup(a.Close)
	ecs.ResourceOf[app.Verifier](a.World()).On = verify
	a.Add(app.Tick, "earn", func(s *app.Setup) func() {
		p, rand := ecs.ResourceOf[purse](s), ecs.RandOf(s)
		return func() { p.Coins += int(rand.Uint64() % 9) }
	})
	a.Add(app.Tick, "middle", middle)
	a.Add(app.Tick, "bank", func(s *app.Setup) func() {
		p, v := ecs.ReadResource[purse](s), ecs.ResourceOf[vault](s)
		return func() { v.Coins += p.Coins }
	})
	return a
}

func TestVerifierNamesTheFirstSystemThatDiffers(t *testing.T) {
	for part, hidden := range map[string]app.System{
		"resource purse": func(s *app.Setup) func() {
			p, clock, calls := ecs.ResourceOf[purse](s), ecs.ReadResource[app.Clock](s), 0
			return func() {
				if calls++; clock.Tick == 3 {
					p.Coins += calls
				}
			}
		},
		"component purse": func(s *app.Setup) func() {
			chests, clock, calls := ecs.BundleOf[chest](s), ecs.ReadResource[app.Clock](s), 0
			return func() {
				if calls++; clock.Tick == 3 {
					chests.Spawn(chest{purse{calls}})
				}
			}
		},
	} {
		err := banking(t, true, hidden).Step(9)
		failure, ok := errors.AsType[*app.SystemError](err)
		if !ok || failure.System != "middle" || !strings.Contains(err.Error(), "tick 3 ") || !strings.Contains(err.Error(), "in "+part+":") {
			t.Errorf("%s: got %v", part, err)
		}
	}
}

func TestVerifierRunsAnUncheckedSystemOnce(t *testing.T) {
	coroutine := func(s *app.Setup) func() {
		p, calls := ecs.ResourceOf[purse](s.World()), 0
		verifier := ecs.ReadResource[app.Verifier](s)
		return func() {
			verifier.Skip("intro.lua")
			calls++
			p.Coins += calls
		}
	}
	plain, verified := banking(t, false, coroutine), banking(t, true, coroutine)
	if err := errors.Join(plain.Step(9), verified.Step(9)); err != nil {
		t.Fatal(err)
	}
	if plain.World().Hash() != verified.World().Hash() {
		t.Error("verifying changed the game")
	}
	if got := ecs.ReadResource[app.Verifier](verified.World()).Unchecked(); !slices.Equal(got, []string{"intro.lua"}) {
		t.Errorf("unchecked: %q", got)
	}
	verified.Add(app.PostTick, "late", func(s *app.Setup) func() {
		v, calls := ecs.ResourceOf[vault](s), 0
		return func() { calls++; v.Coins = calls }
	})
	if err := verified.Step(1); err == nil || !strings.Contains(err.Error(), `"late"`) {
		t.Errorf("a system after the unchecked one: got %v", err)
	}
}

func TestVerifierSkipsTheTickOfASystemThatSharesTheWorld(t *testing.T) {
	calls := 0
	a := banking(t, true, func(s *app.Setup) func() {
		verifier := ecs.ReadResource[app.Verifier](s)
		return func() { calls++; verifier.Skip("a counter") }
	})
	if err := a.Step(5); err != nil || calls != 5 {
		t.Errorf("%d calls, %v", calls, err)
	}
}

func TestAFramesReceiverGetsEachEventOfSeveralVerifiedTicksOnce(t *testing.T) {
	a := app.New(app.Config{Workers: 1})
	t.Cleanup(a.Close)
	ecs.ResourceOf[app.Verifier](a.World()).On = true
	a.Add(app.Tick, "pay", func(s *app.Setup) func() {
		payments, clock := ecs.SenderOf[purse](s), ecs.ReadResource[app.Clock](s)
		return func() { payments.Send(purse{int(clock.Tick)}) }
	})
	var got []purse
	a.Add(app.Frame, "count", func(s *app.Setup) func() {
		payments := ecs.ReceiverOf[purse](s)
		return func() { got = append(got, payments.Read()...) }
	})
	for range 2 {
		if err := a.Frame(51 * time.Millisecond); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(got, []purse{{0}, {1}, {2}, {3}, {4}, {5}}) {
		t.Errorf("got %v", got)
	}
}
