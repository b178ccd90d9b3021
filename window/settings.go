//go:build !headless

package window

import (
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// settings keeps the window and a render.Display in step.
type settings struct {
	applied  render.Display
	monitors []*ebiten.MonitorType
	checked  time.Time // when the system was last asked what it has changed
}

// checkEvery spaces out questions to the system, each of which waits for the
// main thread.
const checkEvery = 250 * time.Millisecond

// open prepares a window that does not exist yet.
func (s *settings) open(d *render.Display, out *render.Output, logical geom.Vec2) error {
	s.listMonitors(out)
	if len(s.monitors) == 0 {
		return noDisplay()
	}
	if err := s.setMonitor(d.Monitor, out); err != nil {
		return err
	}
	size := firstSize(image.Pt(int(logical.X), int(logical.Y)), out.Monitors[d.Monitor])
	ebiten.SetWindowSize(size.X, size.Y)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	s.applied.Monitor = d.Monitor
	return s.apply(d, out)
}

// firstSize returns the size of a new window. It is the logical resolution,
// shrunk if the monitor is smaller, or multiplied if that would be tiny.
func firstSize(logical image.Point, m render.Monitor) image.Point {
	const tiny = 480
	size := logical
	for size.X <= tiny && size.Y <= tiny && size.X+logical.X < m.Width && size.Y+logical.Y < m.Height {
		size = size.Add(logical)
	}
	if fit := min(float64(m.Width)/float64(size.X), float64(m.Height)/float64(size.Y)); fit > 0 && fit < 1 {
		size = image.Pt(max(int(float64(size.X)*fit), 1), max(int(float64(size.Y)*fit), 1))
	}
	return size
}

func (s *settings) listMonitors(out *render.Output) {
	s.monitors = ebiten.AppendMonitors(s.monitors[:0])
	out.Monitors = out.Monitors[:0]
	for _, m := range s.monitors {
		width, height := m.Size()
		out.Monitors = append(out.Monitors, render.Monitor{
			Name: m.Name(), Width: width, Height: height, Scale: float32(m.DeviceScaleFactor()),
		})
	}
}

func (s *settings) setMonitor(index int, out *render.Output) error {
	if index >= 0 && index < len(s.monitors) {
		ebiten.SetMonitor(s.monitors[index])
		return nil
	}
	var known []string
	for i, m := range out.Monitors {
		known = append(known, fmt.Sprintf("%d (%s, %dx%d)", i, m.Name, m.Width, m.Height))
	}
	return fmt.Errorf("there is no monitor %d; the monitors are: %s", index, strings.Join(known, ", "))
}

// sync applies what the game has changed, or else tells it what the user has.
func (s *settings) sync(d *render.Display, out *render.Output, now time.Time) error {
	if *d != s.applied {
		s.checked = now
		return s.apply(d, out)
	}
	if now.Sub(s.checked) < checkEvery {
		return nil
	}
	s.checked = now
	s.listMonitors(out)
	current := ebiten.Monitor()
	for i, m := range s.monitors {
		if m == current {
			d.Monitor = i
		}
	}
	if full := ebiten.IsFullscreen(); full != (d.Mode == render.Fullscreen) {
		d.Mode = render.Windowed
		if full {
			d.Mode = render.Fullscreen
		}
	}
	s.applied = *d
	return nil
}

func (s *settings) apply(d *render.Display, out *render.Output) error {
	was := s.applied
	s.applied = *d
	if d.Monitor != was.Monitor {
		if err := s.setMonitor(d.Monitor, out); err != nil {
			return err
		}
	}
	if d.Mode != was.Mode {
		ebiten.SetFullscreen(d.Mode == render.Fullscreen && hasFullscreen())
		if d.Mode != render.Fullscreen {
			ebiten.SetWindowDecorated(d.Mode == render.Windowed)
		}
	}
	if d.Title != was.Title || d.Version != was.Version {
		ebiten.SetWindowTitle(strings.TrimSpace(d.Title + " " + d.Version))
	}
	if d.NoVSync != was.NoVSync {
		ebiten.SetVsyncEnabled(!d.NoVSync)
	}
	return nil
}
