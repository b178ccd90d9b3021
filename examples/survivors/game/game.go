// Package game is Last Lantern, the game of examples/survivors. It is a package so
// that a benchmark can play it too.
//
//   - The rules, in ticks: run.go, walls.go, hero.go, horde.go, weapons.go, loot.go, gifts.go.
//   - Who plays: menus.go, bot.go.
//   - What is seen and heard: moor.go, hud.go, and the pictures and sounds in internal/art.
package game

import (
	"fmt"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/examples/survivors/game/internal/art"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/scene"
	"github.com/shoal/shoal/ui"
)

// The scenes. Those of menus, but for the title, are stacked on a frozen run.
const (
	titleScene = "title"
	runScene   = "run"
	pauseScene = "pause"
	giftScene  = "gift"
	endScene   = "end"
)

// The layers of colliders.
const (
	stoneLayer collision.Layers = 1 << iota
	heroLayer
	monsterLayer
	weaponLayer
	lootLayer
)

// The layers of the picture.
const (
	groundLevel int16 = iota
	lootLevel
	actorLevel
	glowLevel
)

// The teams.
const (
	lightTeam = "light"
	hordeTeam = "horde"
)

// Options say how to play.
type Options struct {
	Horde int  // how many monsters are about
	Bot   bool // a bot plays, from the first tick
}

// New returns the game. It reads the options as it is set up, so flags may fill them.
func New(options *Options) shoal.Game {
	return shoal.Game{Title: "Last Lantern", Width: 1280, Height: 720, Setup: func(a *app.App) error {
		if options.Horde < 0 || options.Horde > 1_000_000 {
			return fmt.Errorf("a horde has from 0 to 1,000,000 monsters, not %d", options.Horde)
		}
		*ecs.ResourceOf[Run](a.World()) = Run{Horde: options.Horde, Bot: options.Bot}
		saves := ecs.ResourceOf[save.Saves](a.World())
		saves.Version = 1
		saves.Migrate = migrate
		first := titleScene
		if options.Bot {
			first = runScene
		}
		return a.Use(
			gameplay.Plugin,
			behavior.WalkerPlugin,
			input.Button("pause", "Escape P PadStart"),
			scene.Define(titleScene, scene.Scene{Enter: enterTitle}),
			scene.Define(runScene, scene.Scene{Enter: enterRun}),
			scene.Define(pauseScene, scene.Scene{}),
			scene.Define(giftScene, scene.Scene{}),
			scene.Define(endScene, scene.Scene{}),
			scene.Start(first),
			art.Pictures, art.Sounds, defineShots, addSystems,
		)
	}}
}

// migrate brings a save of version 0 up to date. Its monsters have no Walker.
func migrate(old *save.Old) error {
	old.Then(func(w *ecs.World) {
		var monsters []ecs.Entity
		for m := range ecs.NodesOf[struct{ Entity ecs.Entity }](w, ecs.With[Monster]()).All() {
			monsters = append(monsters, m.Entity)
		}
		walkers := ecs.StoreOf[behavior.Walker](w)
		for _, e := range monsters {
			walkers.Set(e, behavior.Walker{})
		}
	})
	return nil
}

func addSystems(a *app.App) error {
	running := scene.While(runScene)
	a.Add(app.Tick, "game.begin", begin)
	a.Add(app.Tick, "game.pilot", pilot, running)
	a.Add(app.Tick, "game.arm", arm, running)
	a.Add(app.Tick, "game.circle", circleWisps, running)
	a.Add(app.Tick, "game.strike", castSpells, running)
	a.Add(app.Tick, "game.flinch", knockBack, running)
	a.Add(app.Tick, "game.chase", chase, running, app.Before(behavior.Walk))
	a.Add(app.Tick, "game.muster", respawnHorde, running)
	a.Add(app.Tick, "game.drop", drop, running)
	a.Add(app.Tick, "game.attract", attract, running)
	a.Add(app.Tick, "game.collect", collect, running)
	a.Add(app.Tick, "game.watch", watchHero, running)
	a.Add(app.Tick, "game.referee", referee, running)
	a.Add(app.Tick, "game.give", give, scene.While(giftScene))
	a.Add(app.Tick, "game.leave", leaveOnceSaved)

	a.Add(app.Frame, "game.title", titleMenu, scene.While(titleScene))
	a.Add(app.Frame, "game.pause", pauseMenu, scene.While(pauseScene))
	a.Add(app.Frame, "game.gifts", giftMenu, scene.While(giftScene))
	a.Add(app.Frame, "game.end", endMenu, scene.While(endScene))
	a.Add(app.Frame, "game.bot", botMenus, scene.While(giftScene, endScene))

	a.Add(app.Draw, "game.moor", drawMoor)
	a.Add(app.Draw, "game.banner", drawBanner, scene.While(titleScene))
	a.Add(app.Draw, "game.hud", drawHUD, scene.WhileOpen(runScene))
	ui.ContextOf(a.World()).Theme = theme()
	return nil
}
