package app_test

import (
	"bytes"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/jobs"
)

// stir runs an app whose system shares out work, and returns its hash.
func stir(t *testing.T, config app.Config) uint64 {
	type cells struct{ Values [64]uint64 }
	a := app.New(config)
	defer a.Close()
	a.Add(app.Tick, "stir", func(s *app.Setup) func() {
		c := ecs.ResourceOf[cells](s)
		step := func(i int) { c.Values[i] = c.Values[i]*31 + uint64(i) + config.Seed }
		return func() { a.World().Jobs().Run(len(c.Values), step) }
	})
	if err := a.Step(100); err != nil {
		t.Error(err)
	}
	return a.World().Hash()
}

func TestManyAppsStepOnOnePoolAndLeaveItOpen(t *testing.T) {
	pool := jobs.NewPool(3)
	defer pool.Close()
	var apps sync.WaitGroup
	for seed := range uint64(12) {
		apps.Go(func() {
			if stir(t, app.Config{Seed: seed, Pool: pool}) != stir(t, app.Config{Seed: seed, Workers: 1}) {
				t.Errorf("seed %d has another hash on the shared pool", seed)
			}
		})
	}
	apps.Wait()

	// Two steps can meet only if the pool still has a worker besides the caller.
	meet := make(chan struct{})
	pool.Run(2, func(int) {
		select {
		case meet <- struct{}{}:
		case <-meet:
		case <-time.After(10 * time.Second):
			t.Error("closing an app closed the shared pool")
		}
	})
}

func TestEachAppHasItsOwnLogger(t *testing.T) {
	for _, name := range []string{"red", "blue"} {
		var log bytes.Buffer
		a := app.New(app.Config{Workers: 1, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		a.Add(app.Tick, "talk", func(s *app.Setup) func() {
			return func() { s.Logger().With("room", name).Info("tick") }
		})
		err := a.Step(2)
		a.Close()
		if err != nil || strings.Count(log.String(), "room="+name) != 2 {
			t.Errorf("%s logged %q, with error %v", name, &log, err)
		}
	}
}

func TestAnOrderErrorNamesItsSystems(t *testing.T) {
	nothing := func(*app.Setup) func() { return func() {} }
	for after, want := range map[string][]string{"b": {"a", "b"}, "nobody": {"a"}, "late": {"a"}} {
		a := app.New(app.Config{Workers: 1})
		a.Add(app.Tick, "a", nothing, app.After(after))
		a.Add(app.Tick, "b", nothing, app.After("a"))
		a.Add(app.Frame, "late", nothing)
		fault, ok := errors.AsType[*app.OrderError](a.Start())
		a.Close()
		if !ok || !slices.Equal(slices.Sorted(slices.Values(fault.Systems)), want) {
			t.Errorf("after %q: got %#v, want the systems %v", after, fault, want)
		}
	}
}

func TestTheFirstHandlerThatTakesAFailureEndsTheOffer(t *testing.T) {
	a := app.New(app.Config{Workers: 1})
	defer a.Close()
	mendable := errors.New("mendable")
	offers := 0
	a.OnFailure(func(err error) bool { return errors.Is(err, mendable) })
	a.OnFailure(func(error) bool { offers++; return false })
	if !a.HandleFailure(mendable) || a.HandleFailure(errors.New("fatal")) || offers != 1 {
		t.Errorf("the second handler had %d offers", offers)
	}
}
