package studio_test

import (
	"bytes"
	"image/png"
	"math"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/demos/internal/studio"
)

func TestAWAVPlaysAtItsPitch(t *testing.T) {
	voice := studio.Tone{Wave: studio.Sine, Volume: 0.5}
	for note, hz := range map[string]int{"A4": 440, "C4": 262, "Bb2": 117, "F#5": 740} {
		store := asset.NewStore(fstest.MapFS{"a.wav": {Data: studio.Sound{}.Tune(voice, 1, note+" -").WAV()}})
		sound, err := audio.Sounds(store).Get(store.ID("a.wav"))
		if err != nil {
			t.Fatal(err)
		}
		mixer := audio.NewMixer(audio.MixerOptions{})
		second, cycles := make([]float32, 2*mixer.Rate()), 0
		mixer.Play(sound, audio.PlayOptions{})
		mixer.Render(second)
		for i := 2; i < len(second); i += 2 {
			if second[i-2] > 0 && second[i] <= 0 {
				cycles++
			}
		}
		if cycles < hz-1 || cycles > hz+1 {
			t.Errorf("%s has %d cycles in a second, want %d", note, cycles, hz)
		}
	}
}

func TestAnIndexedPictureIsCloseToTheCanvas(t *testing.T) {
	c := studio.Shade(64, 64, 1, func(x, y float64) studio.Ink {
		return studio.Ramp(x/64, 0x102080, 0xf0c020).Fade(studio.Smoothstep(8, 56, y))
	})
	img, err := png.Decode(bytes.NewReader(c.IndexedPNG()))
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range c.Pix {
		r, _, _, a := img.At(i%c.W, i/c.W).RGBA()
		if math.Hypot(float64(r)/0xffff-want.R, float64(a)/0xffff-want.A) > 0.06 || want.A == 0 && a != 0 {
			t.Fatalf("pixel %d has red %d and alpha %d, want %v", i, r, a, want)
		}
	}
}
