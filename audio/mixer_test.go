package audio_test

import (
	"math"
	"slices"
	"testing"

	"github.com/shoal/shoal/audio"
)

func TestVolumePanAndPitch(t *testing.T) {
	sound := mustDecode(t, sox(t, "-r 44100 -b 16 -c 1", "a.wav", "synth 1 sine 440 vol 0.5"))
	for _, c := range []struct {
		params             audio.PlayOptions
		left, right, pitch float64
	}{
		{audio.PlayOptions{Volume: 0.5}, 0.25, 0.25, 440},
		{audio.PlayOptions{Pan: -1}, 0.5, 0, 440},
		{audio.PlayOptions{Pan: 0.5}, 0.5 * math.Sqrt(0.5), 0.5, 440},
		{audio.PlayOptions{Pitch: 2}, 0.5, 0.5, 880},
		{audio.PlayOptions{Pitch: 0.75}, 0.5, 0.5, 330},
		{audio.PlayOptions{Bus: audio.Music, Volume: 0.5}, 0.05, 0.05, 440},
	} {
		m := audio.NewMixer(audio.MixerOptions{})
		m.SetBusVolume(audio.Music, 0.2, 0)
		m.Play(sound, c.params)
		left, right := listen(m, 0.4)
		near(t, "the left level", left.level(), c.left, 0.002)
		near(t, "the right level", right.level(), c.right, 0.002)
		near(t, "the pitch", left.pitch(), c.pitch, 0.2)
	}
}

func TestFadesAreStraightLines(t *testing.T) {
	m := audio.NewMixer(audio.MixerOptions{})
	voice := m.Play(tone(1000, 0.8), audio.PlayOptions{Loop: true, FadeIn: 1})
	expect := func(what string, quarter, threeQuarters float64) {
		t.Helper()
		left, _ := listen(m, 1)
		near(t, what+", early", left.during(0.24, 0.26).level(), quarter, 0.005)
		near(t, what+", late", left.during(0.74, 0.76).level(), threeQuarters, 0.005)
	}
	expect("fade in", 0.2, 0.6)
	m.SetVolume(voice, 0.5, 1)
	expect("voice", 0.7, 0.5)
	m.SetBusVolume(audio.Effects, 2, 0.5)
	expect("bus", 0.6, 0.8)
	m.SetMasterVolume(0.5, 0)
	m.Stop(voice, 1)
	expect("fade out", 0.3, 0.1)
	if m.Playing(voice) || m.MasterVolume() != 0.5 || m.BusVolume(audio.Effects) != 2 {
		t.Error("wrong state after the fades")
	}
}

func TestSuddenChangesDoNotClick(t *testing.T) {
	m := audio.NewMixer(audio.MixerOptions{})
	voice := m.Play(tone(100, 0.8), audio.PlayOptions{Loop: true})
	var all signal
	for _, change := range []func(){
		func() {},
		func() { m.SetVolume(voice, 0, 0) },
		func() { m.SetVolume(voice, 1, 0) },
		func() { m.SetPan(voice, 1) },
		func() { m.SetPan(voice, 0) },
		func() { m.PauseBus(audio.Effects, true) },
		func() { m.PauseBus(audio.Effects, false) },
		func() { m.StopBus(audio.Effects, 0) },
	} {
		change()
		left, _ := listen(m, 0.0323)
		all = append(all, left...)
	}
	near(t, "the largest click", all.jolt(100), 0, 0.01)
	near(t, "the last sample", all[len(all)-1], 0, 0)
}

func TestAPausedBusHoldsItsPlace(t *testing.T) {
	m := audio.NewMixer(audio.MixerOptions{})
	effect := m.Play(tone(440, 0.5), audio.PlayOptions{Pan: -1})
	m.Play(tone(440, 0.5), audio.PlayOptions{Pan: 1, Bus: audio.Music, Loop: true})
	listen(m, 0.5)
	m.PauseBus(audio.Effects, true)
	left, right := listen(m, 2)
	near(t, "the paused level", left.during(0.1, 2).level(), 0, 0)
	near(t, "the music", right.level(), 0.5, 0.01)
	m.PauseBus(audio.Effects, false)
	left, _ = listen(m, 0.6)
	near(t, "the level afterwards", left.during(0.1, 0.48).level(), 0.5, 0.01)
	if m.Playing(effect) {
		t.Error("the effect has not ended")
	}
}

func TestVoicesAreCappedAndLoopsAreKept(t *testing.T) {
	m := audio.NewMixer(audio.MixerOptions{Voices: 8, VoicesPerSound: 3})
	music, shot := m.Play(tone(220, 0.1), audio.PlayOptions{Loop: true}), tone(440, 0.9)
	first := m.Play(shot, audio.PlayOptions{})
	for range 100 {
		m.Play(shot, audio.PlayOptions{})
	}
	if m.Voices() != 4 || !m.Playing(first) {
		t.Errorf("%d voices after a burst", m.Voices())
	}
	left, _ := listen(m, 0.2)
	if slices.Max(left) > 1 || slices.Min(left) < -1 || left.during(0.1, 0.2).jolt(440) > 0.01 {
		t.Error("the burst is clipped")
	}
	if m.Play(shot, audio.PlayOptions{}) == 0 || m.Playing(first) {
		t.Error("a later shot did not replace the oldest")
	}
	for range 20 {
		m.Play(tone(330, 0.1), audio.PlayOptions{})
		listen(m, 0.01)
	}
	if m.Voices() != 8 || !m.Playing(music) {
		t.Errorf("%d voices; music playing: %v", m.Voices(), m.Playing(music))
	}
}

func TestTheMixDoesNotDependOnBufferSizes(t *testing.T) {
	var results [2][]float32
	for i, size := range []int{6000, 14} {
		m := audio.NewMixer(audio.MixerOptions{})
		m.Play(tone(440, 0.5), audio.PlayOptions{Pitch: 1.37, FadeIn: 0.01})
		results[i] = make([]float32, 6000)
		for part := range slices.Chunk(results[i], size) {
			m.Render(part)
		}
	}
	if !slices.Equal(results[0], results[1]) {
		t.Error("the mixes differ")
	}
}

func TestWildNumbersLeaveTheMixInRange(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	m := audio.NewMixer(audio.MixerOptions{})
	for _, x := range []float32{nan, inf, -inf, 1e30, -1, 1e-30} {
		for _, sound := range []*audio.Sound{nil, audio.NewSound(8000, nil), audio.NewSound(384_000, []float32{x}), tone(440, 1)} {
			m.SetVolume(m.Play(sound, audio.PlayOptions{Volume: x, Pan: x, Pitch: x, FadeIn: x, Loop: true}), x, x)
		}
		if left, _ := listen(m, 0.01); !(slices.Max(left) <= 1 && slices.Min(left) >= -1) {
			t.Errorf("out of range after %v", x)
		}
	}
}

func TestPlayingAndMixingDoNotAllocate(t *testing.T) {
	m, sound, buffer := audio.NewMixer(audio.MixerOptions{}), tone(440, 0.5), make([]float32, 1600)
	frame := func() {
		m.SetPan(m.Play(sound, audio.PlayOptions{}), 0.3)
		m.Render(buffer)
	}
	for range 20 {
		frame()
	}
	if n := testing.AllocsPerRun(50, frame); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
