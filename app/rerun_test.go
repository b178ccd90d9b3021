package app_test

import (
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
)

func TestRerunRunsOneSetAndDropsItsEvents(t *testing.T) {
	type footstep struct{}
	a := app.New(app.Config{Workers: 1})
	defer a.Close()
	var walked, listened, heard int
	a.Add(app.Tick, "walk", func(s *app.Setup) func() {
		steps := ecs.SenderOf[footstep](s)
		return func() { walked++; steps.Send(footstep{}) }
	}, app.In("again"))
	a.Add(app.PostTick, "listen", func(s *app.Setup) func() {
		steps := ecs.ReceiverOf[footstep](s)
		return func() { listened++; heard += len(steps.Read()) }
	})
	for _, err := range []error{a.Step(1), a.Rerun("again"), a.Step(1)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if tick := ecs.ReadResource[app.Clock](a.World()).Tick; walked != 3 || listened != 2 || heard != 2 || tick != 2 {
		t.Errorf("walked %d, listened %d, heard %d, at tick %d; want 3, 2, 2, 2", walked, listened, heard, tick)
	}
}
