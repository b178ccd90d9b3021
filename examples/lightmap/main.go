// Lightmap adds a pass to the render graph: lamps are drawn on a small target,
// which then darkens the world. Carry a lantern about with the arrow keys.
package main

import (
	"math"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

const (
	width, height = 640, 360
	coarseness    = 4 // screen pixels for one of the light map
	night         = 0x1c2248ff
)

// Light is the component of whatever shines.
type Light struct {
	Color  draw.Color
	Radius float32
}

type lit struct {
	Entity ecs.Entity
	Light  *Light `ecs:"read"`
}

// lighting adds the pass. It lies under the screen pass, so text stays bright.
func lighting(s *app.Setup) func() {
	canvas := render.CanvasOf(s)
	lights := ecs.NodesOf[lit](s)
	lightMap := draw.NewTarget(width/coarseness, height/coarseness)
	pass := func(l *draw.List) {
		// Add up the lights on the small target, as the main view sees them.
		l.Push()
		l.Target(lightMap)
		l.Clear(night)
		shrink := geom.Scaling(geom.XY(1.0/coarseness, 1.0/coarseness))
		l.Transform(canvas.MainView().Transform.Then(shrink))
		for n := range lights.All() {
			shine(l, canvas.Position(n.Entity), n.Light)
		}
		l.Pop()

		// Stretch it over the screen, and multiply the world by it.
		shade := draw.QuadOf(lightMap, lightMap.Bounds(), geom.Rect{Max: canvas.Size()})
		shade.Blend = draw.Multiply
		shade.Filter = draw.Smooth
		l.Quad(shade)
	}
	canvas.AddPass(render.Pass{Name: "lights", After: []string{render.WorldPass}, Before: []string{render.ScreenPass}, Draw: pass})
	return func() {} // the pass is all that there is to do
}

// shine adds a fan of triangles that fade from the centre to the rim.
func shine(l *draw.List, center geom.Vec2, light *Light) {
	const sides = 32
	rim := func(i int) draw.Vertex {
		return draw.Vertex{Pos: center.Add(geom.Heading(2 * math.Pi * float32(i%sides) / sides).Scale(light.Radius)), Tint: draw.Transparent}
	}
	for i := range sides {
		l.Triangle(draw.Triangle{Corners: [3]draw.Vertex{{Pos: center, Tint: light.Color}, rim(i), rim(i + 1)}, Blend: draw.Add})
	}
}

type tile struct {
	At   motion.Position
	Look render.Sprite
}

type lamp struct {
	At    motion.Position
	Look  render.Sprite
	Light Light
}

func square(side float32, tint draw.Color, layer int16) render.Sprite {
	return render.Sprite{Src: geom.Rect{Max: geom.Vec2{X: side, Y: side}}, Tint: tint, Layer: layer}
}

func setup(a *app.App) error {
	w := a.World()
	const columns, rows, side = 32, 20, 32
	hall := geom.Rect{Max: geom.Vec2{X: columns * side, Y: rows * side}}
	rand := ecs.RandOf(w)
	for i := range columns * rows {
		at := motion.Position{X: float32(i%columns*side + side/2), Y: float32(i/columns*side + side/2)}
		ecs.BundleOf[tile](w).Spawn(tile{at, square(side-2, draw.Color(0xb0a490ff).Lerp(0xf0e8d8ff, rand.Float32()), 0)})
	}
	lamps := ecs.BundleOf[lamp](w)
	for i := range 10 {
		color := []draw.Color{0xff5030ff, 0x30b0ffff, 0x50ff80ff, 0xd060ffff}[i%4]
		at := hall.Center().Add(geom.Heading(2 * math.Pi * float32(i) / 10).Mul(geom.Vec2{X: 270, Y: 190}))
		lamps.Spawn(lamp{motion.Position(at), square(10, color, 1), Light{color, 110}})
	}
	hero := lamps.Spawn(lamp{motion.Position(hall.Center()), square(18, 0xffb030ff, 2), Light{0xffe0a0ff, 150}})
	ecs.StoreOf[motion.Velocity](w).Set(hero, motion.Velocity{})
	ecs.StoreOf[render.Camera](w).Set(hero, render.Camera{Follow: hero, Lag: 0.15, Bounds: hall})

	type sign struct {
		At   motion.Position
		Text render.Text
	}
	ecs.BundleOf[sign](w).Spawn(sign{motion.Position{X: 12, Y: 10}, render.Text{Value: "Arrow keys carry the lantern", Screen: true}})

	a.Add(app.Draw, "lighting", lighting)
	a.Add(app.Tick, "steer", func(s *app.Setup) func() {
		move := input.ActionOf(s, "move")
		velocities := ecs.StoreOf[motion.Velocity](s)
		return func() { *velocities.Get(hero) = motion.Velocity(move.Axis().Scale(200)) }
	})
	return nil
}

func main() { shoal.Main(shoal.Game{Title: "Light map", Width: width, Height: height, Setup: setup}) }
