package netplay

import (
	"image"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
)

func TestACorrectionIsEasedOnScreen(t *testing.T) {
	f := newFight(t, Options{}, render.Plugin(render.Display{}))
	mover := f.join(JoinOptions{})
	watcher := f.join(JoinOptions{Link: Link{Lag: 200 * time.Millisecond}})
	ecs.ResourceOf[render.Output](watcher.w).Size = image.Pt(96, 54) // as in a window
	f.run(120)
	watcher.asleep = true

	at := func() (actual, drawn float32) {
		ball := watcher.heroOf(0)
		return ball.Position.X, render.CanvasOf(watcher.w).Position(ball.Entity).X
	}
	var actualJump, drawnJump float32
	mover.hold(input.KeyLeft)
	for range 90 {
		actualBefore, drawnBefore := at()
		f.run(1)
		must(t, watcher.Frame(tickTime))
		actual, drawn := at()
		actualJump = max(actualJump, geom.Abs(actual-actualBefore))
		drawnJump = max(drawnJump, geom.Abs(drawn-drawnBefore))
	}
	if actual, drawn := at(); actualJump < 20 || drawnJump > actualJump/2.5 || geom.Abs(actual-drawn) > 0.1 {
		t.Errorf("the ball jumped by %v and its picture by %v; they ended at %v and %v", actualJump, drawnJump, actual, drawn)
	}
}

func TestASplitScreenAtHomeIsAWholeScreenEachOnline(t *testing.T) {
	type eye struct {
		Owner
		Camera render.Camera
	}
	f := newFight(t, Options{}, render.Plugin(render.Display{Width: 200, Height: 100}), func(a *app.App) error {
		for player, x := range []float32{0, 0.5} {
			half := geom.Rect{Min: geom.Vec2{X: x}, Max: geom.Vec2{X: x + 0.5, Y: 1}}
			ecs.BundleOf[eye](a.World()).Spawn(eye{Owner{player}, render.Camera{Viewport: half}})
		}
		return nil
	})
	f.join(JoinOptions{})
	f.join(JoinOptions{})
	f.join(JoinOptions{Spectate: true})
	f.run(30)
	for _, c := range f.clients {
		must(t, c.Draw())
		views := render.CanvasOf(c.w).Views()
		isOwn := len(views) == 1 && get[Owner](c, views[0].Camera).Player == c.Player && views[0].Viewport.Size().X == 200
		if c.Spectating && len(views) != 2 || !c.Spectating && !isOwn {
			t.Errorf("player %d has the views %+v", c.Player, views)
		}
	}
}
