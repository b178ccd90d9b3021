package debugger_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-dap"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/luatools"
	"github.com/shoal/shoal/script"
)

type object = map[string]any

// editor is a scripted client, attached to a game that runs on a goroutine of its own.
type editor struct {
	t       *testing.T
	dir     string
	address string
	conn    net.Conn
	in      *bufio.Reader
	seq     int
	events  []dap.EventMessage
	output  string
	ended   chan error
}

// folder writes a main.lua, and further files as pairs of name and text.
func folder(t *testing.T, main string, more ...string) string {
	dir := t.TempDir()
	for pair := range slices.Chunk(append(more, "main.lua", main), 2) {
		must(t, os.WriteFile(filepath.Join(dir, pair[0]), []byte(pair[1]), 0o666))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// addresses is a log that passes on each address in it.
type addresses chan string

func (a addresses) Write(line []byte) (int, error) {
	if found := regexp.MustCompile(`127\.0\.0\.1:\d+`).Find(line); found != nil {
		a <- string(found)
	}
	return len(line), nil
}

func newGame(dir, debug string, log io.Writer) (*app.App, error) {
	return shoal.New(shoal.Game{Files: asset.Dir(dir), Setup: func(a *app.App) error {
		ecs.ResourceOf[luatools.Link](a.World()).Debug = debug
		return a.Use(script.Plugin(script.Options{Output: io.Discard}))
	}}, app.Config{Seed: 1, Workers: 1, Logger: slog.New(slog.NewTextHandler(log, nil))})
}

func ticks(n int) func(*app.App) error {
	return func(a *app.App) error {
		for ; n > 0 && !a.Done(); n-- {
			if err := a.Play(); err != nil {
				return err
			}
		}
		return nil
	}
}

// attach starts a game, which waits for the request configurationDone.
func attach(t *testing.T, dir string, play func(*app.App) error) *editor {
	t.Helper()
	e := &editor{t: t, dir: dir, ended: make(chan error, 1)}
	log := make(addresses, 1)
	go func() {
		a, err := newGame(dir, "localhost:0", log)
		if err == nil {
			err = play(a)
			a.Close()
		}
		e.ended <- err
	}()
	select {
	case e.address = <-log:
	case err := <-e.ended:
		t.Fatal(err)
	}
	e.connect()
	e.ask("initialize", object{"adapterID": "test"})
	e.await("initialized")
	e.ask("attach", object{})
	return e
}

func (e *editor) connect() {
	conn, err := net.Dial("tcp", e.address)
	must(e.t, err)
	must(e.t, conn.SetDeadline(time.Now().Add(2*time.Minute)))
	e.t.Cleanup(func() { conn.Close() })
	e.conn, e.in = conn, bufio.NewReader(conn)
}

func (e *editor) read() dap.Message {
	e.t.Helper()
	m, err := dap.ReadProtocolMessage(e.in)
	must(e.t, err)
	if out, ok := m.(*dap.OutputEvent); ok {
		e.output += out.Body.Output
	} else if event, ok := m.(dap.EventMessage); ok {
		e.events = append(e.events, event)
	}
	return m
}

func (e *editor) try(command string, arguments object) dap.ResponseMessage {
	e.t.Helper()
	e.seq++
	data, _ := json.Marshal(object{"seq": e.seq, "type": "request", "command": command, "arguments": arguments})
	must(e.t, dap.WriteBaseMessage(e.conn, data))
	for {
		if r, ok := e.read().(dap.ResponseMessage); ok {
			want(e.t, "the request answered", r.GetResponse().RequestSeq, e.seq)
			return r
		}
	}
}

func (e *editor) ask(command string, arguments object) dap.ResponseMessage {
	e.t.Helper()
	r := e.try(command, arguments)
	if !r.GetResponse().Success {
		e.t.Fatalf("%s: %s", command, r.GetResponse().Message)
	}
	return r
}

func (e *editor) await(name string) dap.EventMessage {
	e.t.Helper()
	for len(e.events) == 0 {
		e.read()
	}
	event := e.events[0]
	e.events = e.events[1:]
	if event.GetEvent().Event != name {
		e.t.Fatalf("got %+v, want the event %s; the output is %q", event, name, e.output)
	}
	return event
}

func (e *editor) breakAt(file string, points ...object) []dap.Breakpoint {
	e.t.Helper()
	arguments := object{"source": object{"path": filepath.Join(e.dir, file)}, "breakpoints": points}
	return e.ask("setBreakpoints", arguments).(*dap.SetBreakpointsResponse).Body.Breakpoints
}

func (e *editor) stack() string {
	e.t.Helper()
	var calls []string
	for _, f := range e.ask("stackTrace", object{"threadId": 1}).(*dap.StackTraceResponse).Body.StackFrames {
		if f.Source != nil {
			f.Name += fmt.Sprintf(" %s:%d", strings.TrimPrefix(f.Source.Path, e.dir+string(filepath.Separator)), f.Line)
		}
		calls = append(calls, f.Name)
	}
	return strings.Join(calls, " < ")
}

// stops lets the game go on by a request, and checks why and where it next stops.
func (e *editor) stops(after, reason, stack string) {
	e.t.Helper()
	e.ask(after, object{"threadId": 1})
	want(e.t, "the reason", e.await("stopped").(*dap.StoppedEvent).Body.Reason, reason)
	want(e.t, "the stack after "+after, e.stack(), stack)
}

// finish lets the game go on, and returns its error.
func (e *editor) finish(by string) error {
	e.t.Helper()
	e.ask(by, object{"threadId": 1})
	e.await("terminated")
	return <-e.ended
}

// eval returns the value of an expression in a frame, or its error.
func (e *editor) eval(frame int, expression string) string {
	e.t.Helper()
	r := e.try("evaluate", object{"expression": expression, "frameId": frame, "context": "repl"})
	if value, ok := r.(*dap.EvaluateResponse); ok {
		return value.Body.Result
	}
	return "error: " + r.GetResponse().Message
}

func (e *editor) variables(reference int) []dap.Variable {
	e.t.Helper()
	return e.ask("variables", object{"variablesReference": reference}).(*dap.VariablesResponse).Body.Variables
}

// open returns the variables at the end of a path from a frame, as text.
func (e *editor) open(frame int, path ...string) string {
	e.t.Helper()
	var list []dap.Variable
	for _, s := range e.ask("scopes", object{"frameId": frame}).(*dap.ScopesResponse).Body.Scopes {
		list = append(list, dap.Variable{Name: s.Name, VariablesReference: s.VariablesReference})
	}
	for _, name := range path {
		i := slices.IndexFunc(list, func(v dap.Variable) bool { return strings.Contains(v.Name+" "+v.Value, name) })
		if i < 0 {
			e.t.Fatalf("there is no %s in %+v", name, list)
		}
		list = e.variables(list[i].VariablesReference)
	}
	var texts []string
	for _, v := range list {
		texts = append(texts, v.Name+": "+v.Value)
	}
	return strings.Join(texts, "; ")
}

// openAll opens what it can, to some depth.
func (e *editor) openAll(reference, depth int) {
	for _, v := range e.variables(reference) {
		if v.Name == "(error)" {
			e.t.Error(v.Value)
		}
		if v.VariablesReference != 0 && depth > 0 {
			e.openAll(v.VariablesReference, depth-1)
		}
	}
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s is\n%v, want\n%v", what, got, wanted)
	}
}
