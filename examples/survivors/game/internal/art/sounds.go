package art

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

const sampleRate = 22050

// tone is a note that is struck, and dies away.
type tone struct {
	start, seconds     float64
	hertz, bend        float64 // the pitch, and how many times that it has become at the end
	volume, noiseShare float64 // noiseShare is from 0 to 1
}

// synthesize returns a sound of tones. One that rings past the end goes on at the
// start, so that music loops.
func synthesize(seconds float64, tones ...tone) *audio.Sound {
	samples := make([]float32, int(seconds*sampleRate))
	noise := geom.NewRand(3)
	for _, t := range tones {
		var phase float64
		for i := range int(t.seconds * sampleRate) {
			share := float64(i) / (t.seconds * sampleRate)
			phase += 2 * math.Pi * t.hertz * geom.Lerp(1, t.bend, share) / sampleRate
			wave := geom.Lerp(math.Sin(phase), 2*noise.Float64()-1, t.noiseShare)
			level := t.volume * min(float64(i)/80, 1) * (1 - share) * (1 - share)
			samples[(int(t.start*sampleRate)+i)%len(samples)] += float32(wave * level)
		}
	}
	return audio.NewSound(sampleRate, samples)
}

// note returns a tone so many semitones above the A below middle C.
func note(start, seconds float64, semitones int, volume float64) tone {
	return tone{start: start, seconds: seconds, hertz: 220 * math.Exp2(float64(semitones)/12), bend: 1, volume: volume}
}

// Sounds puts every sound in the store, under its name.
func Sounds(a *app.App) error {
	sounds := audio.Sounds(ecs.ResourceOf[asset.Store](a.World()))
	sounds.Put("pop", synthesize(0.07, tone{seconds: 0.07, hertz: 420, bend: 0.3, volume: 0.7, noiseShare: 0.15}))
	sounds.Put("hurt", synthesize(0.25, tone{seconds: 0.25, hertz: 170, bend: 0.4, volume: 0.8, noiseShare: 0.3}))
	sounds.Put("storm", synthesize(0.4, tone{seconds: 0.4, hertz: 90, bend: 0.5, volume: 0.6, noiseShare: 0.6}))
	sounds.Put("chime", synthesize(0.12, note(0, 0.12, 24, 0.7)))
	sounds.Put("bell", synthesize(1.2, note(0, 1.2, 0, 0.5), note(0, 0.9, 15, 0.25), note(0, 0.5, 31, 0.1)))
	sounds.Put("fanfare", synthesize(0.8, note(0, 0.3, 15, 0.3), note(0.1, 0.3, 19, 0.3), note(0.2, 0.3, 22, 0.3), note(0.3, 0.5, 27, 0.3)))

	const beat = 0.2
	var tune []tone
	for bar, chord := range [][4]int{{0, 3, 7, 12}, {-4, 0, 3, 8}, {-7, -4, 0, 5}, {-5, -1, 2, 7}} {
		start := float64(bar) * 8 * beat
		tune = append(tune, note(start, 8*beat, chord[0]-12, 0.4))
		for i, step := range [8]int{0, 2, 3, 2, 1, 2, 3, 1} {
			tune = append(tune, note(start+float64(i)*beat, 2.5*beat, chord[step]+12, 0.16))
		}
	}
	sounds.Put("music", synthesize(32*beat, tune...))
	return nil
}
