package main

import (
	"context"
	"encoding/json"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shoal/shoal/internal/testtool"
)

// TestMain lets the test binary stand in for the command.
func TestMain(m *testing.M) {
	if os.Getenv("SHOAL_TEST_AS_COMMAND") == "1" {
		main()
	}
	var err error
	sharedDir, err = os.MkdirTemp("", "shoal-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(sharedDir)
	m.Run()
}

// sharedDir is a folder for builds that several tests share.
var sharedDir string

// process is one run of the command, in a folder of its own and with no display.
type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr strings.Builder
}

func newProcess(t *testing.T, args string, env ...string) *process {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	p := &process{Cmd: exec.CommandContext(t.Context(), self, strings.Fields(args)...), t: t}
	p.Env = append(append(os.Environ(), "SHOAL_TEST_AS_COMMAND=1", "DISPLAY="), env...)
	p.Dir, p.Stdout, p.Stderr = t.TempDir(), &p.stdout, &p.stderr
	return p
}

func (p *process) write(name, text string) *process {
	if err := os.WriteFile(filepath.Join(p.Dir, name), []byte(text), 0o644); err != nil {
		p.t.Fatal(err)
	}
	return p
}

func (p *process) read(name string) string {
	data, err := os.ReadFile(filepath.Join(p.Dir, name))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(data)
}

type jsonReport struct {
	Ticks, Entities int
	Hash            string
	TickMS          struct{ P50, P99 float64 } `json:"tick_ms"`
	Allocs          *float64                   `json:"allocs_per_tick"`
}

// report waits for success, and reads the last line of the output.
func (p *process) report() (r jsonReport) {
	p.t.Helper()
	if err := p.Run(); err != nil {
		p.t.Fatalf("%v: %v\n%s", p.Args[1:], err, &p.stderr)
	}
	lines := strings.Split(strings.TrimSpace(p.stdout.String()), "\n")
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &r); err != nil || r.Hash == "" || r.Allocs == nil {
		p.t.Fatalf("%v printed %q: %v", p.Args[1:], &p.stdout, err)
	}
	return r
}

func (p *process) wantPicture(file string) {
	p.t.Helper()
	f, err := os.Open(file)
	if err != nil {
		p.t.Fatal(err)
	}
	defer f.Close()
	picture, err := png.Decode(f)
	if err != nil {
		p.t.Fatal(err)
	}
	if size := picture.Bounds().Size(); size.X != 1280 || size.Y != 720 || picture.At(100, 100) == picture.At(640, 360) {
		p.t.Errorf("%s is blank, or of size %v", file, size)
	}
}

func TestTheHashDependsOnTheSeedAndInputButNotOnWorkersOrAVX2(t *testing.T) {
	t.Parallel()
	const run = "demo fish --headless --json --ticks 30 --count 9000 "
	want := newProcess(t, run+"--workers 1").report()
	if want.Ticks != 30 || want.Entities < 9000 || want.TickMS.P50 <= 0 || want.TickMS.P99 < want.TickMS.P50 {
		t.Errorf("report %+v", want)
	}
	for _, workers := range []string{"1", "2", "8"} {
		for _, cpu := range []string{"GODEBUG=", "GODEBUG=cpu.avx2=off"} {
			if got := newProcess(t, run+"--seed 1 --workers "+workers, cpu).report(); got.Hash != want.Hash {
				t.Errorf("%s workers, %s: hash %s, want %s", workers, cpu, got.Hash, want.Hash)
			}
		}
	}
	if newProcess(t, run+"--seed 2").report().Hash == want.Hash {
		t.Error("another seed gives the same hash")
	}
	if newProcess(t, run+"--input left.txt").write("left.txt", "3 move -1 0\n").report().Hash == want.Hash {
		t.Error("input changes nothing")
	}
	p := newProcess(t, run+"--screenshot last.png")
	if p.report().Hash != want.Hash {
		t.Error("a screenshot changes the hash")
	}
	p.wantPicture(filepath.Join(p.Dir, "last.png"))
}

func TestWithNoDisplayADemoSavesAPreview(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only X11 can be taken away")
	}
	t.Parallel()
	p := newProcess(t, "demo fish --count 500 --json")
	got := p.report()
	file := regexp.MustCompile(`picture: (.*)\n.*p50 [\d.]+ ms`).FindStringSubmatch(p.stdout.String())
	if got.Ticks != 300 || file == nil || !strings.Contains(p.stderr.String(), "no display") {
		t.Fatalf("it printed %q and %q", &p.stdout, &p.stderr)
	}
	p.wantPicture(file[1])
	if headless := newProcess(t, "demo fish --count 500 --json --headless --ticks 300").report(); headless.Hash != got.Hash {
		t.Errorf("hash %s, but headless %s", got.Hash, headless.Hash)
	}
}

func TestMistakesGetOneLineThatNamesThem(t *testing.T) {
	t.Parallel()
	const run = "demo fish --headless --ticks 1 --count 10 "
	for args, want := range map[string]struct {
		status int
		text   string
	}{
		"dmeo":                         {2, `unknown command "dmeo"`},
		"demo fsh":                     {2, `no demo "fsh" (did you mean "fish"?)`},
		"demo fish chips":              {2, `"chips" is one argument too many: use shoal demo [NAME]`},
		"map":                          {2, "an argument is missing: use shoal map FILE --out FILE.png"},
		"demo octree --map a.tmx":      {2, "takes no --map"},
		"map a.tmx":                    {2, "needs --out"},
		run + "--tick 5":               {2, `unknown flag: --tick (did you mean "--ticks"?)`},
		run + "--ticks -5":             {2, `"-5" for "--ticks" flag: it needs a whole number`},
		run + "--count many":           {2, `"many" for "--count"`},
		run + "--count 99999999999":    {2, "the most is 20000000"},
		run + "--window tiny":          {2, "windowed, borderless, fullscreen"},
		run + "-ticks 5":               {2, `unknown flag: -ticks (did you mean "--ticks"?)`},
		run + "-headless":              {2, `unknown flag: -headless (did you mean "--headless"?)`},
		run + "--colour":               {2, "unknown flag: --colour; see"},
		run + "--vsync false":          {2, "as in --vsync=false"},
		run + "--screenshot bad.txt":   {1, "not a PNG image, so it is left alone"},
		run + "--cpuprofile bad.txt":   {1, "not a profile, so it is left alone"},
		"map cut.tmx --out cut.tmx":    {1, "left alone"},
		run + "--seed":                 {2, "--seed"},
		run + "--map none.tmx":         {1, "none.tmx: file not found"},
		run + "--map cut.tmx":          {1, "cut.tmx:2: "},
		run + "--input none.txt":       {1, "none.txt: file not found"},
		run + "--input bad.txt":        {1, `bad.txt:2: `},
		run + "--screenshot no/it.png": {1, "there is no folder no"},
	} {
		p := newProcess(t, args).write("cut.tmx", "<map width=\"1\">\n<layer").write("bad.txt", "1 move 1 0\n2 mvoe 1 0\n")
		_ = p.Run()
		if said := p.stderr.String(); p.ProcessState.ExitCode() != want.status || !strings.Contains(said, want.text) ||
			strings.Count(said, "\n") != 1 || p.stdout.Len() > 0 {
			t.Errorf("%s: status %d, and it said %q; want %d and %q", args, p.ProcessState.ExitCode(), said, want.status, want.text)
		}
	}
}

func TestAnInterruptEndsTheRunWithItsReport(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent an interrupt")
	}
	t.Parallel()
	// A signal that comes while the game is being set up kills it, so wait longer then.
	for wait := 500 * time.Millisecond; wait < time.Minute; wait *= 2 {
		p := newProcess(t, "demo octree --headless --count 10 --json")
		if err := p.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(wait)
		if p.Process.Signal(os.Interrupt) == nil && p.Wait() == nil && strings.Contains(p.stdout.String(), `"hash"`) {
			return
		}
	}
	t.Error("no interrupted run printed its report")
}

func TestTheFishAreSteeredInARealWindow(t *testing.T) {
	t.Parallel()
	display, xdotool := "DISPLAY="+testtool.Display(t, "1280x720"), testtool.Need(t, "xdotool")
	// Pictures are compared, since hashes would differ by the pointer.
	const run = "demo fish --count 300 --seed 1 --ticks 90 --json --screenshot last.png "
	headless := newProcess(t, run+"--headless")
	headless.report()
	looksAsHeadless := func(key string) bool {
		p := newProcess(t, run, display)
		over, stop := context.WithCancel(t.Context())
		var presser sync.WaitGroup
		presser.Go(func() {
			for ; over.Err() == nil; time.Sleep(200 * time.Millisecond) {
				// The key is pressed afresh, since a press before the window has the focus is lost.
				cmd := exec.CommandContext(over, xdotool, "search", "--onlyvisible", "--class", "shoal", "windowfocus",
					"keyup", "--window", "0", "Left", key, "--window", "0", "Left")
				cmd.Env = append(os.Environ(), display)
				_ = cmd.Run() // it fails until the window is there
			}
		})
		p.report()
		stop()
		presser.Wait()
		return p.read("last.png") == headless.read("last.png")
	}
	if !looksAsHeadless("keyup") {
		t.Error("left alone, the game ends otherwise in a window than headless")
	}
	for range 3 { // on a busy machine the run can end before xdotool has found the window
		if !looksAsHeadless("keydown") {
			return
		}
	}
	t.Error("the key changed nothing")
}
