//go:build !headless

package window

import (
	"fmt"
	"image"
	"math"
	"os"
	"runtime"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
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
	if err := g.settings.open(g.display, g.output, g.canvas.Size()); err != nil {
		return err
	}
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)
	err := ebiten.RunGameWithOptions(g, &ebiten.RunGameOptions{X11ClassName: "Shoal", X11InstanceName: "shoal"})
	g.output.Size = image.Point{}
	g.output.Safe = image.Rectangle{}
	if err != nil && g.last.IsZero() {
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
	poller     *inputPoller
	pacer      pacer
	last       time.Time // when the last frame began
	needsPaint bool      // the canvas holds a list that has not been painted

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
	if size := image.Pt(int(width), int(height)); size != g.output.Size {
		g.output.Size = size
		g.output.Safe = safeArea(size)
	}
	return width, height
}

func (g *game) Update() error {
	time.Sleep(g.pacer.wait(time.Now(), g.display.FrameCap))
	now := time.Now()
	if g.last.IsZero() {
		g.last = now
	}
	dt := now.Sub(g.last)
	g.last = now
	if err := g.settings.sync(g.display, g.output, now); err != nil {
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
	g.needsPaint = true
	return nil
}

func (g *game) Draw(screen *ebiten.Image) {
	if !g.needsPaint {
		return
	}
	g.needsPaint = false
	start := time.Now()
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
	g.output.PaintTime = time.Since(start)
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
