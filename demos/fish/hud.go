package fish

import (
	"strconv"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

const (
	help       = "Arrows or WASD  swim      Space  dash      Q, E or wheel  zoom      M  whole sea      F1  inspect"
	hudHeight  = 34
	hudPadding = 16
)

// drawHUD shows the census and the keys in a bar along the bottom.
func drawHUD(s *app.Setup) func() {
	canvas := render.CanvasOf(s)
	fonts := render.FontsOf(s)
	census := ecs.ReadResource[Census](s)
	var digits []byte
	// figure draws a number and a word, and returns where the next may go.
	figure := func(l *draw.List, at geom.Vec2, n int, word string, color draw.Color) geom.Vec2 {
		digits = appendGrouped(digits[:0], n)
		style := render.TextStyle{Size: 18, Color: color, Anchor: geom.Vec2{Y: 0.5}}
		at.X = fonts.DrawBytes(l, digits, at, style).Max.X + 6
		style.Color = 0xb5dcebff
		at.X = fonts.Draw(l, word, at, style).Max.X + 24
		return at
	}
	paint := func(l *draw.List, _ *render.View) {
		size := canvas.Size()
		l.Rect(geom.Rect{Min: geom.Vec2{Y: size.Y - hudHeight}, Max: size}, draw.Fill(shadowColor.Fade(0.66)))
		middle := size.Y - hudHeight/2
		at := figure(l, geom.Vec2{X: hudPadding, Y: middle}, census.Fish, "fish", draw.White)
		figure(l, at, census.Eaten, "eaten", 0xffd95aff)
		style := render.TextStyle{Size: 14, Color: 0xb5dcebff, Anchor: geom.Vec2{X: 1, Y: 0.5}}
		fonts.Draw(l, help, geom.Vec2{X: size.X - hudPadding, Y: middle}, style)
	}
	return func() { canvas.Screen(0, paint) }
}

// appendGrouped appends n, which is not negative, with commas between thousands.
func appendGrouped(dst []byte, n int) []byte {
	if n < 1000 {
		return strconv.AppendInt(dst, int64(n), 10)
	}
	return append(appendGrouped(dst, n/1000), ',', byte('0'+n/100%10), byte('0'+n/10%10), byte('0'+n%10))
}
