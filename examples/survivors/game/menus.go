package game

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/examples/survivors/game/internal/art"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/scene"
	"github.com/shoal/shoal/ui"
)

func theme() ui.Theme {
	t := ui.Dark()
	t.Window = 0x171426f0
	t.Widget = 0x2d2846ff
	t.Border = 0x5a4d80ff
	t.Shade = 0x08061448
	t.Accent = art.Gold
	t.OnAccent = 0x241505ff
	t.Width = 460
	t.TextSize = 20
	t.RowHeight = 44
	return t
}

func titleMenu(s *app.Setup) func() {
	u := ui.ContextOf(s)
	run := ecs.ReadResource[Run](s)
	begins := input.SenderOf[Begin](s)
	saves := ecs.ResourceOf[save.Saves](s)
	entered := ecs.ReceiverOf[scene.Entered](s)
	var saved bool
	return func() {
		if len(entered.Read()) > 0 { // look at the disk once, and not on every frame
			slots, _ := saves.Slots()
			saved = slices.Contains(slots, saveSlot)
		}
		u.Window("", ui.WindowOptions{Menu: true, Bare: true, Anchor: geom.XY(0.5, 0.85), Width: 280}, func() {
			if u.Button("New run") {
				s.Fail(begins.Send(Begin{}))
			}
			if u.Button("Watch a bot") {
				s.Fail(begins.Send(Begin{Bot: true}))
			}
			u.Disabled(!saved, func() {
				if u.Button("Continue") {
					saves.LoadLater(saveSlot)
				}
			})
			if u.Button("Quit") {
				s.Quit()
			}
			if run.Trouble != "" {
				u.Warning(run.Trouble)
			}
		})
	}
}

func pauseMenu(s *app.Setup) func() {
	u := ui.ContextOf(s)
	run := ecs.ReadResource[Run](s)
	requests := input.SenderOf[scene.Request](s)
	saves := ecs.ResourceOf[save.Saves](s)
	mixer := audio.MixerOf(s)
	return func() {
		u.Menu("Paused", func() {
			if u.Button("Resume") || u.Back() {
				s.Fail(requests.Send(scene.Request{Op: scene.Pop}))
			}
			if u.Button("Save and leave") {
				saves.SaveLater(saveSlot)
			}
			if volume := mixer.MasterVolume(); u.Slider("Volume", &volume, 0, 1) {
				mixer.SetMasterVolume(volume, 0)
			}
			if run.Trouble != "" {
				u.Warning(run.Trouble)
			}
		})
	}
}

func giftMenu(s *app.Setup) func() {
	u := ui.ContextOf(s)
	run := ecs.ReadResource[Run](s)
	picks := input.SenderOf[Pick](s)
	images := render.Images(ecs.ResourceOf[asset.Store](s))
	return func() {
		u.Menu(fmt.Sprint("Level ", run.Level), func() {
			for _, g := range run.Offer {
				name, note, picture := g.about()
				image, err := images.Get(asset.IDOf(picture))
				s.Fail(err)
				rank := "new"
				if n := run.Ranks[g]; n > 0 {
					rank = fmt.Sprint("rank ", n+1)
				}
				if u.Card(name, ui.CardOptions{Image: image, Value: rank, Note: note}) {
					s.Fail(picks.Send(Pick{g}))
				}
			}
		})
	}
}

func endMenu(s *app.Setup) func() {
	u := ui.ContextOf(s)
	run := ecs.ReadResource[Run](s)
	begins := input.SenderOf[Begin](s)
	requests := input.SenderOf[scene.Request](s)
	return func() {
		title := "The lantern is out"
		if run.Seconds >= night {
			title = "Dawn has come"
		}
		u.Menu(title, func() {
			u.Value("Time", string(appendTime(nil, run.Seconds)))
			u.Value("Level", strconv.Itoa(run.Level))
			u.Value("Monsters slain", strconv.Itoa(run.Kills))
			if u.Button("Again") {
				s.Fail(begins.Send(Begin{}))
			}
			if u.Button("To the title") || u.Back() {
				s.Fail(requests.Send(scene.Request{Op: scene.Switch, Scene: titleScene}))
			}
		})
	}
}
