package sweep

import (
	"math"
	"strconv"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/locale"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/ui"
)

func frameTwins() map[string]twin {
	return map[string]twin{
		"draw rectangles":     painting(drawRectangles),
		"draw images":         painting(drawImages),
		"draw text":           painting(drawText),
		"draw one path":       outlined(zigzag, func(l *draw.List, points []geom.Vec2) { l.Path(points, draw.Stroke(draw.White, 1)) }),
		"draw one polygon":    outlined(cog, fill),
		"draw one valley":     outlined(valley, fill),
		"buttons in a window": {app.Frame, showButtons},
		"format text":         {app.Frame, formatText},
		"sounds": each(func(s *app.Setup, _ []item) func(*item, int) {
			plays := ecs.SenderOf[audio.Play](s)
			tone := ecs.ResourceOf[asset.Store](s).ID("tone.wav")
			return func(*item, int) { plays.Send(audio.Play{Sound: tone}) }
		}),
	}
}

// painting is a twin that paints so many things on the screen.
func painting(setUp func(s *app.Setup, count int) func(*draw.List)) twin {
	return twin{app.Draw, func(s *app.Setup, items []item) func() {
		canvas := render.CanvasOf(s)
		paint := setUp(s, len(items))
		painter := func(l *draw.List, _ *render.View) { paint(l) }
		return func() { canvas.Screen(0, painter) }
	}}
}

func onScreen(i int) geom.Vec2 { return geom.XY(float32(i%900), float32(i%500)) }

func drawRectangles(_ *app.Setup, count int) func(*draw.List) {
	return func(l *draw.List) {
		for i := range count {
			l.Rect(geom.RectAt(onScreen(i), geom.XY(8, 8)), draw.Fill(draw.White))
		}
	}
}

func drawImages(s *app.Setup, count int) func(*draw.List) {
	tiles, err := render.Images(ecs.ResourceOf[asset.Store](s)).Load("tiles.png")
	if err != nil {
		s.Fail(err)
	}
	return func(l *draw.List) {
		for i := range count {
			l.Image(tiles, onScreen(i))
		}
	}
}

func drawText(s *app.Setup, count int) func(*draw.List) {
	fonts := render.FontsOf(s)
	return func(l *draw.List) {
		for i := range count {
			fonts.Draw(l, strconv.Itoa(i), onScreen(i), render.TextStyle{})
		}
	}
}

// outlined is a twin that draws one shape, with a point for each item.
func outlined(outline func(count int) []geom.Vec2, paint func(*draw.List, []geom.Vec2)) twin {
	return painting(func(_ *app.Setup, count int) func(*draw.List) {
		points := outline(count)
		return func(l *draw.List) { paint(l, points) }
	})
}

func fill(l *draw.List, points []geom.Vec2) { l.Polygon(points, draw.Fill(draw.White)) }

func zigzag(count int) (points []geom.Vec2) {
	for i := range count {
		points = append(points, geom.XY(float32(i%900), float32(i%7)))
	}
	return points
}

func cog(count int) (points []geom.Vec2) {
	for i := range count {
		sin, cos := math.Sincos(float64(i) / float64(count) * 2 * math.Pi)
		radius := float64(200 + i%2*9)
		points = append(points, geom.XY(float32(480+radius*cos), float32(270+radius*sin)))
	}
	return points
}

func valley(count int) []geom.Vec2 {
	points := []geom.Vec2{geom.XY(900, 500), geom.XY(0, 500)}
	for i := range count + 1 {
		share := float64(i) / float64(count)
		points = append(points, geom.XY(float32(900*share), float32(400-1200*(share-0.5)*(share-0.5))))
	}
	return points
}

func showButtons(s *app.Setup, items []item) func() {
	u := ui.ContextOf(s)
	body := func() {
		for i := range items {
			u.Button("b" + strconv.Itoa(i))
		}
	}
	return func() { u.Window("w", ui.WindowOptions{}, body) }
}

func formatText(_ *app.Setup, items []item) func() {
	texts := make([]string, len(items))
	return func() {
		for i := range texts {
			texts[i] = locale.Format("{n} coins", locale.Number("n", float64(i)))
		}
	}
}
