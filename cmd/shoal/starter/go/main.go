// Collect the coins. Run this with "go run .", and see its flags with "go run . --help".
package main

import (
	"strconv"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// Player and Coin are components. Score is a resource.
type (
	Player struct{ Speed float32 }
	Coin   struct{}
	Score  struct{ Coins int }
)

// thing is a bundle: each field is a component.
type thing struct {
	At       motion.Position
	Sprite   render.Sprite
	Collider collision.Collider
}

func main() {
	// The ID names the players' saves, so never change it.
	shoal.Main(shoal.Game{ID: "coins", Title: "Coins", Width: 640, Height: 360, Setup: setup})
}

func setup(a *app.App) error {
	w := a.World()
	ecs.ResourceOf[render.Display](w).Background = 0x16243aff

	player := ecs.BundleOf[thing](w).Spawn(square(geom.Vec2{X: 320, Y: 180}, 24, 0x5ce0c6ff))
	ecs.StoreOf[Player](w).Set(player, Player{Speed: 220})
	ecs.StoreOf[motion.Velocity](w).Set(player, motion.Velocity{})
	for range 8 {
		coin := ecs.BundleOf[thing](w).Spawn(square(somewhere(ecs.RandOf(w)), 12, 0xffd24aff))
		ecs.StoreOf[Coin](w).Set(coin, Coin{})
	}

	a.Add(app.Tick, "steer", steer)
	a.Add(app.Tick, "collect", collect)
	a.Add(app.Draw, "score", showScore)
	return nil
}

func square(at geom.Vec2, side float32, color draw.Color) thing {
	sprite := render.Sprite{Src: geom.Rect{Max: geom.Vec2{X: side, Y: side}}, Tint: color}
	return thing{motion.Position(at), sprite, collision.Box(side, side)}
}

func somewhere(rand *geom.Rand) geom.Vec2 {
	return geom.Vec2{X: rand.Range(30, 610), Y: rand.Range(50, 330)}
}

// A system asks for what it needs, and returns the function to run.
func steer(s *app.Setup) func() {
	move := input.ActionOf(s, "move")
	players := ecs.NodesOf[struct {
		Player   *Player `ecs:"read"`
		Velocity *motion.Velocity
	}](s)
	return func() {
		for p := range players.All() {
			*p.Velocity = motion.Velocity(move.Axis().Scale(p.Player.Speed))
		}
	}
}

func collect(s *app.Setup) func() {
	touches := ecs.ReceiverOf[collision.Began](s)
	coins := ecs.ReaderOf[Coin](s)
	positions := ecs.StoreOf[motion.Position](s)
	teleports := ecs.SenderOf[motion.Teleported](s)
	score := ecs.ResourceOf[Score](s)
	rand := ecs.RandOf(s)
	return func() {
		for _, touch := range touches.Read() {
			for _, e := range []ecs.Entity{touch.A, touch.B} {
				if coins.Has(e) {
					score.Coins++
					positions.Set(e, motion.Position(somewhere(rand)))
					teleports.Send(motion.Teleported{Entity: e})
				}
			}
		}
	}
}

func showScore(s *app.Setup) func() {
	canvas := render.CanvasOf(s)
	fonts := render.FontsOf(s)
	score := ecs.ReadResource[Score](s)
	paint := func(l *draw.List, _ *render.View) {
		fonts.Draw(l, "Coins: "+strconv.Itoa(score.Coins), geom.Vec2{X: 12, Y: 8}, render.TextStyle{Size: 20})
	}
	return func() { canvas.Screen(0, paint) }
}
