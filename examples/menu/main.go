// Menu is a title screen with an options page. It works by mouse, by keyboard,
// with a gamepad, and from an input file:
//
//	go run ./examples/menu --headless --input examples/menu/start.txt --ticks 60 --screenshot menu.png
package main

import (
	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/ui"
)

// Round is the state of the game. Only ticks change it.
type Round struct {
	Playing bool
	Name    string
	Speed   float32
}

// Start is the command that the menu sends.
type Start struct {
	Name  string
	Speed float32
}

type boat struct {
	At   motion.Position
	Vel  motion.Velocity
	Look render.Sprite
}

func play(s *app.Setup) func() {
	round := ecs.ResourceOf[Round](s)
	starts := input.CommandsOf[Start](s)
	move := input.ActionOf(s, "move")
	pause := input.ActionOf(s, "pause")
	boats := ecs.NodesOf[struct{ Vel *motion.Velocity }](s)
	return func() {
		for _, start := range starts.All() {
			*round = Round{Playing: true, Name: start.Name, Speed: start.Speed}
		}
		if pause.Pressed() {
			round.Playing = false
			round.Speed = 0
		}
		for b := range boats.All() {
			*b.Vel = motion.Velocity(move.Axis().Scale(round.Speed))
		}
	}
}

func menu(s *app.Setup) func() {
	u := ui.ContextOf(s)
	round := ecs.ReadResource[Round](s)
	start := input.SenderOf[Start](s)
	display := ecs.ResourceOf[render.Display](s)
	choice := Start{Name: "Skipper", Speed: 300}
	inOptions := false
	theme := 0

	title := func() {
		if u.Button("Start") {
			s.Fail(start.Send(choice))
		}
		inOptions = u.Button("Options")
		if u.Button("Quit") {
			s.Quit()
		}
	}
	options := func() {
		u.TextField("Name", &choice.Name)
		u.Slider("Speed", &choice.Speed, 100, 500)
		if u.Tabs("Theme", &theme, "Dark", "Light") {
			u.Theme = [...]ui.Theme{ui.Dark(), ui.Light()}[theme]
		}
		u.Binding("Pause key", input.Slot{Action: "pause"})
		u.Checkbox("Chunky pixels", &display.Pixelated)
		inOptions = !u.Button("Back") && !u.Back()
	}
	return func() {
		switch {
		case round.Playing:
			u.Window("HUD", ui.WindowOptions{Bare: true}, func() { u.Heading(round.Name) })
		case inOptions:
			u.Window("Options", ui.WindowOptions{Menu: true, Anchor: geom.Vec2{X: 0.5, Y: 0.5}, Width: 460}, options)
		default:
			u.Menu("Harbour", title)
		}
	}
}

func setup(a *app.App) error {
	ecs.ResourceOf[render.Display](a.World()).Background = 0x1d5c7aff
	hull := render.Sprite{Src: geom.Rect{Max: geom.Vec2{X: 56, Y: 28}}, Tint: 0xffb030ff}
	ecs.BundleOf[boat](a.World()).Spawn(boat{At: motion.Position{X: 140, Y: 400}, Look: hull})
	a.Add(app.Tick, "game.play", play)
	a.Add(app.Frame, "game.menu", menu)
	return a.Use(input.Button("pause", "Escape PadStart"))
}

func main() { shoal.Main(shoal.Game{Title: "Harbour", Setup: setup}) }
