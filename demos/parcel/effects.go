package parcel

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/render"
)

const chime, thud, blip, fanfare, lament = "parcel/chime", "parcel/thud", "parcel/blip", "parcel/fanfare", "parcel/lament"

// sounds makes the game's sounds.
func sounds(a *app.App) error {
	cache := audio.Sounds(ecs.ResourceOf[asset.Store](a.World()))
	cache.Put(chime, notes(0.11, 784, 988, 1319))
	cache.Put(thud, notes(0.07, 147, 110, 73))
	cache.Put(blip, notes(0.05, 523, 698))
	cache.Put(fanfare, notes(0.14, 523, 659, 784, 1047, 784, 1047))
	cache.Put(lament, notes(0.24, 392, 349, 311, 262))
	return nil
}

// notes returns plucked tones, one after another.
func notes(seconds float64, pitches ...float64) *audio.Sound {
	const rate = 22050
	var samples []float32
	for _, pitch := range pitches {
		for i := range int(seconds * rate) {
			t := float64(i) / rate
			samples = append(samples, float32(0.3*math.Sin(2*math.Pi*pitch*t)*min(t*400, 1)*(1-t/seconds)))
		}
	}
	return audio.NewSound(rate, samples)
}

// effects turns the server's messages into sounds and confetti.
func effects(s *app.Setup) func() {
	deliveries := ecs.ReceiverOf[delivered](s)
	bumps := ecs.ReceiverOf[bumped](s)
	lifts := ecs.ReceiverOf[lifted](s)
	bursts := ecs.SenderOf[render.Burst](s)
	plays := ecs.SenderOf[audio.Play](s)
	ends := ecs.ReceiverOf[ended](s)
	session := ecs.ReadResource[netplay.Session](s)
	confetti := render.Particle{Life: 0.9, Speed: 230, Spread: 2 * math.Pi, Drag: 3, Spin: 9, Variety: 0.6, Size: 9, Layer: 2}
	return func() {
		for _, d := range deliveries.Read() {
			confetti.Color = houseOf(d.House).color
			bursts.Send(render.Burst{Particle: confetti, At: d.At, Count: 40})
			plays.Send(audio.Play{Sound: asset.IDOf(chime), Pitch: float32(16+d.Combo) / 16})
		}
		for _, b := range bumps.Read() {
			confetti.Color = cream
			bursts.Send(render.Burst{Particle: confetti, At: b.At, Count: 16})
			plays.Send(audio.Play{Sound: asset.IDOf(thud)})
		}
		for _, e := range ends.Read() {
			if !e.Won {
				plays.Send(audio.Play{Sound: asset.IDOf(lament)})
				continue
			}
			plays.Send(audio.Play{Sound: asset.IDOf(fanfare)})
			for i := range houseCount {
				confetti.Color = houseOf(i + 3).color
				bursts.Send(render.Burst{Particle: confetti, At: houseOf(i).roof.Center(), Count: 60})
			}
		}
		for _, l := range lifts.Read() {
			if l.Player == session.Player { // a host hears every message
				plays.Send(audio.Play{Sound: asset.IDOf(blip)})
			}
		}
	}
}
