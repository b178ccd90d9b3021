package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/replay"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// crashFile returns the one file of a crash report that has an ending, or "".
func (p *process) crashFile(ending string) string {
	found, err := filepath.Glob(filepath.Join(p.Dir, "data", "crashes", "*"+ending))
	must(p.t, err)
	if len(found) != 1 {
		return ""
	}
	name, err := filepath.Rel(p.Dir, found[0])
	must(p.t, err)
	return name
}

func TestACrashInAWindowLeavesALogAndARecording(t *testing.T) {
	display := "DISPLAY=" + testtool.Display(t, "640x360")
	const game = `
shoal.window { title = "Fragile", version = "1.2", width = 320, height = 180 }
local ticks = 0
shoal.system("count", function()
  ticks = ticks + 1
  if ticks == 20 then error("the roll was " .. math.random(1000000)) end
end)`
	p := newProcess(t, "build game --check=false --out fragile"+forHere).lay(map[string]string{"game/main.lua": game}).wantSaid(0)
	fragile := filepath.Join(p.Dir, "fragile")

	p.then("--data data --ticks 5", display).as(fragile).wantSaid(0)
	if _, err := os.Stat(filepath.Join(p.Dir, "data", "crashes")); err == nil {
		t.Error("a run that ended well has left a report")
	}

	// It stays open, to show the error.
	failing := p.then("--data data", display).as(fragile)
	must(t, failing.Start())
	eventually(t, "a log", func() bool { return p.crashFile(".log") != "" })
	must(t, failing.Process.Signal(os.Interrupt))
	_ = failing.Wait() // what it said is checked
	said := failing.stderr.String()
	log, recording := p.crashFile(".log"), p.crashFile(".replay")
	if log == "" || recording == "" || !strings.Contains(said, log) || !strings.Contains(said, recording) {
		t.Fatalf("it left %q and %q, and said: %s", log, recording, said)
	}
	roll := "main.lua:6: " + regexp.MustCompile(`the roll was \d+`).FindString(said)
	if text := p.read(log); !strings.Contains(text, "Fragile 1.2") || !strings.Contains(text, roll) {
		t.Errorf("the log is:\n%s", text)
	}
	p.then("replay --headless").with(recording).as(fragile).wantSaid(1, roll)
}

func TestAFatalErrorIsReportedAtTheNextStart(t *testing.T) {
	display := "DISPLAY=" + testtool.Display(t, "640x360")
	p := newProcess(t, "run . --data data", display).write("main.lua", `shoal.window { title = "Sturdy", width = 320, height = 180 }`)
	must(t, p.Start())
	eventually(t, "a recording", func() bool {
		data, _ := os.ReadFile(filepath.Join(p.Dir, p.crashFile(".replay")))
		_, err := replay.Decode(data)
		return err == nil
	})
	must(t, p.Process.Signal(syscall.SIGABRT))
	_ = p.Wait() // it has crashed

	next := p.then("run . --data data --ticks 1", display).wantSaid(0, "crashed when it was run earlier")
	log, recording := p.crashFile(".log"), p.crashFile(".replay")
	if log == "" || !strings.Contains(next.stderr.String(), log) || !strings.Contains(p.read(log), "SIGABRT") {
		t.Fatalf("the log is %q, and it said: %s", log, &next.stderr)
	}
	if got := p.then("replay --headless --json").with(recording, ".").report(); got.Ticks == 0 {
		t.Error("the recording has no ticks")
	}
	if again := p.then("run . --data data --ticks 1", display).wantSaid(0); strings.Contains(again.stderr.String(), "crashed") {
		t.Error("it is reported twice")
	}
}
