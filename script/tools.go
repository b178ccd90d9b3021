//go:build !shipped

package script

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/luatools"
	"github.com/shoal/shoal/script/internal/debugger"
	"github.com/shoal/shoal/script/internal/peek"
	"github.com/shoal/shoal/script/internal/profile"
)

// tools is the profiler, the debugger and the console of a host: a [luatools.Scripts]. It is nil
// in a shipped game.
type tools struct {
	*host
	recorder profile.Recorder
	debugger *debugger.Debugger // nil without --debug
	// newest is the machine of the latest load, which may have failed. running is that of the
	// program that runs, once it has been needed.
	newest, running *peek.Machine
	console
}

func newTools(h *host) (*tools, error) {
	if !ecs.HasResource[luatools.Link](h.world) {
		ecs.Provide(h.world, new(luatools.Link))
	}
	link := ecs.ResourceOf[luatools.Link](h.world)
	if link.Shipped {
		return nil, nil
	}
	t := &tools{host: h, recorder: profile.Recorder{Labelled: link.Profile}}
	t.lines = input.CommandsOf[consoleLine](h.world)
	link.Scripts = t
	if link.Debug != "" {
		if err := t.serveDebugger(link.Debug); err != nil {
			return nil, fmt.Errorf("--debug: %w", err)
		}
	}
	return t, h.app.Use(input.Notice[consoleLine])
}

// folder returns where the scripts are on disk, or for those that are built in, may be.
func (t *tools) folder() string {
	dir, _ := t.files.store.FS().(asset.Dir)
	full, _ := filepath.Abs(string(dir)) // without a working folder, paths stay relative
	return full
}

func (t *tools) serveDebugger(address string) error {
	d, err := debugger.Listen(address, debugger.Game{
		Files: t.files.store.FS(), Folder: t.folder(), BuiltIn: !t.files.editable(),
		Compile: compileFile, Quit: t.app.Quit, Done: t.app.Done,
	})
	if err != nil {
		return err
	}
	t.debugger = d
	t.app.OnClose(d.Close)
	t.app.Add(app.Poll, "script.debugger", func(s *app.Setup) func() {
		s.App()
		return d.Poll
	})
	t.app.Logger().Info("waiting for a debugger at " + d.Address())
	d.WaitForEditor()
	return nil
}

// attach gives the tools a program whose top level has yet to run.
func (t *tools) attach(p *program) {
	if t == nil {
		return
	}
	t.machine() // before the newest is forgotten
	t.newest = peek.New(p.Codec)
	if t.debugger != nil {
		t.debugger.Attach(t.newest)
	}
	if t.isProfiling() {
		t.recorder.Follow(p.VM)
	}
}

// machine returns that of the program that runs, or nil.
func (t *tools) machine() *peek.Machine {
	if t.program != nil && t.newest.Codec == t.program.Codec {
		t.running = t.newest
	}
	return t.running
}

func (t *tools) isProfiling() bool { return t != nil && (t.recorder.Labelled || t.recorder.Timed) }

// endRun comes after each run of scripts.
func (t *tools) endRun(p *program) {
	if t.isProfiling() && p.depth == 0 {
		t.recorder.EndRun(p.VM)
	}
}

// takes is offered what scripts print, and reports whether it is for a tool alone.
func (t *tools) takes(text string) bool {
	if t == nil {
		return false
	}
	if m := t.machine(); t.newest.Capture(text) || m != nil && m.Capture(text) {
		return true
	}
	if t.debugger != nil && t.app.Pass() == app.LivePass {
		t.debugger.Print(text)
	}
	return false
}

func (t *tools) Annotate(data []byte) ([]byte, error) { return t.recorder.Annotate(data, t.folder()) }

func (t *tools) SetTimed(on bool) {
	t.recorder.Timed = on
	if t.program != nil && !t.recorder.Labelled {
		t.recorder.Follow(t.program.VM)
	}
}

func (t *tools) Times() (functions, lines map[string]time.Duration) { return t.recorder.Times() }

func (t *tools) HeapSize() int {
	if t.program == nil {
		return 0
	}
	return t.program.VM.HeapSize()
}

func (t *tools) Variables(isOpen func(path string) bool) []luatools.Variable {
	m := t.machine()
	if m == nil {
		return nil
	}
	return variables(append([]peek.Node{m.Globals()}, m.Files()...), "", isOpen)
}

func variables(nodes []peek.Node, parent string, isOpen func(path string) bool) []luatools.Variable {
	list := make([]luatools.Variable, len(nodes))
	for i, n := range nodes {
		v := &list[i]
		v.Name = n.Name
		v.Text = n.Text
		if n.Open == nil {
			continue
		}
		v.Path = parent + "/" + n.Name
		if isOpen(v.Path) {
			v.Children = variables(n.Open(), v.Path, isOpen)
		}
	}
	return list
}
