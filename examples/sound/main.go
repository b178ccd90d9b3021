// Sound plays music, and a bump from the side where a ball hits the wall. M turns
// the music off and on.
package main

import (
	"embed"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

//go:generate go run generate.go
//go:embed *.wav
var files embed.FS

type band struct{ Music audio.Loop }

type ball struct {
	At   motion.Position
	Vel  motion.Velocity
	Look render.Sprite
}

type sign struct {
	At   motion.Position
	Text render.Text
}

type moving struct {
	At  *motion.Position `ecs:"read"`
	Vel *motion.Velocity
}

func bounce(s *app.Setup) func() {
	balls := ecs.NodesOf[moving](s)
	sounds := ecs.SenderOf[audio.Play](s)
	rand := ecs.RandOf(s)
	bump := asset.IDOf("bump.wav")
	listener := geom.Vec2{X: 480, Y: 270}
	return func() {
		for ball := range balls.All() {
			if ball.At.X < 20 && ball.Vel.X < 0 || ball.At.X > 940 && ball.Vel.X > 0 {
				ball.Vel.X = -ball.Vel.X
				volume, pan := audio.Place(geom.Vec2(*ball.At).Sub(listener), 900)
				sounds.Send(audio.Play{Sound: bump, Volume: volume, Pan: pan, Pitch: rand.Range(0.9, 1.1)})
			}
		}
	}
}

func muteMusic(s *app.Setup) func() {
	mixer := audio.MixerOf(s)
	mute := input.FrameActionOf(s, "mute")
	return func() {
		if mute.Pressed() {
			mixer.SetBusVolume(audio.Music, 1-mixer.BusVolume(audio.Music), 0.5) // over half a second
		}
	}
}

func setup(a *app.App) error {
	store := ecs.ResourceOf[asset.Store](a.World())
	music := audio.Loop{Sound: store.ID("tune.wav"), Volume: 0.5, Bus: audio.Music, Fade: 2}
	ecs.BundleOf[band](a.World()).Spawn(band{music})

	square := render.Sprite{Src: geom.Rect{Max: geom.Vec2{X: 40, Y: 40}}, Tint: 0xffb030ff}
	ecs.BundleOf[ball](a.World()).Spawn(ball{motion.Position{X: 480, Y: 270}, motion.Velocity{X: 920}, square})
	ecs.BundleOf[sign](a.World()).Spawn(sign{motion.Position{X: 20, Y: 20}, render.Text{Value: "M turns the music off and on"}})
	a.Add(app.Tick, "bounce", bounce)
	a.Add(app.Frame, "mute", muteMusic)
	return a.Use(input.Button("mute", "M", input.PerFrame()))
}

func main() { shoal.Main(shoal.Game{Title: "Sound", Files: files, Setup: setup}) }
