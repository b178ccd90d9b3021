package app_test

import (
	"slices"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
)

type (
	ember struct{ Heat int }
	spark struct{}
)

func TestADormantSystemWakesInTheVeryTickThatNeedsIt(t *testing.T) {
	causes := map[string]app.System{
		"a component": func(s *app.Setup) func() {
			embers := ecs.BundleOf[struct{ Ember ember }](s.World())
			return func() { s.World().Despawn(embers.Spawn(struct{ Ember ember }{})) }
		},
		"an event": func(s *app.Setup) func() {
			sparks := ecs.SenderOf[spark](s)
			return func() { sparks.Send(spark{}) }
		},
	}
	for name, cause := range causes {
		a := app.New(app.Config{})
		defer a.Close()
		clock := ecs.ReadResource[app.Clock](a.World())
		var ran []uint64
		a.Add(app.Tick, "cause", cause, app.If(func(*app.Setup) func() bool { return func() bool { return clock.Tick == 2 } }))
		a.Add(app.Tick, "sleeper", func(s *app.Setup) func() {
			ecs.ReceiverOf[spark](s)
			return func() { ran = append(ran, clock.Tick) }
		}, app.Needs[ember]())
		if err := a.Step(4); err != nil || !slices.Equal(ran, []uint64{2, 3}) {
			t.Errorf("after %s it ran in the ticks %v: %v", name, ran, err)
		}
	}
}

func TestARestoreWakesEverySystem(t *testing.T) {
	a := app.New(app.Config{})
	defer a.Close()
	runs := 0
	a.Add(app.Tick, "sleeper", func(*app.Setup) func() { return func() { runs++ } }, app.Needs[ember]())
	_ = a.Step(1)
	var s ecs.Snapshot
	a.World().Snapshot(&s)
	a.World().Restore(&s)
	if err := a.Step(1); err != nil || runs != 1 {
		t.Errorf("it ran %d times: %v", runs, err)
	}
}

func TestAnUnwatchedAppHasFewFramesUnlessItIsPaused(t *testing.T) {
	a := app.New(app.Config{TickRate: 10})
	defer a.Close()
	var deltas []time.Duration
	a.Add(app.Frame, "watch", func(s *app.Setup) func() {
		frame := ecs.ReadResource[app.FrameClock](s)
		return func() { deltas = append(deltas, frame.Delta/time.Millisecond) }
	})
	for i := range 9 {
		a.Pace().Paused = i >= 7
		_ = a.PlayUnwatched(3)
	}
	if ticks := ecs.ReadResource[app.Clock](a.World()).Tick; ticks != 7 || !slices.Equal(deltas, []time.Duration{100, 300, 300, 100, 100}) {
		t.Errorf("%d ticks, and frames of %d ms", ticks, deltas)
	}
}
