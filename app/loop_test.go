package app_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
)

func ticks(a *app.App) uint64 { return ecs.ReadResource[app.Clock](a.World()).Tick }

func frames(t *testing.T, a *app.App, n int, delta time.Duration) {
	t.Helper()
	for range n {
		must(t, a.Frame(delta))
	}
}

func TestAFrameOfAnHourIsCappedAndTheRestDropped(t *testing.T) {
	a := newApp(t, app.Config{MaxCatchUp: 3})
	frames(t, a, 1, time.Hour)
	frames(t, a, 5, 0)
	if ticks(a) != 3 {
		t.Errorf("%d ticks, want 3", ticks(a))
	}
}

func TestFramesShorterThanAMillisecondLoseNoTime(t *testing.T) {
	a := newApp(t, app.Config{})
	if frames(t, a, 99_999, 100*time.Microsecond); ticks(a) != 599 {
		t.Errorf("%d ticks just before ten seconds", ticks(a))
	}
	if frames(t, a, 1, 100*time.Microsecond); ticks(a) != 600 {
		t.Errorf("%d ticks in ten seconds", ticks(a))
	}
}

func TestPhasesRunInOrderWithRealDeltaAndAlpha(t *testing.T) {
	a := newApp(t, app.Config{TickRate: 100, Workers: 1})
	var log []string
	for phase := app.Compose; phase <= app.Compose; phase-- {
		a.Add(phase, phase.String(), plain(func() { log = append(log, phase.String()) }))
	}
	check := func(err error, want string) {
		t.Helper()
		if must(t, err); strings.Join(log, " ") != want {
			t.Errorf("ran %v, want %s", log, want)
		}
		log = nil
	}
	const tick = "PreTick Tick Physics PostTick"
	check(a.Frame(25*time.Millisecond), "Startup Poll "+tick+" Sample "+tick+" Frame Draw Compose")
	want := app.FrameClock{Frame: 1, Delta: 25 * time.Millisecond, Ticks: 2, Alpha: 0.5}
	if got := *ecs.ReadResource[app.FrameClock](a.World()); got != want {
		t.Errorf("%+v, want %+v", got, want)
	}
	check(a.Frame(time.Millisecond), "Poll Frame Draw Compose")
	check(a.Step(1), tick)
	check(a.Play(), "Poll "+tick+" Frame")
	check(a.Draw(), "Draw Compose")
}

func TestPauseStepAndSpeed(t *testing.T) {
	a := newApp(t, app.Config{TickRate: 100})
	for _, c := range []struct {
		pace  app.Pace
		ticks uint64
	}{
		{app.Pace{Speed: 1}, 10},
		{app.Pace{Speed: 1, Paused: true}, 0},
		{app.Pace{Speed: 1, Paused: true, Steps: 2}, 2},
		{app.Pace{Speed: 1, Hold: true}, 0},
		{app.Pace{Speed: 0.5}, 5},
		{app.Pace{Speed: 8}, 80},
		{app.Pace{Speed: math.NaN()}, 0},
		{app.Pace{Speed: 1}, 10},
	} {
		*a.Pace() = c.pace
		before := ticks(a)
		if frames(t, a, 10, 10*time.Millisecond); ticks(a)-before != c.ticks {
			t.Errorf("%+v: %d ticks, want %d", c.pace, ticks(a)-before, c.ticks)
		}
	}
}

func TestQuitFromAListenerStopsAtThatTick(t *testing.T) {
	a := newApp(t, app.Config{})
	event.Subscribe(a.Bus(), func(e app.Ticked) {
		if e.Ticks == 2 {
			a.Quit()
		}
	})
	if frames(t, a, 3, time.Second); ticks(a) != 2 || !a.Done() {
		t.Errorf("%d ticks, done %v", ticks(a), a.Done())
	}
}

type Click struct{ N int }

func TestEventsSentEachFrameAreReadOnceEachAndStayBoundedInAPause(t *testing.T) {
	a := newApp(t, app.Config{})
	sent, burst := 0, 1
	a.Add(app.Poll, "send", func(s *app.Setup) func() {
		clicks := ecs.SenderOf[Click](s)
		return func() {
			for range burst {
				clicks.Send(Click{sent})
				sent++
			}
		}
	})
	var read [2][]Click
	var receivers [2]*ecs.Receiver[Click]
	for i, phase := range []app.Phase{app.Tick, app.Frame} {
		a.Add(phase, phase.String(), func(s *app.Setup) func() {
			receivers[i] = ecs.ReceiverOf[Click](s)
			return func() { read[i] = append(read[i], receivers[i].Read()...) }
		})
	}
	pause := func(n int) {
		a.Pace().Paused = true
		frames(t, a, n, 5*time.Millisecond)
		a.Pace().Paused = false
		frames(t, a, 1, 50*time.Millisecond)
	}
	frames(t, a, 100, 5*time.Millisecond)
	pause(1000)
	for i, click := range read[0] {
		if click.N != i {
			t.Fatalf("event %d came at place %d", click.N, i)
		}
	}
	if len(read[0]) != sent || !slices.Equal(read[0], read[1]) {
		t.Fatalf("%d sent; %d and %d read", sent, len(read[0]), len(read[1]))
	}

	before := sent
	burst, read = 1000, [2][]Click{}
	pause(500)
	if n := len(read[0]); n > event.Backlog+2*burst || n+receivers[0].Missed() != sent-before || len(read[1]) != sent-before {
		t.Errorf("of %d, the tick read %d and missed %d, and the frame read %d", sent-before, n, receivers[0].Missed(), len(read[1]))
	}
}

func TestPerFrameSystemsLeaveTheHashAlone(t *testing.T) {
	bare, watched := fire(t, app.Config{}), fire(t, app.Config{})
	watched.Add(app.Draw, "watch", func(s *app.Setup) func() {
		ecs.ReceiverOf[Spark](s) // and never reads it
		ecs.ReadResource[Names](s)
		r := ecs.RandOf(s)
		return func() { r.Uint64() }
	})
	frames(t, watched, 100, 7*time.Millisecond)
	if must(t, bare.Step(int(ticks(watched)))); bare.World().Hash() != watched.World().Hash() {
		t.Error("the hashes differ")
	}
}

func TestATickThatPausesIsTheLastOfItsFrame(t *testing.T) {
	a := newApp(t, app.Config{})
	a.Add(app.Tick, "break", func(s *app.Setup) func() {
		pace := ecs.ResourceOf[app.Pace](s)
		return func() { pace.Paused = true }
	})
	frames(t, a, 1, 60*time.Millisecond)
	if alpha := ecs.ReadResource[app.FrameClock](a.World()).Alpha; ticks(a) != 1 || alpha != 1 {
		t.Errorf("%d ticks and an alpha of %v, want 1 and 1", ticks(a), alpha)
	}
}

func TestAPanicInAListenerOfTicksIsAnErrorWithItsLine(t *testing.T) {
	a := newApp(t, app.Config{})
	stop := event.Subscribe(a.Bus(), func(app.Ticking) { panic("not ready") })
	wantError(t, a.Step(1), "listener of app.Ticking", "panicked at", "not ready")
	stop()
	event.Subscribe(a.Bus(), func(app.Ticked) { panic("no score") })
	if wantError(t, a.Step(2), "listener of app.Ticked", "panicked at", "no score"); ticks(a) != 1 {
		t.Errorf("%d ticks, want 1", ticks(a))
	}
}

func TestTheTickRateCanBeSetUntilTheAppStarts(t *testing.T) {
	a := newApp(t, app.Config{})
	a.Add(app.Tick, "idle", func(*app.Setup) func() { return func() {} })
	if a.SetTickRate(0) == nil {
		t.Error("a rate of 0 was taken")
	}
	must(t, a.SetTickRate(20))
	must(t, a.Frame(100*time.Millisecond))
	if clock := ecs.ReadResource[app.Clock](a.World()); *clock != (app.Clock{Tick: 2, Step: 0.05}) {
		t.Errorf("a tenth of a second at 20 ticks gave %+v", *clock)
	}
	if must(t, a.SetTickRate(20)); a.SetTickRate(30) == nil || a.TickRate() != 20 {
		t.Errorf("the rate of a running app became %d", a.TickRate())
	}
}
