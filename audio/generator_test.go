package audio_test

import (
	"bytes"
	"log"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/audio"
)

func TestAFLACPlaysAsTheSameWAV(t *testing.T) {
	var logged bytes.Buffer
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	heard := func(data []byte) []float32 {
		m := audio.NewMixer(audio.MixerOptions{})
		m.Play(mustDecode(t, data), audio.PlayOptions{})
		samples := make([]float32, 2*rate)
		m.Render(samples)
		return samples
	}
	const effects = "synth 0.7 sine 440 sine 700 vol 0.5"
	for _, format := range []string{"-r 44100 -c 2 -b 16", "-r 24000 -c 1 -b 24", "-r 11025 -c 2 -b 16", "-r 8000 -c 1 -b 8"} {
		flac := sox(t, format, "a.flac", effects)
		want := heard(sox(t, format, "a.wav", effects))
		unsized := bytes.Clone(flac)
		clear(unsized[22:26]) // the count of samples, as an encoder that writes to a pipe leaves it
		for form, data := range map[string][]byte{"plain": flac, "unsized": unsized, "tagged": slices.Concat(id3(nil), flac, []byte("TAG"), make([]byte, 125))} {
			if !slices.Equal(heard(data), want) {
				t.Errorf("%s, %s: it differs", format, form)
			}
		}
		flipped := bytes.Clone(flac)
		flipped[len(flac)/3] ^= 4
		for want, data := range map[string][]byte{"the FLAC sound is cut short": flac[:len(flac)-9], "the FLAC sound is ": flipped} {
			if _, err := decode(data); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", format, err, want)
			}
		}
	}
	if logged.Len() > 0 {
		t.Errorf("the decoder logged %.200s", logged.String())
	}
}

func FuzzFLAC(f *testing.F) {
	f.Add(sox(f, "-r 24000 -c 2 -b 16", "a.flac", "synth 0.002 sine 440"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := decode(data); err != nil && !strings.HasPrefix(err.Error(), "소리/a b.snd: ") {
			t.Fatalf("an error with no place: %v", err)
		}
	})
}

func TestAGeneratedSoundPlaysUntilItsGeneratorEnds(t *testing.T) {
	beep := audio.NewGenerated(24000, func() audio.Generator {
		made := 0
		return func(dst [][2]float32) int {
			n := min(len(dst), 12000-made)
			for i := range n {
				dst[i] = [2]float32{float32(math.Sin(float64(made+i)/10) / 2), float32(math.NaN())}
			}
			made += n
			return n
		}
	})
	m := audio.NewMixer(audio.MixerOptions{})
	voice := m.Play(beep, audio.PlayOptions{})
	left, right := listen(m, 1)
	if level := left.during(0, 0.5).level(); math.Abs(level-0.5) > 0.01 || left.during(0.51, 1).level() != 0 || right.level() != 0 || m.Playing(voice) {
		t.Errorf("its level is %v, then %v, and %v at the right", level, left.during(0.51, 1).level(), right.level())
	}
	m.Play(beep, audio.PlayOptions{Loop: true})
	left, _ = listen(m, 2)
	if level := left.during(1.5, 2).level(); math.Abs(level-0.5) > 0.01 {
		t.Errorf("its fourth loop has the level %v", level)
	}
}

func TestAStreamPlaysWhatFramesWrite(t *testing.T) {
	stream := audio.NewStream(rate)
	if n, _ := stream.Wanted(); n != 0 {
		t.Errorf("unplayed, it wants %d", n)
	}
	m := audio.NewMixer(audio.MixerOptions{})
	m.Play(stream.Sound(), audio.PlayOptions{Loop: true})
	listen(m, 0.01)
	voice := m.Play(stream.Sound(), audio.PlayOptions{}) // which takes over
	var heard signal
	for range 50 {
		n, written := stream.Wanted()
		samples := make([][2]float32, n)
		for i := range samples {
			samples[i][0] = float32(written+i) / rate / 2
		}
		stream.Write(samples)
		left, _ := listen(m, 0.02)
		heard = append(heard, left...)
	}
	for i := 300; i < len(heard); i++ {
		if step := (heard[i] - heard[i-1]) * rate; math.Abs(step-0.5) > 0.05 {
			t.Fatalf("the ramp breaks at sample %d", i)
		}
	}
	stream.End()
	listen(m, 0.2)
	if m.Playing(voice) || m.Voices() != 0 {
		t.Errorf("%d voices play on", m.Voices())
	}
}
