//go:build !headless && linux

package window

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/internal/testtool/picture"
	"github.com/shoal/shoal/render"
)

// report is what the role "game" says of itself.
type report struct {
	Display render.Display
	Output  render.Output
	Frame   uint64
	Elapsed time.Duration
	Pointer geom.Vec2
	Focused bool
	Events  []input.Event
}

// greenImage is an asset of the role "game".
const greenImage = "green"

// playGame is the role "game": a red screen. Each line of its input is JSON to lay
// over its Display, and is answered with a report.
func playGame() error {
	display := render.Display{Title: "probe", Width: 200, Height: 100, Background: 0xff0000ff, FrameCap: 50}
	if err := json.Unmarshal([]byte(os.Args[1]), &display); err != nil {
		return err
	}
	a := app.New(app.Config{Workers: 1})
	defer a.Close()
	orders := make(chan []byte)
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			orders <- bytes.Clone(lines.Bytes())
		}
		a.Quit()
	}()
	if err := a.Use(render.Plugin(display)); err != nil {
		return err
	}
	green := image.NewPaletted(image.Rect(0, 0, 4, 4), color.Palette{color.RGBA{G: 0xff, A: 0xff}})
	render.Images(ecs.ResourceOf[asset.Store](a.World())).Put(greenImage, draw.ImageOf(green))
	a.Add(app.Frame, "report", func(s *app.Setup) func() {
		display, output := ecs.ResourceOf[render.Display](s), ecs.ReadResource[render.Output](s)
		devices, clock := ecs.ReadResource[input.Devices](s), ecs.ReadResource[app.FrameClock](s)
		var r report
		return func() {
			r.Events, r.Elapsed = append(r.Events, devices.Events()...), r.Elapsed+clock.Delta
			select {
			case order := <-orders:
				s.Fail(json.Unmarshal(order, display))
				r.Display, r.Output, r.Frame, r.Focused = *display, *output, clock.Frame, devices.Focused()
				r.Pointer, _ = devices.Pointer()
				s.Fail(json.NewEncoder(os.Stdout).Encode(r))
			default:
			}
		}
	})
	return Run(a, RunOptions{})
}

// desktop is a display with a window manager.
type desktop struct {
	*testing.T
	display string
}

var screenSize = image.Pt(800, 600)

func newDesktop(t *testing.T) desktop {
	d := desktop{t, testtool.Display(t, fmt.Sprintf("%dx%d", screenSize.X, screenSize.Y))}
	for _, tool := range []string{"wmctrl", "xdotool", "xprop", "xwininfo", "import"} {
		testtool.Need(t, tool)
	}
	ready := filepath.Join(t.TempDir(), "ready")
	openbox := d.command(testtool.Need(t, "openbox"), "--sm-disable", "--startup", "touch "+ready)
	openbox.Env = append(openbox.Env, "XDG_CACHE_HOME="+filepath.Dir(ready))
	d.background(openbox)
	d.eventually("the window manager starts", func() bool { _, err := os.Stat(ready); return err == nil })
	return d
}

func (d desktop) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "DISPLAY="+d.display, roleVariable+"=game")
	return cmd
}

func (d desktop) background(cmd *exec.Cmd) {
	if err := cmd.Start(); err != nil {
		d.Fatal(err)
	}
	d.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

func (d desktop) run(program string, args ...string) string {
	d.Helper()
	out, err := d.command(program, args...).CombinedOutput()
	if err != nil {
		d.Fatalf("%s %q: %v: %s", program, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (d desktop) eventually(what string, holds func() bool) {
	d.Helper()
	for start := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > 20*time.Second {
			d.Fatalf("gave up waiting until %s", what)
		}
	}
}

// window is a window on the desktop, as the X server sees it.
type window struct {
	desktop
	id string
}

func (d desktop) find(title string) window {
	d.Helper()
	var id []byte
	d.eventually("a window is titled "+title, func() bool {
		id, _ = d.command("xdotool", "search", "--onlyvisible", "--name", "^"+title+"$").Output()
		return len(id) > 0
	})
	return window{d, strings.Fields(string(id))[0]}
}

func (w window) size() (size image.Point) {
	info := w.run("xwininfo", "-id", w.id)
	if _, err := fmt.Sscanf(info[strings.Index(info, "Width:"):], "Width: %d\n Height: %d", &size.X, &size.Y); err != nil {
		w.Fatal(err)
	}
	return size
}

func (w window) framed() bool {
	return !strings.HasSuffix(w.run("xprop", "-id", w.id, "_NET_FRAME_EXTENTS"), "= 0, 0, 0, 0")
}

func (w window) fullscreen() bool {
	return strings.Contains(w.run("xprop", "-id", w.id, "_NET_WM_STATE"), "FULLSCREEN")
}

func (w window) capture() *image.RGBA {
	path := filepath.Join(w.TempDir(), "window.png")
	w.run("import", "-silent", "-window", w.id, "-quality", "10", path)
	return picture.Load(w, path)
}

// shows waits until the window has a size, and is red in one area and else black.
func (w window) shows(size image.Point, red image.Rectangle) {
	w.Helper()
	var l draw.List
	l.Clear(draw.Black)
	l.Rect(geom.Rect{Min: vecOf(red.Min), Max: vecOf(red.Max)}, draw.Fill(0xff0000ff))
	want := image.NewRGBA(image.Rectangle{Max: size})
	new(draw.Software).Render(want, &l)
	w.eventually(fmt.Sprint("the window measures ", size), func() bool { return w.size() == size })
	w.eventually(fmt.Sprint("the game fills ", red), func() bool { return picture.Agreement(w.capture(), want) == 1 })
}

// probe is the role "game", running.
type probe struct {
	window
	cmd     *exec.Cmd
	orders  io.Writer
	reports *json.Decoder
}

func (d desktop) play(title, settings string) probe {
	cmd := d.command(os.Args[0], fmt.Sprintf(`{"Title": %q%s}`, title, settings))
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if inErr != nil || outErr != nil {
		d.Fatal(inErr, outErr)
	}
	d.background(cmd)
	return probe{d.find(title), cmd, in, json.NewDecoder(out)}
}

// set changes fields of the game's Display, written as in JSON.
func (p probe) set(format string, args ...any) (r report) {
	p.Helper()
	if _, err := fmt.Fprintf(p.orders, "{"+format+"}\n", args...); err != nil {
		p.Fatal(err)
	}
	if err := p.reports.Decode(&r); err != nil {
		p.Fatal(err)
	}
	return r
}

func (p probe) report() report { return p.set("") }
