//go:build !headless && linux

package inspector_test

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/demos/fish"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/inspector"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/window"
)

var shots = flag.String("shots", "", "a folder for pictures of the window")

const childVariable = "SHOAL_INSPECTOR_CHILD"

// A window needs the main goroutine, so the test plays the game in a copy of itself.
func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	if err := playFish(); err != nil {
		log.Fatal(err)
	}
}

// report is the game's answer to a line that names a widget.
type report struct {
	Frame, Tick           uint64
	Open, Paused, Focused bool
	Steered               bool      // the action "move" has been down in some tick
	Widget                geom.Vec2 // its centre; zero if it is not in sight
	Fish                  geom.Vec2 // where on the screen one is, clear of the panels
	Selected              ecs.Entity
	Position, Velocity    geom.Vec2 // of the selected
}

type swimmer struct {
	Pos  *motion.Position `ecs:"read"`
	Look *render.Sprite   `ecs:"read"`
}

func playFish() error {
	a, err := shoal.New(fish.Game(demos.Options{Count: 100_000}), app.Config{Seed: 1, MaxCatchUp: 1})
	if err != nil {
		return err
	}
	defer a.Close()
	questions := make(chan string)
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			questions <- lines.Text()
		}
		a.Quit()
	}()
	var r report
	a.Add(app.Tick, "watch", func(s *app.Setup) func() {
		move := input.ActionOf(s, "move")
		return func() { r.Steered = r.Steered || move.Down() }
	})
	a.Add(app.Frame, "report", func(s *app.Setup) func() {
		w := s.World()
		return func() {
			select {
			case label := <-questions:
				r.fill(w, label)
				s.Fail(json.NewEncoder(os.Stdout).Encode(r))
			default:
			}
		}
	})
	return window.Run(a, window.RunOptions{})
}

func (r *report) fill(w *ecs.World, label string) {
	in, canvas := ecs.ResourceOf[inspector.Inspector](w), render.CanvasOf(w)
	r.Frame, r.Tick = ecs.ReadResource[app.FrameClock](w).Frame, ecs.ReadResource[app.Clock](w).Tick
	r.Open, r.Selected = in.Open, in.Selected
	r.Paused, r.Focused = ecs.ReadResource[app.Pace](w).Paused, ecs.ReadResource[input.Devices](w).Focused()
	box, _ := in.UI().Find(label)
	r.Widget = box.Center()
	if at, v := ecs.ReaderOf[motion.Position](w).Get(in.Selected), ecs.ReaderOf[motion.Velocity](w).Get(in.Selected); at != nil && v != nil {
		r.Position, r.Velocity = geom.Vec2(*at), geom.Vec2(*v)
	}
	view := canvas.MainView()
	target, least := canvas.Size().Mul(geom.Vec2{X: 0.66, Y: 0.64}), float32(1e9)
	for n := range ecs.NodesOf[swimmer](w).All() {
		if at := view.ToScreen(geom.Vec2(*n.Pos)); at.Sub(target).Len() < least {
			r.Fish, least = at, at.Sub(target).Len()
		}
	}
}

// player works the game's window with real events from the X server.
type player struct {
	*testing.T
	display, window string
	questions       io.Writer
	reports         *json.Decoder
}

func startFish(t *testing.T) *player {
	testtool.Need(t, "xdotool")
	p := &player{T: t, display: testtool.Display(t, "1280x720")}
	game := p.command(os.Args[0])
	game.Stderr = os.Stderr
	in, inErr := game.StdinPipe()
	out, outErr := game.StdoutPipe()
	if err := game.Start(); err != nil || inErr != nil || outErr != nil {
		t.Fatal(err, inErr, outErr)
	}
	t.Cleanup(func() {
		_ = game.Process.Kill()
		_ = game.Wait()
	})
	p.questions, p.reports = in, json.NewDecoder(out)
	p.until("frames are shown", func(r report) bool { return r.Frame > 2 })
	p.window = strings.Fields(p.xdotool("search", "--sync", "--onlyvisible", "--name", "."))[0]
	p.xdotool("windowfocus", "--sync", p.window)
	p.until("the window has the focus", func(r report) bool { return r.Focused })
	return p
}

func (p *player) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "DISPLAY="+p.display, childVariable+"=1")
	return cmd
}

func (p *player) xdotool(args ...string) string {
	p.Helper()
	out, err := p.command("xdotool", args...).CombinedOutput()
	if err != nil {
		p.Fatalf("xdotool %q: %v: %s", args, err, out)
	}
	return string(out)
}

func (p *player) ask(label string) (r report) {
	p.Helper()
	if _, err := fmt.Fprintln(p.questions, label); err != nil {
		p.Fatal(err)
	}
	if err := p.reports.Decode(&r); err != nil {
		p.Fatal(err)
	}
	return r
}

func (p *player) until(what string, holds func(report) bool) report {
	p.Helper()
	for start := time.Now(); ; {
		r := p.ask("")
		if holds(r) {
			return r
		}
		if time.Since(start) > 30*time.Second {
			p.Fatalf("gave up waiting until %s: %+v", what, r)
		}
	}
}

// settle waits for the frames in which the last events arrive and show.
func (p *player) settle() report {
	p.Helper()
	start := p.ask("").Frame
	return p.until("frames pass", func(r report) bool { return r.Frame >= start+3 })
}

func (p *player) clickAt(at geom.Vec2) report {
	p.Helper()
	p.xdotool("mousemove", "--window", p.window, strconv.Itoa(int(at.X+0.5)), strconv.Itoa(int(at.Y+0.5)), "click", "1")
	return p.settle()
}

func (p *player) click(label string) report {
	p.Helper()
	at := p.ask(label).Widget
	if at == (geom.Vec2{}) {
		p.Fatalf("no widget %q is in sight", label)
	}
	return p.clickAt(at)
}

func (p *player) enter(label, text string) report {
	p.Helper()
	p.click(label)
	p.xdotool("type", "--", text)
	p.settle()
	p.xdotool("key", "Left", "Return")
	return p.settle()
}

// shoot saves the top left of the window, up to a size.
func (p *player) shoot(name, size string) {
	p.Helper()
	if *shots == "" {
		return
	}
	p.settle()
	path := filepath.Join(*shots, name+".jpg")
	if out, err := p.command("import", "-silent", "-window", p.window, "-crop", size+"+0+0", "-quality", "90", path).CombinedOutput(); err != nil {
		p.Fatalf("import: %v: %s", err, out)
	}
}

func TestDrivenInAWindowOverAHundredThousandFish(t *testing.T) {
	p := startFish(t)
	p.xdotool("key", "F1")
	p.until("F1 opens it", func(r report) bool { return r.Open })
	p.settle()
	p.click("Systems")
	p.shoot("inspector-systems", "800x600")
	p.click("Entities")
	paused := p.click("Pause")
	if later := p.settle(); !later.Paused || later.Tick != paused.Tick {
		t.Fatalf("Pause gave %+v, then %+v", paused, later)
	}

	picked := p.clickAt(paused.Fish)
	if picked.Selected == (ecs.Entity{}) {
		t.Fatalf("a click at %v picked nothing", paused.Fish)
	}
	back := -geom.Floor(picked.Velocity.Unit().X*60) + 0.5 // so that it turns round
	p.enter("Velocity.X", fmt.Sprint(back))
	waiting := p.enter("Velocity.Y", "-70")
	want(t, "the velocity before the step", waiting.Velocity, picked.Velocity)
	p.shoot("inspector", "1280x720")
	stepped := p.click("Step")
	want(t, "the tick after a step", stepped.Tick, paused.Tick+1)
	// The fish also steers in that tick, by a little.
	if typed := (geom.Vec2{X: back, Y: -70}); stepped.Velocity.Unit().Dot(typed.Unit()) < 0.95 {
		t.Errorf("the velocity went from %v to %v, want about %v", picked.Velocity, stepped.Velocity, typed)
	}

	p.click("Spawn")
	spot := geom.Vec2{X: geom.Floor(picked.Position.X) - 100, Y: geom.Floor(picked.Position.Y) - 330}
	p.enter("spawn.X", fmt.Sprint(spot.X))
	p.enter("spawn.Y", fmt.Sprint(spot.Y))
	p.click("spawn")
	spawned := p.click("Step")
	if spawned.Selected == picked.Selected || spawned.Position.Sub(spot).Len() > 5 {
		t.Errorf("spawning at %v gave %+v", spot, spawned)
	}
	p.shoot("inspector-spawn", "1280x380")
	p.click("Storage")
	p.click("Drawing")
	p.click("Neighbour grid")
	p.shoot("inspector-drawing", "900x440")

	p.xdotool("key", "F1")
	end := p.until("closing resumes the game", func(r report) bool { return !r.Open && r.Tick > spawned.Tick })
	want(t, "whether typing steered the shark", end.Steered, false)
}
