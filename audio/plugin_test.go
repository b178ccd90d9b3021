package audio_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
)

// game plays the events in its queue on its next tick.
type game struct {
	*app.App
	t         *testing.T
	mixer     *audio.Mixer
	low, high asset.ID
	queue     []audio.Play
}

type musician struct{ Loop audio.Loop }

func newGame(t *testing.T, output audio.Output) *game {
	g := &game{App: app.New(app.Config{Workers: 1}), t: t}
	t.Cleanup(g.Close)
	store := asset.NewStore(fstest.MapFS{"bad.wav": {Data: []byte("hello")}})
	g.low, g.high = audio.Sounds(store).Put("low", tone(440, 0.5)), audio.Sounds(store).Put("high", tone(880, 0.5))
	ecs.Provide(g.World(), store)
	if err := g.Use(audio.Plugin(audio.Options{Output: output})); err != nil {
		t.Fatal(err)
	}
	g.mixer = audio.MixerOf(g.World())
	g.Add(app.Tick, "game.noise", func(s *app.Setup) func() {
		sender := ecs.SenderOf[audio.Play](s)
		return func() {
			for _, e := range g.queue {
				sender.Send(e)
			}
			g.queue = g.queue[:0]
		}
	})
	return g
}

func (g *game) frame(delta time.Duration) {
	g.t.Helper()
	if err := g.Frame(delta); err != nil {
		g.t.Fatal(err)
	}
}

const oneTick = time.Second/60 + 1

func TestATickPlaysASoundOnce(t *testing.T) {
	g := newGame(t, audio.Buffer)
	volume, pan := audio.Place(geom.Vec2{X: 100}, 200)
	far, _ := audio.Place(geom.Vec2{Y: 200}, 200)
	g.queue = []audio.Play{{Sound: g.low, Volume: volume, Pan: pan}, {Sound: g.high, Volume: far}}
	g.frame(3 * oneTick)
	g.frame(0)
	left, right := listen(g.mixer, 0.5)
	near(t, "the left level", left.level(), 0, 1e-6)
	near(t, "the right level", right.level(), 0.25, 0.005)
	near(t, "the pitch", right.pitch(), 440, 0.5)
}

func TestOneSoundStartedAHundredTimesInATickIsCapped(t *testing.T) {
	g := newGame(t, audio.Buffer)
	for range 100 {
		g.queue = append(g.queue, audio.Play{Sound: g.low})
	}
	g.frame(oneTick)
	left, _ := listen(g.mixer, 0.2)
	near(t, "the voices", float64(g.mixer.Voices()), 6, 0)
	near(t, "the level", left.level(), 1, 0.03)
}

func TestALoopFollowsItsComponent(t *testing.T) {
	g := newGame(t, audio.Buffer)
	e := ecs.BundleOf[musician](g.World()).Spawn(musician{audio.Loop{Sound: g.low, Fade: 0.1}})
	loop := func() *audio.Loop { return ecs.StoreOf[audio.Loop](g.World()).Get(e) }
	expect := func(what string, level, pitch float64) {
		t.Helper()
		g.frame(oneTick)
		left, _ := listen(g.mixer, 1.5)
		if near(t, what+": the level", left.during(0.2, 1.5).level(), level, 0.005); level > 0 {
			near(t, what+": the pitch", left.during(0.2, 1.5).pitch(), pitch, 0.5)
		}
	}
	expect("at first", 0.5, 440)
	loop().Volume, loop().Pitch = 0.5, 1.5
	expect("changed", 0.25, 660)
	saved := new(ecs.Snapshot)
	g.World().Snapshot(saved)
	*loop() = audio.Loop{Sound: g.high, Fade: 0.1}
	expect("crossed over", 0.5, 880)
	loop().Volume = audio.Silent
	expect("out of earshot", 0, 0)
	loop().Volume = 1
	expect("back in earshot", 0.5, 880)
	g.World().Despawn(e)
	expect("despawned", 0, 0)
	g.World().Restore(saved)
	expect("rewound", 0.25, 660)
}

func TestSoundNeverChangesTheWorld(t *testing.T) {
	var hashes [3]uint64
	for i, output := range []audio.Output{audio.Buffer, audio.Nowhere, audio.Nowhere} {
		g := newGame(t, output)
		if err := g.SetEnabled(audio.Mix, i < 2); err != nil {
			t.Fatal(err)
		}
		ecs.BundleOf[musician](g.World()).Spawn(musician{audio.Loop{Sound: g.low}})
		for range 10 {
			g.queue = append(g.queue, audio.Play{Sound: g.high})
			g.frame(oneTick)
		}
		hashes[i] = g.World().Hash()
	}
	if hashes[0] != hashes[1] || hashes[0] != hashes[2] {
		t.Errorf("hashes %x", hashes)
	}
}

func TestUnheardSoundsStillEnd(t *testing.T) {
	g := newGame(t, audio.Nowhere)
	voice := g.mixer.Play(tone(440, 1), audio.PlayOptions{})
	g.frame(900 * time.Millisecond)
	playing := g.mixer.Playing(voice)
	if g.frame(200 * time.Millisecond); !playing || g.mixer.Playing(voice) {
		t.Error("a sound of one second does not last one second")
	}
}

func TestABrokenSoundFailsTheFrameByName(t *testing.T) {
	g := newGame(t, audio.Nowhere)
	g.queue = []audio.Play{{Sound: asset.IDOf("bad.wav")}}
	if err := g.Frame(oneTick); err == nil || !strings.Contains(err.Error(), "bad.wav: is a text file") {
		t.Error(err)
	}
}

func TestASteadyFrameOfSoundDoesNotAllocate(t *testing.T) {
	g := newGame(t, audio.Nowhere)
	ecs.BundleOf[musician](g.World()).Spawn(musician{audio.Loop{Sound: g.low}})
	frame := func() {
		g.queue = append(g.queue, audio.Play{Sound: g.high})
		g.frame(oneTick)
	}
	for range 100 {
		frame()
	}
	if n := testing.AllocsPerRun(100, frame); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestAVerifiedFrameOfSeveralTicksPlaysEachSoundOnce(t *testing.T) {
	g := newGame(t, audio.Buffer)
	g.Add(app.Tick, "beep", func(s *app.Setup) func() {
		sounds := ecs.SenderOf[audio.Play](s)
		return func() { sounds.Send(audio.Play{Sound: g.low}) }
	})
	ecs.ResourceOf[app.Verifier](g.World()).On = true
	g.frame(3 * oneTick)
	near(t, "the voices", float64(g.mixer.Voices()), 3, 0)
}

func TestASilentLoopKeepsItsPlaceUntilItsVoiceIsNeeded(t *testing.T) {
	g := newGame(t, audio.Buffer)
	slope := make([]float32, 4*rate) // its level tells the time
	for i := range slope {
		slope[i] = float32(i) / float32(len(slope))
	}
	sound := audio.Sounds(ecs.ResourceOf[asset.Store](g.World())).Put("slope", audio.NewSound(rate, slope))
	musicians := ecs.BundleOf[musician](g.World())
	loops := ecs.StoreOf[audio.Loop](g.World())
	levelAfterASecond := func() float64 {
		if err := g.Play(); err != nil {
			t.Fatal(err)
		}
		left, _ := listen(g.mixer, 1)
		return float64(left[len(left)-1])
	}
	e := musicians.Spawn(musician{audio.Loop{Sound: sound}})
	near(t, "at first", levelAfterASecond(), 0.25, 0.01)
	loops.Get(e).Volume = 0
	near(t, "silent", levelAfterASecond(), 0, 0)
	loops.Get(e).Volume = 1
	near(t, "heard again", levelAfterASecond(), 0.75, 0.01)

	loops.Get(e).Volume = 0
	for range 40 {
		musicians.Spawn(musician{audio.Loop{Sound: sound, Volume: audio.Silent}})
	}
	near(t, "a silent crowd", levelAfterASecond(), 0, 0)
	musicians.Spawn(musician{audio.Loop{Sound: sound}})
	near(t, "one that joins them", levelAfterASecond(), 0.25, 0.01)
}

func TestMusicThatIsTweenedToZeroFadesToSilence(t *testing.T) {
	g := newGame(t, audio.Buffer)
	if err := g.Use(gameplay.TweenPlugin); err != nil {
		t.Fatal(err)
	}
	ecs.Spawn(g.World(), audio.Loop{Sound: g.low}, gameplay.Tween{Field: "SoundLoop.Volume", Seconds: 0.5})
	var levels []float64
	for range 60 {
		if err := g.Play(); err != nil {
			t.Fatal(err)
		}
		left, _ := listen(g.mixer, 1.0/60)
		levels = append(levels, left.level())
	}
	if levels[5] < 0.3 || levels[20] > levels[5]/2 || slices.Max(levels[35:]) != 0 {
		t.Errorf("the levels of the ticks are %.2f", levels)
	}
}
