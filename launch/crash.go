package launch

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/internal/luatools"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/window"
)

// The files of a crash report have one name, and these endings.
const (
	logEnding       = ".log"
	recordingEnding = ".replay"
	// A log has this ending while its game runs, and so also after a fatal error.
	runningEnding = ".running"
)

// maxCrashFiles is how many files the folder of crash reports keeps, of all games.
const maxCrashFiles = 100

// crashReport is the log and the recording that a game in a window leaves if it fails. Both
// files are open from the start, since a fatal error runs no code of ours. A good end deletes them.
type crashReport struct {
	name      string          // their path, less the ending
	log       *os.File        // nil once it is closed
	recording *crashRecording // nil if there is none
}

// crashFolder returns where reports are kept: within the folder of --data, if that is not empty.
func crashFolder(data string) string {
	if data != "" {
		return filepath.Join(data, "crashes")
	}
	cache, _ := os.UserCacheDir() // without one, the temporary folder serves
	return filepath.Join(cmp.Or(cache, os.TempDir()), "shoal", "crashes")
}

// withCrashReport plays a game that has started. It gives play a function to call after each frame.
func (r *run) withCrashReport(play func(afterFrame func()) error) error {
	c := r.beginCrashReport()
	if c == nil {
		return play(func() {})
	}
	ecs.ResourceOf[luatools.Link](r.app.World()).ReportCrash = func(fault error) string { return c.keep(r, fault) }
	err := play(func() { c.recording.afterFrame(r.isConnected()) })
	switch {
	case c.log == nil: // it has been kept already
	case err == nil || errors.Is(err, window.ErrNoDisplay):
		c.discard()
	default:
		c.keep(r, err)
	}
	return err
}

// beginCrashReport returns nil where no file can be written, as in a browser.
func (r *run) beginCrashReport() *crashReport {
	folder := crashFolder(r.data)
	if runtime.GOOS == "js" || os.MkdirAll(folder, 0o700) != nil {
		return nil
	}
	game := fmt.Sprintf("%016x", uint64(asset.IDOf(r.header().Game)))
	r.tellOfFatalErrors(folder, game)
	pruneFolder(folder, "", maxCrashFiles)

	c := &crashReport{name: filepath.Join(folder, time.Now().UTC().Format("20060102-150405-")+rand.Text()[:4]+"-"+game)}
	var err error
	c.log, err = os.OpenFile(c.name+runningEnding, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil
	}
	_ = debug.SetCrashOutput(c.log, debug.CrashOptions{}) // if it fails, other failures are still logged
	if !r.given("record") && r.playing == nil && !r.networked() {
		c.recording = r.recordForCrash(c.name + recordingEnding)
	}
	return c
}

// tellOfFatalErrors says where the reports are of a game's earlier runs that could not say so.
// An empty log is that of a run which still goes on, or was killed.
func (r *run) tellOfFatalErrors(folder, game string) {
	entries, _ := os.ReadDir(folder) // with none, there is nothing to tell
	for _, e := range entries {
		name, running := strings.CutSuffix(filepath.Join(folder, e.Name()), runningEnding)
		info, err := e.Info()
		if !running || !strings.HasSuffix(name, game) || err != nil || info.Size() == 0 {
			continue
		}
		if os.Rename(name+runningEnding, name+logEnding) == nil {
			alert(r.cmd, "the game crashed when it was run earlier: "+crashFiles(name))
		}
	}
}

// keep finishes the report of a failure, and says where it is. It returns those words, or "" if
// the report is lost.
func (c *crashReport) keep(r *run, failure error) string {
	r.writeFailure(c.log, failure)
	c.close()
	if os.Rename(c.name+runningEnding, c.name+logEnding) != nil {
		return ""
	}
	text := "the game has failed: " + crashFiles(c.name)
	r.note("%s", text)
	return text
}

func (c *crashReport) discard() {
	c.close()
	_ = os.Remove(c.name + runningEnding) // what is left is pruned later
	_ = os.Remove(c.name + recordingEnding)
	_ = os.Remove(filepath.Dir(c.name)) // only if it is empty
}

func (c *crashReport) close() {
	_ = debug.SetCrashOutput(nil, debug.CrashOptions{}) // which cannot fail
	c.recording.stop()
	_ = c.log.Close() // a failure is printed too
	c.log = nil
}

// crashFiles says where the files of a report are.
func crashFiles(name string) string {
	text := "its log is " + name + logEnding
	if info, err := os.Stat(name + recordingEnding); err == nil && info.Size() > 0 {
		text += ", and its recording " + name + recordingEnding
	}
	return text
}

func (r *run) writeFailure(out io.Writer, failure error) {
	display := ecs.ReadResource[render.Display](r.app.World())
	fmt.Fprintf(out, "game: %s %s\n", display.Title, display.Version)
	fmt.Fprintf(out, "engine: simulation %v, %s %s/%s\n", replay.Simulation(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	fmt.Fprintf(out, "seed: %d\nticks: %d\n\n%v\n", r.seed, r.meter.times.count, failure)
	if script, ok := errors.AsType[cli.TracedError](failure); ok {
		fmt.Fprint(out, script.Traceback())
	} else if system, ok := errors.AsType[*app.SystemError](failure); ok {
		fmt.Fprint(out, system.Stack)
	}
}
