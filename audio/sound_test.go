package audio_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/internal/testtool"
)

func TestEveryFormatHasItsLevelPitchAndSides(t *testing.T) {
	for _, c := range [][2]string{
		{"wav", "-r 8000 -b 8"}, {"wav", "-r 11025 -b 16"}, {"wav", "-r 22050 -b 24"}, {"wav", "-r 44100 -b 16"},
		{"wav", "-r 48000 -b 32"}, {"wav", "-r 96000 -e float -b 32"}, {"wav", "-r 192000 -e float -b 64"},
		{"ogg", "-r 8000"}, {"ogg", "-r 22050"}, {"ogg", "-r 44100"}, {"ogg", "-r 48000"},
		{"mp3", "-r 11025"}, {"mp3", "-r 12000 -C -2"}, {"mp3", "-r 22050 -C 160"}, {"mp3", "-r 22050 -C -2"},
		{"mp3", "-r 16000"}, {"mp3", "-r 22050"}, {"mp3", "-r 24000 -C -2"}, {"mp3", "-r 32000"},
		{"mp3", "-r 44100 -C -2"}, {"mp3", "-r 48000 -C 192"},
	} {
		for channels, rightPitch := range map[string]float64{"1": 440, "2": 660} {
			t.Run(c[0]+" "+c[1]+" -c "+channels, func(t *testing.T) {
				effects := "synth 0.5 sine 440 vol 0.5"
				if channels == "2" {
					effects = "synth 0.5 sine 440 sine 660 vol 0.5"
				}
				sound := mustDecode(t, sox(t, c[1]+" -c "+channels, "a."+c[0], effects))
				m := audio.NewMixer(audio.MixerOptions{})
				voice := m.Play(sound, audio.PlayOptions{})
				left, right := listen(m, 0.8)
				near(t, "the left level", left.during(0.1, 0.45).level(), 0.5, 0.03)
				near(t, "the right level", right.during(0.1, 0.45).level(), 0.5, 0.03)
				near(t, "the left pitch", left.during(0.1, 0.45).pitch(), 440, 0.5)
				near(t, "the right pitch", right.during(0.1, 0.45).pitch(), rightPitch, 0.5)
				near(t, "the noise", left.during(0.1, 0.45).jolt(440), 0, 0.01)
				if c[0] != "mp3" || strings.Contains(c[1], "-C -") { // else nothing says how much is padding
					near(t, "the length", float64(sound.Seconds()), 0.5, 0.0002)
				}
				if left.during(0.7, 0.8).level() != 0 || m.Playing(voice) {
					t.Error("the sound does not end")
				}
			})
		}
	}
}

// Plucked strings have the sharp attacks that make an encoder use short blocks
// and borrow bits from earlier packets.
func TestMP3DecodesAsSoxDoes(t *testing.T) {
	testtool.Long(t)
	for _, hertz := range []int{11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000} {
		// The decoder gives 16 bits. At the top bit rate a packet may have no room to be mended.
		for format, most := range map[string]float64{"-c 1 -C 32": -70, "-c 2 -C 64": -70, "-c 2 -C 320": -55} {
			file := filepath.Join(t.TempDir(), "a.mp3")
			data := sox(t, fmt.Sprint(format, " -r ", hertz), "a.mp3", "synth 0.2 pluck C5 pluck G4 vol 0.5 pad 0.05 repeat 3")
			if err := os.WriteFile(file, data, 0o644); err != nil {
				t.Fatal(err)
			}
			raw, err := exec.Command("sox", file, "-c", "2", "-L", "-t", "f32", "-").Output()
			if err != nil {
				t.Fatal(err)
			}
			want := floats(raw)
			m, got := audio.NewMixer(audio.MixerOptions{Rate: hertz}), make([]float32, len(want))
			m.Play(mustDecode(t, data), audio.PlayOptions{})
			m.Render(got)
			var sound, noise float64
			for i := range want {
				sound, noise = sound+float64(want[i]*want[i]), noise+math.Pow(float64(got[i]-want[i]), 2)
			}
			if decibels := 10 * math.Log10(noise/sound); !(decibels < most) {
				t.Errorf("%d Hz, %s: the difference is %.0f dB", hertz, format, decibels)
			}
		}
	}
}

func TestWAVChunksOfOtherKindsAreSkipped(t *testing.T) {
	clean := sox(t, "-r 8000 -b 16 -c 1", "a.wav", "synth 0.1 sine 440")
	head, format, data := clean[:12], clean[12:36], clean[36:]
	piped := slices.Clone(clean)
	binary.LittleEndian.PutUint32(piped[40:], 0xffffffff)
	render := func(file []byte) signal {
		m := audio.NewMixer(audio.MixerOptions{})
		m.Play(mustDecode(t, file), audio.PlayOptions{})
		left, _ := listen(m, 0.2)
		return left
	}
	for name, file := range map[string][]byte{
		"odd and padded": slices.Concat(head, []byte("JUNK\x03\x00\x00\x00abc\x00"), format, []byte("LIST\x04\x00\x00\x00data"), data),
		"odd, unpadded":  slices.Concat(head, format, []byte("bext\x03\x00\x00\x00abc"), data),
		"trailing":       slices.Concat(clean, []byte("id3 \xff\x00\x00\x00cut")),
		"format last":    slices.Concat(head, data, format),
		"from a pipe":    piped,
	} {
		if !slices.Equal(render(file), render(clean)) {
			t.Errorf("%s: sounds different", name)
		}
	}
}

func TestABrokenSoundIsAnErrorThatNamesIt(t *testing.T) {
	const effects = "synth 1 sine 440 vol 0.5"
	wav, ogg := sox(t, "-r 44100 -b 16", "a.wav", effects), sox(t, "-r 44100", "a.ogg", effects)
	mp3 := sox(t, "-r 44100 -C -2", "a.mp3", effects)
	flipped := bytes.Clone(ogg)
	flipped[len(ogg)-100] ^= 1
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "is an empty file, not a WAV"},
		{[]byte("\x89PNG\r\n"), "is a PNG image, not a WAV"},
		{sox(t, "-r 8000", "a.aiff", effects), "is an AIFF sound, not a WAV"},
		{wav[:30], "the WAV sound is cut short"},
		{wav[:len(wav)/2], "the WAV sound is cut short"},
		{ogg[:len(ogg)-1], "the Ogg sound is cut short"},
		{mp3[:len(mp3)/2], "the MP3 sound is cut short"},
		{flipped, "the Ogg sound is damaged: the page at byte"},
		{sox(t, "-r 8000 -c 6 -b 16", "a.wav", effects), "the WAV sound has 6 channels"},
		{sox(t, "-r 8000 -e ima-adpcm", "a.wav", effects), "the WAV sound has encoding 17 at 4 bits"},
		{sox(t, "-r 8000", "a.mp3", effects), "the MP3 sound is at 8 kHz"},
	} {
		if _, err := decode(c.data); err == nil || !strings.HasPrefix(err.Error(), "소리/a b.snd: "+c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestLongMusicStreamsAndLoopsWithNoGap(t *testing.T) {
	for name, format := range map[string]string{"a.ogg": "-r 44100 -c 1", "a.mp3": "-r 44100 -c 1 -C -2"} {
		data := sox(t, format, name, "synth 12.5 sine 440 vol 0.5")
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		m := audio.NewMixer(audio.MixerOptions{})
		voice := m.Play(mustDecode(t, data), audio.PlayOptions{Loop: true})
		runtime.GC()
		runtime.ReadMemStats(&after)
		if held := int64(after.HeapAlloc - before.HeapAlloc); held > 1<<20 {
			t.Errorf("%s holds %d KiB", name, held>>10)
		}
		left, _ := listen(m, 13)
		near(t, name+": the level at the join", left.during(12.49, 12.51).level(), 0.5, 0.03)
		near(t, name+": the pitch over the join", left.during(12.4, 12.6).pitch(), 440, 0.5)
		near(t, name+": the click at the join", left.during(12.4, 12.6).jolt(440), 0, 0.05)
		if !m.Playing(voice) {
			t.Errorf("%s stopped", name)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"a.wav", "a.ogg", "a.mp3"} {
		f.Add(sox(f, "-r 16000 -c 1", name, "synth 0.01 sine 440 vol 0.5"))
	}
	f.Add(sox(f, "-r 44100 -c 2 -C 32", "a.mp3", "synth 0.02 pluck C5 pluck G4 pad 0.02"))
	f.Fuzz(func(t *testing.T, data []byte) {
		sound, err := decode(data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "소리/a b.snd: ") {
				t.Fatal(err)
			}
			return
		}
		m := audio.NewMixer(audio.MixerOptions{})
		m.Play(sound, audio.PlayOptions{Loop: true})
		if left, _ := listen(m, 0.02); !(slices.Max(left) <= 1 && slices.Min(left) >= -1) {
			t.Fatal("the mix is out of range")
		}
	})
}
