package app_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
)

type footstep struct{}

func noErrors(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestAPartialPassRunsOneSetAndDropsItsEventsAndEffects(t *testing.T) {
	a := app.New(app.Config{Workers: 1})
	defer a.Close()
	var walked []uint64
	var listened, heard, printed int
	a.Add(app.Tick, "walk", func(s *app.Setup) func() {
		steps := ecs.SenderOf[footstep](s)
		clock := ecs.ReadResource[app.Clock](s)
		return func() {
			walked = append(walked, clock.Tick)
			steps.Send(footstep{})
			s.Outlet().Do(func() { printed++ })
		}
	}, app.In("predicted"))
	a.Add(app.PostTick, "listen", func(s *app.Setup) func() {
		steps := ecs.ReceiverOf[footstep](s)
		return func() { listened++; heard += len(steps.Read()) }
	})
	noErrors(t, a.Step(3), a.Resimulate(app.Resimulation{Ticks: 2, Only: []string{"predicted"}}), a.Step(1))
	if !slices.Equal(walked, []uint64{0, 1, 2, 1, 2, 3}) || listened != 4 || heard != 4 || printed != 4 {
		t.Errorf("walked at %v, listened %d, heard %d, printed %d", walked, listened, heard, printed)
	}
}

func TestAFailedPartialPassLeavesTheClockAndEventsAsTheyWere(t *testing.T) {
	a := app.New(app.Config{Workers: 1})
	defer a.Close()
	heard := 0
	a.Add(app.Tick, "walk", func(s *app.Setup) func() {
		steps, listener := ecs.SenderOf[footstep](s), ecs.ReceiverOf[footstep](s)
		return func() {
			if s.Pass() == app.PartialPass {
				panic("tripped")
			}
			steps.Send(footstep{})
			heard += len(listener.Read())
		}
	})
	noErrors(t, a.Step(3))
	wantError(t, a.Resimulate(app.Resimulation{Ticks: 2, Only: []string{"walk"}}), "tripped")
	noErrors(t, a.Step(1))
	if ticks(a) != 4 || heard != 4 {
		t.Errorf("heard %d in %d ticks", heard, ticks(a))
	}
}

func TestResimulateRefusesMisuse(t *testing.T) {
	for want, phase := range map[string]app.Phase{"inside a tick": app.Tick, "either From or Only": app.Frame} {
		a := app.New(app.Config{Workers: 1})
		a.Add(phase, "redo", func(s *app.Setup) func() {
			s.World()
			return func() { s.Fail(a.Resimulate(app.Resimulation{Ticks: 1})) }
		})
		wantError(t, a.Play(), want)
		a.Close()
	}
}

func TestRestorePublishesAndDropsHeldEffectsUnlessItFails(t *testing.T) {
	for _, failure := range []error{nil, errors.New("damaged")} {
		a := app.New(app.Config{Workers: 1})
		var printed, restored int
		a.Add(app.Tick, "print", func(s *app.Setup) func() {
			return func() { s.Outlet().Do(func() { printed++ }) }
		})
		event.Subscribe(a.Bus(), func(app.Restored) { restored++ })
		a.Outlet().Confirm(1)
		noErrors(t, a.Step(3))
		err := a.Restore(func(*ecs.World) error { return failure })
		a.Outlet().Confirm(3)
		a.Close()
		want := [2]int{1, 1}
		if failure != nil {
			want = [2]int{3, 0}
		}
		if !errors.Is(err, failure) || [2]int{printed, restored} != want {
			t.Errorf("with %v: printed %d and restored %d, with error %v", failure, printed, restored, err)
		}
	}
}

func TestARollbackOfSteadyTicksAllocatesNothing(t *testing.T) {
	a := app.New(app.Config{Workers: 1})
	defer a.Close()
	a.Add(app.Tick, "walk", func(s *app.Setup) func() {
		steps := ecs.SenderOf[footstep](s)
		return func() { steps.Send(footstep{}) }
	})
	heard := 0
	a.Add(app.Frame, "listen", func(s *app.Setup) func() {
		steps := app.EffectsOf(s, func(footstep, footstep) bool { return true })
		return func() { heard += len(steps.Read()) }
	})
	noErrors(t, a.Start())
	a.Outlet().Confirm(0)
	var before ecs.Snapshot
	allocations := testing.AllocsPerRun(20, func() {
		a.World().Snapshot(&before)
		noErrors(t, a.Play(), a.Play(), a.Resimulate(app.Resimulation{From: &before, Ticks: 2}))
		a.Outlet().Confirm(ecs.ReadResource[app.Clock](a.World()).Tick)
	})
	if allocations > 0 || heard != 42 {
		t.Errorf("%v allocations, and %d footsteps in 42 ticks", allocations, heard)
	}
}
