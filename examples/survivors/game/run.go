package game

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/scene"
)

const (
	night    = 300 // seconds until dawn
	saveSlot = "run"
)

// Run is the resource that holds how a run is going. Like the rest of the world it is
// saved with no code of the game's.
type Run struct {
	Horde         int  // how many monsters are about
	Bot           bool // the bot is playing
	Hero          ecs.Entity
	HeroAt        geom.Vec2
	Seconds       float32
	Kills         int
	Level, Embers int
	Ranks         Ranks
	Offer         [3]Gift // on the menu of a new level
	Trouble       string  // why the last save or load failed
}

// needed returns the embers that the next level takes.
func (r *Run) needed() int { return r.Level * (6 + 4*r.Level) }

// progress returns how near that is, from 0 to 1.
func (r *Run) progress() float32 { return min(float32(r.Embers)/float32(r.needed()), 1) }

// Begin is the command that starts a run.
type Begin struct{ Bot bool }

func begin(s *app.Setup) func() {
	commands := input.CommandsOf[Begin](s)
	run := ecs.ResourceOf[Run](s)
	scenes := scene.DirectorOf(s)
	return func() {
		for _, c := range commands.All() {
			run.Bot = c.Bot
			s.Fail(scenes.Switch(runScene))
		}
	}
}

func enterRun(w *ecs.World) error {
	run := ecs.ResourceOf[Run](w)
	*run = Run{Horde: run.Horde, Bot: run.Bot, Level: 1, Ranks: Ranks{Sparks: 1, Bell: 1}}
	run.Hero = spawnHero(w, run.Bot)
	if err := raiseWalls(w); err != nil {
		return err
	}
	raiseStones(w)
	playMusic(w)

	// Few are near at first, and ever more behind them.
	horde := hordeOf(w)
	for range run.Horde {
		depth := geom.Pow(horde.rand.Float32(), 0.36)
		horde.spawn(horde.rand.Direction().Scale(geom.Lerp(260, 4400, depth)), 0)
	}
	return nil
}

// referee keeps the time, and stops the run for a menu.
func referee(s *app.Setup) func() {
	run := ecs.ResourceOf[Run](s)
	scenes := scene.DirectorOf(s)
	clock := ecs.ReadResource[app.Clock](s)
	pause := input.ActionOf(s, "pause")
	health := ecs.ReaderOf[gameplay.Health](s)
	state := ecs.ReadResource[scene.State](s)
	rand := ecs.RandOf(s)
	sounds := ecs.SenderOf[audio.Play](s)
	return func() {
		run.Seconds += clock.Step
		switch {
		case state.Changing(): // a request would be ignored
		case health.Get(run.Hero).Dead || run.Seconds >= night:
			s.Fail(scenes.Push(endScene))
		case run.Embers >= run.needed():
			run.Embers -= run.needed()
			run.Level = run.Level + 1
			run.Offer = run.Ranks.offer(rand)
			sounds.Send(audio.Play{Sound: asset.IDOf("fanfare")})
			s.Fail(scenes.Push(giftScene))
		case pause.Pressed():
			s.Fail(scenes.Push(pauseScene))
		}
	}
}

// leaveOnceSaved goes to the title when the run is safely saved, and not before.
func leaveOnceSaved(s *app.Setup) func() {
	outcomes := input.CommandsOf[save.Outcome](s)
	run := ecs.ResourceOf[Run](s)
	scenes := scene.DirectorOf(s)
	return func() {
		for _, o := range outcomes.All() {
			run.Trouble = o.Error
			if !o.Load && o.Error == "" {
				s.Fail(scenes.Switch(titleScene))
			}
		}
	}
}
