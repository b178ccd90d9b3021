//go:build !headless

package window

import (
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/stopwatch"
	"github.com/shoal/shoal/render"
)

// Run opens a window, and runs frames of the game in it until the game quits or
// fails, or the window is closed. The game must use render.Plugin.
//
// Call Run from the main goroutine, and once in a process.
func Run(a *app.App, options RunOptions) error {
	if err := a.Start(); err != nil {
		return err
	}
	w := a.World()
	g := &game{
		app: a, done: options.Done,
		canvas: render.CanvasOf(w), display: ecs.ResourceOf[render.Display](w), output: ecs.ResourceOf[render.Output](w),
		software: software{renderer: draw.Software{Jobs: w.Jobs()}},
	}
	g.poller = newInputPoller(ecs.ResourceOf[input.Devices](w), g.canvas, a.Logger())
	images := render.Images(ecs.ResourceOf[asset.Store](w))
	g.icon.image = displayImage{what: "icon", images: images, log: a.Logger()}
	g.cursor.image = displayImage{what: "cursor", images: images, log: a.Logger()}
	g.cursor.devices = ecs.ResourceOf[input.Devices](w)
	if err := g.settings.open(g.display, g.output, g.canvas.Size()); err != nil {
		return err
	}
	g.icon.show(g.display.Icon)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)
	program := filepath.Base(os.Args[0]) // by which a desktop groups windows, and finds their launcher
	err := ebiten.RunGameWithOptions(g, &ebiten.RunGameOptions{X11ClassName: program, X11InstanceName: program})
	g.output.Size = image.Point{}
	g.output.Safe = image.Rectangle{}
	if err != nil && !g.opened {
		return fmt.Errorf("%w: %w", ErrNoDisplay, err)
	}
	return err
}

// noDisplay says why no monitor was found.
func noDisplay() error {
	switch name := os.Getenv("DISPLAY"); {
	case runtime.GOOS == "windows" || runtime.GOOS == "darwin":
		return fmt.Errorf("%w: no monitor was found", ErrNoDisplay)
	case name == "":
		return fmt.Errorf("%w: DISPLAY is not set", ErrNoDisplay)
	default:
		return fmt.Errorf("%w: cannot open the X display %q", ErrNoDisplay, name)
	}
}

// game is what Ebitengine runs. It calls Update and then Draw, once a frame.
type game struct {
	app     *app.App
	done    func() bool
	display *render.Display
	output  *render.Output
	canvas  *render.Canvas

	settings   settings
	icon       windowIcon
	cursor     cursor
	poller     *inputPoller
	safeArea   safeArea
	pacer      pacer
	opened     bool                // there has been a frame
	clock      stopwatch.Stopwatch // runs from the first frame
	last       time.Duration       // when the last frame began, by that clock
	needsPaint bool                // the canvas holds a list that has not been painted

	gpu      *gpu
	software software
}

func (g *game) Layout(int, int) (int, int) { return g.output.Size.X, g.output.Size.Y }

// LayoutF takes every real pixel that the system grants.
func (g *game) LayoutF(width, height float64) (float64, float64) {
	scale := 1.0
	if m := ebiten.Monitor(); m != nil {
		scale = m.DeviceScaleFactor()
	}
	width, height = max(math.Round(width*scale), 1), max(math.Round(height*scale), 1)
	g.output.Size = image.Pt(int(width), int(height))
	g.safeArea.update(g.output, g.poller.devices)
	return width, height
}

func (g *game) Update() error {
	time.Sleep(g.pacer.wait(time.Now(), g.display.FrameCap))
	dt := g.lap()
	if err := g.settings.sync(g.display, g.output, time.Now()); err != nil {
		return err
	}
	g.poller.poll()
	if err := g.app.Frame(dt); err != nil {
		if g.app.HandleFailure(err) {
			return nil
		}
		return err
	}
	if g.app.Done() || g.done != nil && g.done() {
		return ebiten.Termination
	}
	g.icon.show(g.display.Icon)
	g.cursor.show(g.display, g.canvas)
	g.needsPaint = true
	return nil
}

// lap returns the time since the last frame began, which is zero for the first.
func (g *game) lap() time.Duration {
	if !g.opened {
		g.opened = true
		g.clock = stopwatch.Start()
		return 0
	}
	before := g.last
	g.last = g.clock.Elapsed()
	return g.last - before
}

func (g *game) Draw(screen *ebiten.Image) {
	if !g.needsPaint {
		return
	}
	g.needsPaint = false
	watch := stopwatch.Start()
	if g.display.Renderer == render.Software {
		g.software.render(screen, g.canvas.List())
		g.output.DrawCalls = 0
	} else {
		if g.gpu == nil {
			g.gpu = newGPU()
		}
		g.output.DrawCalls = g.gpu.render(screen, g.canvas.List())
		if err := g.gpu.materials.refused; err != nil {
			g.app.Logger().Error("the GPU cannot run a shader", "error", err)
			g.gpu.materials.refused = nil
		}
	}
	g.output.PaintTime = watch.Elapsed()
}

// software shows the software renderer's pictures.
type software struct {
	renderer draw.Software
	frame    *image.RGBA
}

func (s *software) render(screen *ebiten.Image, l *draw.List) {
	if s.frame == nil || s.frame.Rect != screen.Bounds() {
		s.frame = image.NewRGBA(screen.Bounds())
	}
	s.renderer.Render(s.frame, l)
	screen.WritePixels(s.frame.Pix)
}
