package script

import (
	"math"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/bind"
)

type soundOptions struct {
	bind.ByName
	Volume float32 `default:"1"` // At 1 it is as recorded.
	Pan    float32 // From -1 at the left to 1 at the right.
	Pitch  float32 `default:"1"` // The speed: 2 is an octave up.
	Bus    audio.Bus

	filled bool `default:"filled"`
}

func (p *program) soundAPI() []bind.Func {
	mixer := func() *audio.Mixer { return audio.MixerOf(p.world) }
	return append([]bind.Func{
		def("shoal.sound.play(sound, options?)", bind.Ticking|bind.Framing, "Plays a sound once. For music, give an entity a SoundLoop.", in2out1(p.play)),
		def("shoal.sound.volume(bus?)", outside, "Returns the volume of a bus, or of everything.", in1out1(func(bus bind.Optional[audio.Bus]) float32 {
			if !bus.Given {
				return mixer().MasterVolume()
			}
			return mixer().BusVolume(bus.Value)
		})),
		def("shoal.sound.set_volume(volume, bus?)", outside, "Sets the volume of a bus, or of everything: 1 is as recorded.", in2out0(func(volume float32, bus bind.Optional[audio.Bus]) {
			const fade = 0.05
			if !bus.Given {
				mixer().SetMasterVolume(volume, fade)
			} else {
				mixer().SetBusVolume(bus.Value, volume, fade)
			}
		})),
	}, p.generatorAPI()...)
}

// play goes through the world from a tick, and straight to the mixer from a frame.
func (p *program) play(id asset.ID, o soundOptions) error {
	sound, err := audio.Sounds(p.files.store).Get(id)
	if !o.filled { // no options were given
		o = ecs.WithDefaults(o)
	}
	o.Pitch = max(o.Pitch, math.SmallestNonzeroFloat32) // to the mixer, zero is none given
	switch {
	case err != nil || o.Volume <= 0:
	case p.Mode == bind.Ticking:
		ecs.SenderOf[audio.Play](p.world).Send(audio.Play{Sound: id, Volume: o.Volume, Pan: o.Pan, Pitch: o.Pitch, Bus: o.Bus})
	default:
		audio.MixerOf(p.world).Play(sound, audio.PlayOptions{Volume: o.Volume, Pan: o.Pan, Pitch: o.Pitch, Bus: o.Bus})
	}
	return err
}
