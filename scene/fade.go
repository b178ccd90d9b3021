package scene

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// Layer is the screen layer of the fade and the progress bar. It is over menus.
const Layer = math.MaxInt16 - 8

// ExternalFade is the resource, outside the simulation, that shows a fade which is not
// this world's own, as a client shows its server's. It only darkens the picture: input is
// not blocked, and [State] knows nothing of it.
type ExternalFade struct {
	// Darkness goes from 0, clear, to 1, black. Of this and [State.Darkness], the larger is drawn.
	Darkness float32
}

// minDarkness is less than one level of an 8-bit colour, so it is not worth drawing.
const minDarkness = 1.0 / 256

const drawSystem = "scene.fade"

func drawFade(s *app.Setup) func() {
	canvas := render.CanvasOf(s)
	state, loading, external := ecs.ReadResource[State](s), ecs.ReadResource[Loading](s), ecs.ReadResource[ExternalFade](s)
	paint := func(l *draw.List, _ *render.View) {
		screen := geom.Rect{Max: canvas.Size()}
		if darkness := max(state.darkness(canvas.Behind()), min(external.Darkness, 1)); darkness > 0 {
			l.Rect(screen, draw.Fill(draw.Black.Fade(darkness)))
		}
		if done, total := loading.Progress(); total > 0 && !loading.Hidden {
			drawProgress(l, screen, float32(done)/float32(total))
		}
	}
	return func() {
		if state.Changing() || external.Darkness > minDarkness {
			canvas.Screen(Layer, paint)
		}
	}
}

func drawProgress(l *draw.List, screen geom.Rect, fraction float32) {
	size := geom.Vec2{X: screen.Max.X / 3, Y: max(screen.Max.Y/90, 2)}
	bar := geom.RectAround(screen.Center(), size)
	l.Rect(bar, draw.Fill(draw.RGB(60, 60, 60)))
	l.Rect(geom.RectAt(bar.Min, size.Mul(geom.Vec2{X: fraction, Y: 1})), draw.Fill(draw.White))
}
