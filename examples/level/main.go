// Level goes from a Tiled map to a playable level: run with the arrow keys, jump
// with Space, and take every coin to open the gate in front of the flag.
package main

import (
	"embed"
	"errors"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/tilemap"
)

//go:generate go run generate.go
//go:embed level.tmx tiles.png hills.png
var files embed.FS

// Progress is what the rules remember.
type Progress struct {
	Map, Hero ecs.Entity
	Coins     int
	Won       bool
}

type hero struct {
	Velocity motion.Velocity
	Collider collision.Collider
	Body     collision.Body
}

func setUp(a *app.App) error {
	w := a.World()
	progress := ecs.ResourceOf[Progress](w)
	sensor := func(o tilemap.Object) error {
		o.Collider.Sensor = true
		ecs.StoreOf[collision.Collider](w).Set(o.Entity, o.Collider)
		return nil
	}
	level, err := tilemap.Spawn(w, "level.tmx", tilemap.SpawnOptions{Classes: map[string]func(tilemap.Object) error{
		"hero": func(o tilemap.Object) error {
			progress.Hero = o.Entity
			body := collision.Body{Gravity: o.Properties.Float("gravity", 900)}
			ecs.BundleOf[hero](w).Insert(o.Entity, hero{Collider: o.Collider, Body: body})
			return nil
		},
		"coin": func(o tilemap.Object) error {
			progress.Coins++
			return sensor(o)
		},
		"flag": sensor,
	}})
	if err != nil {
		return err
	}
	progress.Map = level.Entity
	ecs.StoreOf[render.Camera](w).Set(level.Entity, render.Camera{Follow: progress.Hero, Lag: 0.1, Zoom: 3, Bounds: level.Bounds()})
	a.Add(app.Tick, "level.run", run)
	a.Add(app.Tick, "level.collect", collect)
	return a.Use(input.Button("jump", "Space PadSouth"))
}

func run(s *app.Setup) func() {
	move := input.ActionOf(s, "move")
	jump := input.ActionOf(s, "jump")
	heroes := ecs.NodesOf[struct {
		Velocity *motion.Velocity
		Body     *collision.Body `ecs:"read"`
	}](s)
	return func() {
		for n := range heroes.All() {
			n.Velocity.X = move.Axis().X * 90
			if jump.Pressed() && n.Body.Grounded {
				n.Velocity.Y = -290
			}
		}
	}
}

func collect(s *app.Setup) func() {
	touches := ecs.ReceiverOf[collision.Began](s)
	labels := ecs.LabelsOf(s)
	progress := ecs.ResourceOf[Progress](s)
	levels := tilemap.LevelsOf(s)
	return func() {
		for _, touch := range touches.Read() {
			c, ok := touch.Of(progress.Hero)
			switch {
			case ok && labels.InGroup(c.B, "flag"):
				progress.Won = true
				s.Quit()
			case ok && labels.InGroup(c.B, "coin"):
				s.Despawn(c.B)
				progress.Coins--
				if level, ok := levels.Get(progress.Map); ok && progress.Coins == 0 {
					s.Fail(errors.Join(level.SetTile("ground", 33, 7, 0), level.SetTile("ground", 33, 8, 0)))
				}
			}
		}
	}
}

func game() shoal.Game {
	return shoal.Game{Title: "Level", Width: 960, Height: 528, Files: files, Setup: setUp}
}

func main() { shoal.Main(game()) }
