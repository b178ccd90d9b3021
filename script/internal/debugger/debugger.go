// Package debugger serves the Debug Adapter Protocol for a game's scripts. Start at [Listen].
//
// Goroutines of its own only read requests (server.go). The game's goroutine answers them all
// (requests.go): between frames, at the machine's safepoints, and while it is stopped. So
// nothing is locked, and nothing reads the heap while it changes.
package debugger

import (
	"io/fs"
	"time"

	"github.com/google/go-dap"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/vm"
	"github.com/shoal/shoal/script/internal/peek"
)

// Game is what a debugger needs of one.
type Game struct {
	// Files has the scripts, and Folder is where an editor finds them: an absolute path.
	Files  fs.FS
	Folder string
	// BuiltIn says that Files is not that folder, but a part of the program.
	BuiltIn bool
	// Compile compiles the bytes of a script.
	Compile func(name string, file []byte) (*compile.Chunk, error)
	// Quit asks the game to end, and Done reports whether it has been asked.
	Quit func()
	Done func() bool
}

// Debugger serves one editor at a time. Its methods are for the goroutine that runs scripts.
type Debugger struct {
	game Game
	*server
	session
	// version changes whenever the lines at which to stop may have.
	version int
	latest  *target // that has run
}

// session is what an editor has asked for.
type session struct {
	client      *client // nil if there is none
	configured  bool
	lineOffset  int                      // of the editor's numbers, from those that count from 1
	breakpoints map[string][]*breakpoint // by file
	paths       map[string]string        // what the editor calls each file

	stopsOnUncaught, stopsOnCaught bool
	step                           step
	stop                           *stop // nil while the game runs
}

// step is a wish to stop at a line that has no breakpoint.
type step struct {
	kind    stepKind
	machine *peek.Machine
	from    vm.Position
}

type stepKind uint8

const (
	noStep stepKind = iota
	pausing
	stepIn
	stepOver
	stepOut
)

// stop is a machine that waits for the editor.
type stop struct {
	machine *peek.Machine
	nodes   []peek.Node // that the editor can open, by their references less 1
	texts   []string    // of chunks that have no file, likewise
}

// Listen serves at a loopback address: HOST:PORT, or a port alone.
func Listen(address string, game Game) (*Debugger, error) {
	s, err := listen(address)
	if err != nil {
		return nil, err
	}
	return &Debugger{game: game, server: s}, nil
}

// WaitForEditor returns once one has set its breakpoints, or the game is to end.
func (d *Debugger) WaitForEditor() { d.serveUntil(func() bool { return d.configured }) }

// quitCheck is how often a game that waits looks whether it has been interrupted.
const quitCheck = 100 * time.Millisecond

func (d *Debugger) serveUntil(ready func() bool) {
	for !ready() && !d.game.Done() {
		select {
		case m := <-d.inbox:
			d.receive(m)
		case <-time.After(quitCheck):
		}
	}
}

// Poll answers the requests that are waiting.
func (d *Debugger) Poll() {
	for range len(d.inbox) {
		d.receive(<-d.inbox)
	}
	if d.latest != nil {
		d.latest.remark() // as a coroutine may go on with no safepoint
	}
}

// Print shows text in the editor's console.
func (d *Debugger) Print(text string) { d.output("stdout", text) }

func (d *Debugger) output(category, text string) {
	d.client.send(&dap.OutputEvent{Event: event("output"), Body: dap.OutputEventBody{Category: category, Output: text}})
}

// Close tells the editor that the game has ended, and stops serving.
func (d *Debugger) Close() {
	d.client.send(&dap.TerminatedEvent{Event: event("terminated")})
	d.close()
}

// Attach debugs a machine too, before its top level runs.
func (d *Debugger) Attach(m *peek.Machine) {
	m.VM.SetDebugger(&target{Debugger: d, machine: m, marked: d.version})
}

// target is a debugger's [vm.Debugger] for one machine.
type target struct {
	*Debugger
	machine *peek.Machine
	marked  int // the version for which its lines are marked
}

func (t *target) Wants(chunk *compile.Chunk, line int) bool {
	return t.step.kind != noStep || len(t.breakpointsAt(chunk, line)) > 0
}

func (t *target) Poll() {
	t.latest = t
	t.Debugger.Poll()
}

func (t *target) remark() {
	if t.marked != t.version {
		t.marked = t.version
		t.machine.VM.MarkLines()
	}
}

func (t *target) Line(chunk *compile.Chunk, line int, first bool) {
	var hit []int
	for _, b := range t.breakpointsAt(chunk, line) {
		if t.triggers(b, t.machine) {
			hit = append(hit, b.id)
		}
	}
	switch {
	case len(hit) > 0:
		t.halt(dap.StoppedEventBody{Reason: "breakpoint", HitBreakpointIds: hit})
	case t.step.kind == pausing:
		t.halt(dap.StoppedEventBody{Reason: "pause"})
	case t.step.kind != noStep && t.stepEnds(first):
		t.halt(dap.StoppedEventBody{Reason: "step"})
	}
}

// stepEnds says whether a step has come far enough. One over or out keeps to its coroutine,
// even while that waits.
func (t *target) stepEnds(firstLine bool) bool {
	s := t.step
	if s.kind == stepIn || s.machine != t.machine {
		return true
	}
	if status := t.machine.VM.StatusAt(s.from); status != vm.Running {
		return status == vm.Dead
	}
	depth := t.machine.VM.Position().Depth
	if s.kind == stepOver {
		return depth <= s.from.Depth
	}
	// A function that the engine called has no line to go out to, but the next one's first.
	return depth < s.from.Depth || depth == 1 && firstLine
}

func (t *target) Raised(value vm.Value, caught bool) {
	if caught && t.stopsOnCaught || !caught && t.stopsOnUncaught {
		message := t.machine.Text(value)
		t.output("stderr", message+"\n")
		t.halt(dap.StoppedEventBody{Reason: "exception", Description: "Stopped by an error", Text: message})
	}
}

// halt answers the editor until it lets the game go on.
func (t *target) halt(why dap.StoppedEventBody) {
	t.setStep(step{})
	if !t.game.Done() {
		t.stop = &stop{machine: t.machine}
		why.ThreadId = threadID
		why.AllThreadsStopped = true
		t.client.send(&dap.StoppedEvent{Event: event("stopped"), Body: why})
		t.serveUntil(func() bool { return t.stop == nil })
		t.stop = nil
	}
	t.remark()
}

func (d *Debugger) setStep(s step) {
	d.step = s
	d.version++
}
