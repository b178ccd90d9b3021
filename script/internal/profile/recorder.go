// Package profile finds where scripts spend their time. Start at [Recorder].
//
// A machine says which calls are under way, as a native begins and at samples in between. That
// stack is current until the next. For a CPU profile it is the goroutine's label, which
// [Recorder.Annotate] turns into frames. For a live table it is charged the time by the clock.
package profile

import (
	"context"
	"runtime"
	"runtime/pprof"
	"strconv"
	"time"

	"github.com/shoal/shoal/script/internal/lua/vm"
	"github.com/shoal/shoal/script/internal/peek"
)

const (
	label = "lua"
	// maxCalls is how many of the innermost calls a stack has.
	maxCalls = 64
	// Past maxStacks, as recursion can bring about, new ones have only fewCalls.
	maxStacks  = 20_000
	fewCalls   = 2
	maxGoCalls = 128
)

// Recorder follows the machines of one game. Its zero value records nothing.
type Recorder struct {
	// Labelled prepares for [Recorder.Annotate], and Timed for [Recorder.Times].
	Labelled, Timed bool

	stacks  []*stack // by their labels
	root    *root    // of the run under way
	current *stack
	since   time.Time
	charged []*stack // those that have taken time
}

// call is a line of a script's function, or a native.
type call struct {
	name, file    string
	line, defined int
}

type stack struct {
	calls []call // innermost first
	took  time.Duration
	// goCalls are those of Go when it was first met. A sample in generated code has none.
	goCalls []uintptr
	labels  context.Context
}

// root is the function with which some runs begin. Each has its own samples, so that a run
// too short to have one is still charged to the right code.
type root struct {
	countdown int64
	sampled   *stack
}

// follower is a recorder's [vm.Profiler] for one machine.
type follower struct {
	*Recorder
	machine *vm.VM
	known   map[uint64]*stack
	roots   map[*stack]*root
}

// Follow has a machine recorded, or no longer if neither use is on. No Lua may be running.
func (r *Recorder) Follow(machine *vm.VM) {
	if r.Labelled || r.Timed {
		machine.SetProfiler(&follower{r, machine, map[uint64]*stack{}, map[*stack]*root{}})
	} else {
		machine.SetProfiler(nil)
	}
}

// EndRun comes after each outermost call of a machine that is followed.
func (r *Recorder) EndRun(machine *vm.VM) {
	machine.EndRun()
	if r.current != nil {
		r.switchTo(nil)
	}
}

func (f *follower) Begin() *int64 {
	s := f.here()
	if f.roots[s] == nil {
		f.roots[s] = &root{sampled: s}
	}
	f.root = f.roots[s]
	f.switchTo(f.root.sampled)
	return &f.root.countdown
}

func (f *follower) Sample() {
	f.root.sampled = f.here()
	f.switchTo(f.root.sampled)
}

func (f *follower) Enter() { f.switchTo(f.here()) }
func (f *follower) Leave() { f.switchTo(f.root.sampled) }

// here returns the calls that are under way.
func (f *follower) here() *stack {
	limit := maxCalls
	key := f.machine.Fingerprint(limit)
	if f.known[key] == nil && len(f.known) >= maxStacks {
		limit = fewCalls
		key = f.machine.Fingerprint(limit)
	}
	if s := f.known[key]; s != nil {
		return s
	}

	s := new(stack)
	for _, c := range f.machine.Calls(limit) {
		if c.Code == nil {
			s.calls = append(s.calls, call{name: c.Native})
		} else {
			s.calls = append(s.calls, call{c.File + ":" + peek.Title(c), c.File, c.Line, c.Code.Line})
		}
	}
	if f.Labelled {
		var buffer [maxGoCalls]uintptr
		s.goCalls = append(s.goCalls, buffer[:runtime.Callers(1, buffer[:])]...)
		s.labels = pprof.WithLabels(context.Background(), pprof.Labels(label, strconv.Itoa(len(f.stacks))))
		f.stacks = append(f.stacks, s)
	}
	f.known[key] = s
	return s
}

// switchTo makes a stack current, or with nil none.
func (r *Recorder) switchTo(s *stack) {
	if r.Timed {
		now := time.Now()
		if old := r.current; old != nil && now.After(r.since) {
			if old.took == 0 {
				r.charged = append(r.charged, old)
			}
			old.took += now.Sub(r.since)
		}
		r.since = now
	}
	r.current = s
	if r.Labelled && s != nil {
		pprof.SetGoroutineLabels(s.labels)
	} else if r.Labelled {
		pprof.SetGoroutineLabels(context.Background())
	}
}

// Times returns the time that has been spent since it was last called, by function and by line.
// A native counts as a function of its own, and as a part of the line that called it.
func (r *Recorder) Times() (functions, lines map[string]time.Duration) {
	functions = map[string]time.Duration{}
	lines = map[string]time.Duration{}
	for _, s := range r.charged {
		if len(s.calls) > 0 {
			functions[s.calls[0].name] += s.took
		}
		for _, c := range s.calls {
			if c.file != "" {
				lines[c.file+":"+strconv.Itoa(c.line)] += s.took
				break
			}
		}
		s.took = 0
	}
	r.charged = r.charged[:0]
	return functions, lines
}
