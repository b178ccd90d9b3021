package audio

import (
	"fmt"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Mix is the name of the plugin's system, in phase [app.Frame].
const Mix = "audio.mix"

// Play is the event that plays a sound once. Its fields are those of [PlayOptions].
type Play struct {
	// Sound is an id in [Sounds].
	Sound  asset.ID
	Volume float32 `default:"1"`
	Pan    float32
	Pitch  float32 `default:"1"`
	Bus    Bus

	filled bool `default:"filled"`
}

// StableName returns "PlaySound", the event's name in scripts and saves.
func (Play) StableName() string { return "PlaySound" }

// Loop plays a sound over and over for as long as an entity has it. Being a
// component, it is saved and rewound, and a scene's music ends with the scene.
// Volume, Pan and Pitch are those of [PlayOptions], and may change at any time:
// a Volume that is taken to zero is silent.
type Loop struct {
	// Sound is an id in [Sounds], or zero for none.
	Sound  asset.ID
	Volume float32 `default:"1"`
	Pan    float32
	Pitch  float32 `default:"1"`
	// Fade is the time taken to start, to stop, and to cross over to another
	// Sound or Bus.
	Fade float32
	Bus  Bus

	filled bool `default:"filled"`
}

// StableName returns "SoundLoop", the component's name in scripts and saves.
func (Loop) StableName() string { return "SoundLoop" }

// Place returns the volume and pan of a sound that lies at an offset from the
// listener. The volume falls in a straight line, and is [Silent] from the
// distance reach on. Ticks may call it.
func Place(offset geom.Vec2, reach float32) (volume, pan float32) {
	volume = 1 - offset.Len()/reach
	if !(volume > 0 && volume <= 1) {
		return Silent, 0
	}
	return volume, geom.Clamp(2*offset.X/reach, -1, 1)
}

// Output says where a game's sound goes.
type Output uint8

// The outputs.
const (
	// Speakers is the system's sound device, which is opened when the first sound
	// is played, or in a browser at the start. If there is none, one warning is logged
	// and the game goes on.
	Speakers Output = iota
	// Nowhere mixes nothing, as a headless run wants. Files are still read, so
	// their faults are found.
	Nowhere
	// Buffer leaves it to the caller to take the sound with [Mixer.Render].
	Buffer
)

// Options configure [Plugin]. The zero value plays on the speakers.
type Options struct {
	Output Output
	// Mixer may set the limits on voices. For Speakers its rate must be the default.
	Mixer MixerOptions
}

// Plugin plays the [Play] events and [Loop] components of a world, with the sounds
// of its [asset.Store]. A sound that cannot be read fails the frame. Using the
// plugin again does nothing.
//
//go:noinline
func Plugin(options Options) app.Plugin {
	return func(a *app.App) error {
		w := a.World()
		if ecs.HasResource[Mixer](w) {
			return nil
		}
		mixer := NewMixer(options.Mixer)
		out := &speaker{mixer: mixer, disabled: options.Output != Speakers}
		if options.Output == Speakers && mixer.Rate() != deviceRate {
			return fmt.Errorf("audio: the speakers play at %d Hz, not %d: leave the mixer's rate zero", deviceRate, mixer.Rate())
		}
		if !ecs.HasResource[asset.Store](w) {
			ecs.Provide(w, asset.NewStore(nil))
		}
		keepMade(a)
		mixer.onPlay = out.open
		mixer.logger = a.Logger
		ecs.Provide(w, mixer)
		ecs.Register[Loop](w)
		a.OnClose(out.close)
		if opensAtStart {
			out.open()
		}
		a.Add(app.Frame, Mix, func(s *app.Setup) func() {
			p := newPlayer(s)
			clock := ecs.ReadResource[app.FrameClock](s)
			return func() {
				if options.Output != Buffer {
					out.advance(clock.Delta.Seconds())
				}
				s.Fail(p.followLoops())
				s.Fail(p.playEvents())
			}
		})
		return nil
	}
}

// MixerOf returns the world's mixer, and declares a write of it. It is outside the
// simulation, for per-frame systems. MixerOf panics if [Plugin] has not been used.
func MixerOf(s ecs.Scope) *Mixer {
	if !ecs.HasResource[Mixer](s) {
		panic("audio: the world has no mixer: use audio.Plugin first")
	}
	return ecs.ResourceOf[Mixer](s)
}
