//go:build !headless && linux

package window

import (
	"encoding/json"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/asset"

	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/internal/testtool/picture"
	"github.com/shoal/shoal/render"
)

// The probe's 200 by 100 is tiny, so its window opens at three times that.
var opened = image.Pt(600, 300)

func TestModesSwitchInPlay(t *testing.T) {
	p := newDesktop(t).play("probe", "")
	for _, mode := range []render.Mode{
		render.Windowed, render.Borderless, render.Fullscreen, render.Windowed, render.Fullscreen, render.Borderless, render.Windowed,
	} {
		p.set(`"Mode": %d`, mode)
		p.eventually("the window is "+mode.String(), func() bool {
			return p.fullscreen() == (mode == render.Fullscreen) && p.framed() == (mode == render.Windowed)
		})
		if mode == render.Fullscreen {
			p.shows(screenSize, image.Rect(0, 100, 800, 500))
		} else {
			p.shows(opened, image.Rectangle{Max: opened})
		}
		if got := p.report().Display.Mode; got != mode {
			t.Fatalf("the game reads %v, want %v", got, mode)
		}
	}
	p.set(`"Title": "물고기"`)
	p.eventually("the title changes", func() bool { return p.run("xdotool", "getwindowname", p.id) == "물고기" })
	p.run("wmctrl", "-i", "-c", p.id)
	if err := p.cmd.Wait(); err != nil {
		t.Errorf("closing the window: %v", err)
	}
}

func TestOpensInEachMode(t *testing.T) {
	d := newDesktop(t)
	if p := d.play("bare", `, "Mode": 1`); p.report().Output.Size != opened || p.framed() {
		t.Error("a borderless window has a frame, or another size")
	}
	p := d.play("full", `, "Mode": 2`)
	p.shows(screenSize, image.Rect(0, 100, 800, 500))
	p.set(`"Mode": 0`)
	p.shows(opened, image.Rectangle{Max: opened})
}

func TestLayoutFollowsTheSizeThatIsGranted(t *testing.T) {
	p := newDesktop(t).play("probe", "")
	p.report()
	size := image.Pt(450, 401)
	p.run("wmctrl", "-i", "-r", p.id, "-e", "0,0,0,450,401")
	for _, renderer := range []render.Renderer{render.GPU, render.Software} {
		for fit, red := range []image.Rectangle{
			render.Letterbox: image.Rect(0, 88, 450, 313),
			render.Stretch:   {Max: size},
			render.Integer:   image.Rect(25, 100, 425, 300),
			render.Expand:    {Max: size},
		} {
			p.set(`"Fit": %d, "Renderer": %d`, fit, renderer)
			p.shows(size, red)
		}
	}
	p.set(`"Fit": 0, "Renderer": 0`)
	p.run("wmctrl", "-i", "-r", p.id, "-b", "add,fullscreen") // by the window manager, not the game
	p.shows(screenSize, image.Rect(0, 100, 800, 500))
}

func TestHiDPIUsesEveryPixel(t *testing.T) {
	d := newDesktop(t)
	d.run("xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi:\t192\n")
	p := d.play("probe", "")
	p.shows(image.Pt(400, 200), image.Rect(0, 0, 400, 200))
	p.run("xdotool", "mousemove", "--window", p.id, "100", "50")
	p.eventually("the pointer is in logical pixels", func() bool { return p.report().Pointer == xy(50, 25) })
	if out := p.report().Output; out.Size != image.Pt(400, 200) || len(out.Monitors) != 1 || out.Monitors[0].Scale != 2 {
		t.Errorf("got %+v", out)
	}
}

func TestFrameCapHoldsWithoutVSync(t *testing.T) {
	p := newDesktop(t).play("probe", `, "NoVSync": true, "Width": 20, "Height": 10, "Renderer": 1`)
	p.run("wmctrl", "-i", "-r", p.id, "-e", "0,0,0,130,20")
	rate := func() float64 {
		before := p.report()
		time.Sleep(400 * time.Millisecond)
		after := p.report()
		return float64(after.Frame-before.Frame) / (after.Elapsed - before.Elapsed).Seconds()
	}
	p.set(`"FrameCap": 10`)
	if got := rate(); got > 14 {
		t.Errorf("%.1f frames a second under a cap of 10", got)
	}
	p.set(`"FrameCap": 0`)
	p.eventually("frames outrun the cap", func() bool { return rate() > 20 })
}

func TestPacerKeepsItsRateAndDoesNotHurry(t *testing.T) {
	var p pacer
	start := time.Unix(1000, 0)
	now := start
	frame := func(work time.Duration) time.Duration {
		wait := p.wait(now, 100)
		now = now.Add(wait + work + time.Millisecond) // each sleep overruns
		return wait
	}
	for range 101 {
		frame(3 * time.Millisecond)
	}
	if took := now.Sub(start); took != 1004*time.Millisecond {
		t.Errorf("101 frames at 100 a second took %v", took)
	}
	frame(time.Hour)
	if first, second := frame(0), frame(0); first != 0 || second != 9*time.Millisecond {
		t.Errorf("after a stall it waits %v and %v", first, second)
	}
}

func TestDevicesReachTheGame(t *testing.T) {
	d := newDesktop(t)
	p := d.play("probe", `, "FrameCap": 10`) // so that a tap fits in a frame
	p.eventually("the window has the focus", func() bool { return p.report().Focused })
	p.run("xdotool", "mousemove", "--window", p.id, "300", "90")
	p.eventually("the pointer moves", func() bool { return p.report().Pointer == xy(100, 30) })
	seen := len(p.report().Events)
	expect := func(want ...input.Event) {
		t.Helper()
		var got []input.Event
		p.eventually("the events arrive", func() bool { got = p.report().Events[seen:]; return len(got) >= len(want) })
		if seen += len(got); !slices.EqualFunc(got, want, func(a, b input.Event) bool {
			return a.Kind == b.Kind && a.Control == b.Control && a.Rune == b.Rune && a.Amount == b.Amount
		}) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	press := func(c input.Control) input.Event { return input.Event{Kind: input.Press, Control: c} }
	release := func(c input.Control) input.Event { return input.Event{Kind: input.Release, Control: c} }

	p.run("xdotool", "key", "--delay", "0", "Escape")
	expect(press(input.KeyEscape), release(input.KeyEscape))
	p.run("xdotool", "click", "3")
	expect(press(input.MouseRight), release(input.MouseRight))
	p.run("xdotool", "click", "5")
	expect(input.Event{Kind: input.Scroll, Control: input.WheelDown, Amount: xy(0, 1)})
	p.run("xdotool", "key", "--delay", "0", "Q", "Return")
	var typed []input.Event
	p.eventually("Q and Enter are typed", func() bool { typed = p.report().Events[seen:]; return len(typed) == 7 })
	seen += len(typed)
	text := slices.IndexFunc(typed, func(e input.Event) bool { return e.Rune == 'Q' })
	enter := slices.IndexFunc(typed, func(e input.Event) bool { return e.Control == input.KeyEnter })
	if typed[1].Control != input.KeyQ || typed[1].Mods == 0 || text < 0 || text > enter {
		t.Errorf("want Shift, then Q and its text, then Enter; got %+v", typed)
	}

	p.run("xdotool", "keydown", "Left")
	expect(press(input.KeyLeft))
	d.play("thief", "")
	expect(release(input.KeyLeft), input.Event{Kind: input.FocusLoss})
}

func TestEveryKeyOfInputIsFed(t *testing.T) {
	keys := newInputPoller(new(input.Devices), nil, nil).keys
	for c := input.KeyA; c < input.MouseLeft; c++ {
		if !slices.ContainsFunc(keys, func(k key) bool { return k.control == c }) {
			t.Errorf("nothing feeds %v", c)
		}
	}
}

func TestErrorsSayWhatIsWrong(t *testing.T) {
	for _, c := range []struct{ display, settings, want string }{
		{"", "{}", "ErrNoDisplay: no display: DISPLAY is not set\n"},
		{testtool.Display(t, "640x480"), `{"Monitor": 3}`, "there is no monitor 3; the monitors are: 0 (screen, 640x480)\n"},
	} {
		if out, err := (desktop{t, c.display}).command(os.Args[0], c.settings).CombinedOutput(); err == nil || string(out) != c.want {
			t.Errorf("got %q (%v), want %q", out, err, c.want)
		}
	}
}

func TestLightsExampleLooksTheSameOnBothRenderers(t *testing.T) {
	d := newDesktop(t)
	program, shot := filepath.Join(t.TempDir(), "lights"), filepath.Join(t.TempDir(), "shot.png")
	if out, err := exec.Command("go", "build", "-o", program, "../examples/lights").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	d.run(program, "--headless", "--ticks", "1", "--screenshot", shot)
	want := picture.Load(t, shot)
	if dark, lit := want.RGBAAt(620, 10), want.RGBAAt(400, 170); lit.R < 3*dark.R {
		t.Errorf("the corner is %v, and by the lantern it is %v", dark, lit)
	}
	for _, renderer := range []string{"gpu", "software"} {
		t.Run(renderer, func(t *testing.T) {
			d := desktop{t, d.display}
			d.background(d.command(program, "--seed", "1", "--renderer", renderer))
			w := d.find("Lights")
			d.eventually("the window matches the screenshot", func() bool { return picture.Agreement(w.capture(), want) > 0.99 })
		})
		d.eventually("the window is gone", func() bool { return d.run("wmctrl", "-l") == "" })
	}
}

func TestAGameShowsItsVersionIconAndCursor(t *testing.T) {
	p := newDesktop(t).play("probe", "")
	p.set(`"Version": "1.2", "Icon": %[1]s, "CursorImage": %[1]s, "CursorHotspot": {"X": 2, "Y": 2}`, mustJSON(t, asset.IDOf(greenImage)))
	p.eventually("the title has the version", func() bool { return p.run("xdotool", "getwindowname", p.id) == "probe 1.2" })
	p.eventually("the icon is green", func() bool {
		return strings.Contains(p.run("xprop", "-id", p.id, "-notype", "32x", "_NET_WM_ICON"), "0x10, 0x10, 0xff00ff00")
	})
	p.run("xdotool", "mousemove", "--window", p.id, "300", "90")
	green := color.RGBA{G: 0xff, A: 0xff}
	p.eventually("the cursor is round the pointer", func() bool {
		shown := p.capture()
		return shown.RGBAAt(295, 85) == green && shown.RGBAAt(305, 95) == green && shown.RGBAAt(307, 97) != green
	})
}

func mustJSON(t *testing.T, id asset.ID) []byte {
	text, err := json.Marshal(id)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
