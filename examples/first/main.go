// First is a whole game: steer a square with the arrow keys.
package main

import (
	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

type player struct { // a bundle: each field is a component
	At   motion.Position
	Vel  motion.Velocity
	Look render.Sprite
}

func steer(s *app.Setup) func() { // a system asks for what it needs, and returns what to run
	move := input.ActionOf(s, "move")
	players := ecs.NodesOf[struct{ Vel *motion.Velocity }](s)
	return func() {
		for p := range players.All() {
			*p.Vel = motion.Velocity(move.Axis().Scale(300))
		}
	}
}

func setup(a *app.App) error {
	square := render.Sprite{Src: geom.Rect{Max: geom.XY(40, 40)}, Tint: 0xffb030ff}
	ecs.BundleOf[player](a.World()).Spawn(player{At: motion.Position{X: 480, Y: 270}, Look: square})
	a.Add(app.Tick, "steer", steer)
	return nil
}

func main() { shoal.Main(shoal.Game{Title: "First", Setup: setup}) }
