package fish

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

const (
	// The shark's picture is cut into slices from nose to tail, and laid along its spine.
	sharkSlices = 24
	// sharkPivot is the slice that begins at its position.
	sharkPivot = 8
)

// drawShark draws the shark, its shadow, and the bubbles that its meals leave.
func (g *game) drawShark(s *app.Setup) func() {
	canvas := render.CanvasOf(s)
	sharks := ecs.NodesOf[seenShark](s)
	bubbleRing := ecs.ReadResource[bubbles](s)
	clock := ecs.ReadResource[app.Clock](s)
	paint := func(l *draw.List, offset geom.Vec2, tint draw.Color) {
		for n := range sharks.All() {
			l.Push()
			scaling := geom.Scaling(geom.XY(sharkSize*g.scale, sharkSize*g.scale))
			l.Transform(scaling.Then(canvas.Transform(n.Entity)).Then(geom.Translation(offset)))
			n.Shark.draw(l, g.art.shark, tint)
			l.Pop()
		}
	}
	shadow := func(l *draw.List, _ *render.View) { paint(l, shadowOffset(58*g.scale), shadowColor.Fade(0.3)) }
	body := func(l *draw.List, v *render.View) {
		if far := 1 - g.closeness(v); far > 0 { // ring the shark when it is hard to find
			for n := range sharks.All() {
				l.Circle(canvas.Position(n.Entity), float32(190*g.scale)+8/v.Zoom, draw.Stroke(draw.White.Fade(0.8*far), 2/v.Zoom))
			}
		}
		paint(l, geom.Vec2{}, draw.White)
		bubbleRing.draw(l, g.art.sheet, ticksShown(clock, canvas), g.scale)
	}
	return func() {
		canvas.World(bedLayer, shadow)
		canvas.World(sharkLayer, body)
	}
}

// draw bends the picture into the turn, and runs a wave down it to the tail.
func (s *Shark) draw(l *draw.List, picture *draw.Image, tint draw.Color) {
	size := picture.Size()
	slice := size.X / sharkSlices

	// Lay out the spine from nose to tail, with half the picture's height across it.
	var spine, across [sharkSlices + 1]geom.Vec2
	for i := range spine {
		back := float32(i-sharkPivot) / (sharkSlices - sharkPivot)
		rear := max(back, 0)
		wave := float32(geom.Lerp(0.05, 0.62, rear*geom.Sqrt(rear)) * geom.Sin(s.beat-float32(3.4*back)))
		ahead := geom.Heading(wave - float32(0.26*s.turn*max(back, back/3)))
		across[i] = left(ahead).Scale(size.Y / 2)
		if i > 0 {
			spine[i] = spine[i-1].Sub(ahead.Scale(slice))
		}
	}

	// Each slice is two triangles between one joint and the next.
	edge := func(i int) (port, starboard draw.Vertex) {
		at := spine[i].Sub(spine[sharkPivot])
		x := float32(sharkSlices-i) * slice
		return draw.Vertex{Pos: at.Add(across[i]), Src: geom.Vec2{X: x}, Tint: tint},
			draw.Vertex{Pos: at.Sub(across[i]), Src: geom.Vec2{X: x, Y: size.Y}, Tint: tint}
	}
	for i := range sharkSlices {
		a, b := edge(i)
		c, d := edge(i + 1)
		l.Triangle(draw.Triangle{Image: picture, Corners: [3]draw.Vertex{a, b, c}, Filter: draw.Smooth})
		l.Triangle(draw.Triangle{Image: picture, Corners: [3]draw.Vertex{b, d, c}, Filter: draw.Smooth})
	}
}

const bubbleTicks = 100

// draw shows each bubble swelling and fading as it rises.
func (b *bubbles) draw(l *draw.List, sheet *draw.Image, now float64, scale float32) {
	for i, bubble := range b.Ring {
		age := float32(now-float64(bubble.Tick)) / bubbleTicks
		if bubble.Tick == 0 || age < 0 || age >= 1 {
			continue
		}
		r := geom.NewRand(uint64(i))
		drift := r.In(geom.Rect{}.Grow(40)).Sub(shadowOffset(50)).Scale(geom.Sqrt(age) * scale)
		size := geom.Vec2{X: frameWidth, Y: frameHeight}.Scale(r.Range(0.3, 0.9) * geom.Lerp(0.5, 1, age) * scale)
		q := draw.QuadOf(sheet, frameOf(kinds, 0), geom.RectAround(bubble.At.Add(drift), size))
		q.Tint = draw.White.Fade(2 * (1 - age))
		q.Filter = draw.Smooth
		l.Quad(q)
	}
}
