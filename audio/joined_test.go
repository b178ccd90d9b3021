package audio_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/audio"
)

// heard returns the left side of a file's first seconds.
func heard(t *testing.T, file []byte, seconds float64) signal {
	t.Helper()
	m := audio.NewMixer(audio.MixerOptions{})
	m.Play(mustDecode(t, file), audio.PlayOptions{})
	left, _ := listen(m, seconds)
	return left
}

// id3 returns a tag that holds some bytes, as one with a cover picture does.
func id3(content []byte) []byte {
	n := len(content)
	return slices.Concat([]byte("ID3\x03\x00\x00"), []byte{0, byte(n >> 14 & 127), byte(n >> 7 & 127), byte(n & 127)}, content)
}

func TestEveryPartOfAJoinedSoundPlays(t *testing.T) {
	decoy := sox(t, "-r 44100", "a.mp3", "synth 0.2 sine 2000")
	id3v1 := append([]byte("TAG"), make([]byte, 125)...)
	for _, c := range []struct {
		name, first, second string
		between             []byte
		slack               float64 // in seconds, where no header says how much is padding
	}{
		{"a.ogg", "-r 44100", "-r 44100", nil, 0},
		{"a.ogg", "-r 22050 -c 1", "-r 48000 -c 2", id3v1, 0},
		{"a.wav", "-r 44100 -b 16", "-r 8000 -b 16 -c 2", nil, 0},
		{"a.mp3", "-r 44100 -C -2", "-r 44100 -C -2", nil, 0},
		{"a.mp3", "-r 44100 -C -2 -c 2", "-r 22050 -C -2 -c 1", slices.Concat(id3v1, id3(decoy)), 0},
		{"a.mp3", "-r 44100 -C -2", "-r 44100 -C 128", nil, 0.06},
		{"a.mp3", "-r 48000 -C 128", "-r 32000 -C -2", []byte("some junk\xff\xfb\x90\x00"), 0.06},
		{"a.mp3", "-r 44100 -C 128 -c 1", "-r 44100 -C 128 -c 2", nil, 0.12},
	} {
		t.Run(c.name+c.first+c.second, func(t *testing.T) {
			file := slices.Concat(sox(t, c.first, c.name, "synth 0.5 sine 440 vol 0.5"), c.between, sox(t, c.second, c.name, "synth 0.5 sine 660 vol 0.5"))
			near(t, "the length", float64(mustDecode(t, file).Seconds()), 1, c.slack+0.0005)
			left := heard(t, file, 1.2)
			near(t, "the first pitch", left.during(0.1, 0.4).pitch(), 440, 1)
			near(t, "the second pitch", left.during(0.65, 0.95).pitch(), 660, 1)
			near(t, "the second level", left.during(0.65, 0.95).level(), 0.5, 0.03)
		})
	}
}

func TestWrongSizesAndOtherContainersPlayAsThePlainFile(t *testing.T) {
	const effects = "synth 0.2 sine 440 vol 0.5"
	le := binary.LittleEndian
	wav, ogg, mp3 := sox(t, "-r 8000 -b 16 -c 1", "a.wav", effects), sox(t, "-r 8000", "a.ogg", effects), sox(t, "-r 44100 -C -2", "a.mp3", effects)
	format, samples := wav[12:36], wav[44:]
	sizes := le.AppendUint64(le.AppendUint64([]byte("ds64\x1c\x00\x00\x00"), 0), uint64(len(samples)))
	rf64 := slices.Concat([]byte("RF64\xff\xff\xff\xffWAVE"), sizes, make([]byte, 12), format, []byte("data\xff\xff\xff\xff"), samples, []byte("LIST\x04\x00\x00\x00INFO"))
	claiming := func(more int) []byte {
		file := bytes.Clone(mp3)
		binary.BigEndian.PutUint32(file[bytes.Index(file, []byte("Xing"))+12:], uint32(len(file)+more))
		return file
	}
	wrapped := slices.Concat(wav[:20], []byte{0x55}, wav[21:40], le.AppendUint32(nil, uint32(len(mp3))), mp3)
	for name, c := range map[string][2][]byte{
		"a WAV of size 0":      {wav, slices.Concat([]byte("RIFF\x00\x00\x00\x00WAVE"), format, []byte("data\x00\x00\x00\x00"), samples)},
		"RF64":                 {wav, rf64},
		"RIFX":                 {wav, sox(t, "-r 8000 -b 16 -c 1 -B", "a.wav", effects)},
		"RIFX of 24 bits":      {sox(t, "-r 8000 -b 24", "a.wav", effects), sox(t, "-r 8000 -b 24 -B", "a.wav", effects)},
		"a WAV behind a tag":   {wav, slices.Concat(id3(mp3), wav)},
		"an Ogg between tags":  {ogg, slices.Concat(id3(mp3), ogg, id3(nil))},
		"an MP3 that is less":  {mp3, claiming(214)},
		"an MP3 that is more":  {mp3, claiming(-500)},
		"an MP3 behind junk":   {mp3, slices.Concat(id3(nil), []byte("junk"), mp3)},
		"an MP3 within a WAV":  {mp3, wrapped},
		"an MP3 before an APE": {mp3, slices.Concat(mp3, []byte("APETAGEX\xd0\x07\x00\x00"), le.AppendUint32(nil, uint32(len(mp3))), []byte("\x00\x00\x00\x00\x00\x00\x00\xa0"), make([]byte, 8), mp3)},
	} {
		if want := heard(t, c[0], 0.4); want.during(0.05, 0.15).level() < 0.4 || !slices.Equal(heard(t, c[1], 0.4), want) {
			t.Errorf("%s sounds different", name)
		}
	}
	empty := slices.Concat(wav[:40], []byte("\x00\x00\x00\x00LIST\x04\x00\x00\x00INFO"))
	if seconds := mustDecode(t, empty).Seconds(); seconds != 0 {
		t.Errorf("an empty WAV plays its tags for %v s", seconds)
	}
	if _, err := decode(slices.Concat(id3(nil), sox(t, "-r 8000", "a.aiff", effects))); err == nil || !strings.Contains(err.Error(), "is an AIFF sound") {
		t.Errorf("an AIFF behind a tag gave %v", err)
	}
}
