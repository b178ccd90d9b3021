package game

import (
	"strconv"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/examples/survivors/game/internal/art"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/ui"
)

// label returns the style of a text whose anchor is a share of the way across it.
func label(size, anchor float32, color draw.Color) render.TextStyle {
	return render.TextStyle{Font: render.BoldFont, Size: size, Color: color, Anchor: geom.XY(anchor, 0), Outline: 2, OutlineColor: art.Ink}
}

// appendTime appends minutes and seconds, as 2:07.
func appendTime(dst []byte, seconds float32) []byte {
	n := int64(seconds)
	return append(strconv.AppendInt(dst, n/60, 10), ':', '0'+byte(n%60/10), '0'+byte(n%10))
}

// drawHUD shows the way to the next level, the time until dawn, the score and the gifts.
func drawHUD(s *app.Setup) func() {
	canvas := render.CanvasOf(s)
	fonts := render.FontsOf(s)
	run := ecs.ReadResource[Run](s)
	images := render.Images(ecs.ResourceOf[asset.Store](s))
	var text []byte
	count := func(l *draw.List, before string, n int, at geom.Vec2, style render.TextStyle) {
		text = strconv.AppendInt(append(text[:0], before...), int64(n), 10)
		fonts.DrawBytes(l, text, at, style)
	}
	paint := func(l *draw.List, _ *render.View) {
		size := canvas.Size()
		l.Rect(geom.Rect{Max: geom.XY(size.X, 14)}, draw.Fill(art.Ink))
		l.Rect(geom.Rect{Min: geom.XY(0, 2), Max: geom.XY(size.X*run.progress(), 12)}, draw.Fill(art.Gold))
		count(l, "Level ", run.Level, geom.XY(16, 22), label(24, 0, art.Gold))
		count(l, "Slain ", run.Kills, geom.XY(size.X-16, 22), label(24, 1, art.Cream))
		count(l, "Horde ", run.Horde, geom.XY(size.X-16, 52), label(16, 1, art.Cream))
		text = appendTime(text[:0], max(night-run.Seconds, 0))
		fonts.DrawBytes(l, text, geom.XY(size.X/2, 20), label(36, 0.5, art.Cream))

		slot := geom.RectAt(geom.XY(16, size.Y-60), geom.XY(44, 44))
		for g, rank := range run.Ranks {
			_, _, picture := Gift(g).about()
			if image, err := images.Get(asset.IDOf(picture)); err == nil && rank > 0 {
				l.Rect(slot, draw.Fill(art.Ink.Fade(0.85)))
				icon := draw.QuadOf(image, image.Bounds(), slot.Grow(-4))
				icon.Filter = draw.Smooth
				l.Quad(icon)
				count(l, "", rank, slot.Max.Sub(geom.XY(3, 18)), label(14, 1, art.Gold))
				slot = slot.Move(geom.XY(50, 0))
			}
		}
	}
	return func() { canvas.Screen(0, paint) }
}

// drawBanner shows the game's name, over the title's menu.
func drawBanner(s *app.Setup) func() {
	canvas := render.CanvasOf(s)
	fonts := render.FontsOf(s)
	paint := func(l *draw.List, _ *render.View) {
		middle := canvas.Size().X / 2
		fonts.Draw(l, "Last Lantern", geom.XY(middle, 60), label(96, 0.5, art.Gold))
		fonts.Draw(l, "Keep it burning until dawn. Arrows to walk, Escape to pause. Your weapons aim themselves.", geom.XY(middle, 180), label(20, 0.5, art.Cream))
	}
	return func() { canvas.Screen(ui.Layer+1, paint) }
}
