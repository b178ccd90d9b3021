package app_test

import (
	"log/slog"
	"runtime"
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
)

type (
	height  struct{ Y int }
	heights struct{ Height *height }
)

// loopProbe notes whether the compiler left a call that it could have inlined.
type loopProbe struct{ slow bool }

func (p *loopProbe) tiny() { p.note() }

//go:noinline
func (p *loopProbe) note() {
	var counters [4]uintptr
	runtime.Callers(1, counters[:])
	frames := runtime.CallersFrames(counters[:])
	frames.Next()
	tiny, _ := frames.Next()
	p.slow = tiny.Func != nil
}

func smallMaker(p *loopProbe) app.System {
	return func(s *app.Setup) func() {
		ecs.NodesOf[heights](s)
		return func() { p.tiny() }
	}
}

//go:noinline
func keptMaker(p *loopProbe) app.System {
	return func(s *app.Setup) func() {
		ecs.NodesOf[heights](s)
		return func() { p.tiny() }
	}
}

func (p *loopProbe) smallRun() func() { return func() { p.tiny() } }

type byValue struct{ p *loopProbe }

//go:noinline
func (v byValue) maker() app.System {
	return func(s *app.Setup) func() {
		ecs.NodesOf[heights](s)
		return func() { v.p.tiny() }
	}
}

func TestASystemThatGoCompiledSlowlyIsWarnedOfOnceItLoopsOverMany(t *testing.T) {
	var probe loopProbe
	if probe.tiny(); probe.slow {
		t.Skip("this build inlines nothing")
	}
	var log strings.Builder
	a := app.New(app.Config{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	defer a.Close()
	probes := map[string]*loopProbe{"small": {}, "kept": {}, "method": {}, "run": {}}
	a.Add(app.Tick, "small", smallMaker(probes["small"]))
	a.Add(app.Tick, "kept", keptMaker(probes["kept"]))
	a.Add(app.Tick, "method", byValue{probes["method"]}.maker())
	a.Add(app.Tick, "run", func(s *app.Setup) func() {
		ecs.NodesOf[heights](s)
		return probes["run"].smallRun()
	})
	for _, n := range []int{10, 5000} {
		if log.Len() > 0 {
			t.Fatalf("a small world was warned: %s", &log)
		}
		ecs.BundleOf[struct{ Height height }](a.World()).SpawnN(n, struct{ Height height }{})
		if err := a.Step(3); err != nil {
			t.Fatal(err)
		}
	}
	for name, p := range probes {
		if warnings := strings.Count(log.String(), "system="+name+" "); (warnings == 1) != p.slow || warnings > 1 {
			t.Errorf("%s is slow: %v, and has %d warnings in:\n%s", name, p.slow, warnings, &log)
		}
	}
	if probes["small"].slow && !strings.Contains(log.String(), "function=smallMaker") {
		t.Errorf("the function is not named: %s", &log)
	}
}
