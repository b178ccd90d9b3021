// Keep is a small whole game: a title, two levels, a pause menu, a win and a loss.
// In the yard, move with WASD, aim with the mouse and fire with its left button. In
// the tower, jump with Space to reach the flag. Escape pauses.
package main

import (
	"embed"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/scene"
	"github.com/shoal/shoal/tilemap"
	"github.com/shoal/shoal/ui"
)

//go:generate go run generate.go
//go:embed keep.png yard.tmx tower.tmx
var files embed.FS

func setUp(a *app.App) error {
	definePrefabs(a.World())
	a.Add(app.Tick, "keep.rules", rules, scene.While("level"))
	a.Add(app.Tick, "keep.yard", clearTheYard, scene.While("level.yard"))
	a.Add(app.Tick, "keep.tower", reachTheFlag, scene.While("level.tower"))
	a.Add(app.Frame, "keep.menu", menu, scene.While("menu"))
	return a.Use(
		gameplay.Plugin, behavior.Plugin, guardTree,
		input.Button("fire", "MouseLeft RightTrigger"), input.Button("pause", "Escape PadStart"),

		scene.Define("level.yard", level("yard.tmx")),
		scene.Define("level.tower", level("tower.tmx")),
		scene.Define("menu.title", scene.Scene{}),
		scene.Define("menu.pause", scene.Scene{}),
		scene.Define("menu.won", scene.Scene{}),
		scene.Define("menu.lost", scene.Scene{}),
		scene.Start("menu.title"),
	)
}

func level(file string) scene.Scene {
	return scene.Scene{
		Assets: []scene.Assets{scene.Files(tilemap.Maps, file), scene.Files(render.Images, "keep.png")},
		Enter: func(w *ecs.World) error {
			level, err := tilemap.Spawn(w, file, tilemap.SpawnOptions{Classes: map[string]func(tilemap.Object) error{
				"lift": func(o tilemap.Object) error {
					ecs.StoreOf[gameplay.Patrol](w).Set(o.Entity, gameplay.Patrol{Path: o.Outline, Speed: 45, Rest: 0.5})
					return nil
				},
			}})
			if err != nil {
				return err
			}
			ecs.StoreOf[render.Camera](w).Set(level.Entity, render.Camera{Center: level.Bounds().Center(), Zoom: 2})
			ecs.StoreOf[behavior.Navigable](w).Set(level.Entity, behavior.Navigable{})
			return nil
		},
	}
}

func rules(s *app.Setup) func() {
	scenes := scene.DirectorOf(s)
	pause := input.ActionOf(s, "pause")
	deaths := ecs.ReceiverOf[gameplay.Died](s)
	return func() {
		for _, d := range deaths.Read() {
			if d.Team == "hero" && d.Final {
				s.Fail(scenes.Push("menu.lost"))
			}
		}
		if pause.Pressed() {
			s.Fail(scenes.Push("menu.pause"))
		}
	}
}

func clearTheYard(s *app.Setup) func() {
	scenes := scene.DirectorOf(s)
	guards := ecs.NodesOf[struct{ Entity ecs.Entity }](s, ecs.With[behavior.Agent]())
	return func() {
		if guards.Count() == 0 {
			s.Fail(scenes.Switch("level.tower"))
		}
	}
}

func reachTheFlag(s *app.Setup) func() {
	scenes := scene.DirectorOf(s)
	touches := ecs.ReceiverOf[collision.Began](s)
	return func() {
		for _, touch := range touches.Read() {
			if _, ok := touch.Between(heroes, flags); ok {
				s.Fail(scenes.Push("menu.won"))
			}
		}
	}
}

func menu(s *app.Setup) func() {
	u := ui.ContextOf(s)
	state := ecs.ReadResource[scene.State](s)
	requests := input.SenderOf[scene.Request](s)
	titles := map[string]string{"menu.title": "The keep", "menu.pause": "Paused", "menu.won": "The keep is yours", "menu.lost": "Defeated"}
	buttons := func() {
		if state.Active("menu.pause") && (u.Button("Resume") || u.Back()) {
			s.Fail(requests.Send(scene.Request{Op: scene.Pop}))
		}
		if u.Button("New game") {
			s.Fail(requests.Send(scene.Request{Op: scene.Switch, Scene: "level.yard"}))
		}
		if u.Button("Quit") {
			s.Quit()
		}
	}
	return func() { u.Menu(titles[state.Current()], buttons) }
}

func game() shoal.Game {
	return shoal.Game{Title: "Keep", Width: 960, Height: 544, Files: files, Setup: setUp}
}

func main() { shoal.Main(game()) }
