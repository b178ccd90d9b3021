package audio

import (
	"cmp"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
)

// retryFrames is how long a loop that found no free voice waits to ask again.
const retryFrames = 15

// player starts and stops the mixer's voices to match the world, which it only reads.
type player struct {
	mixer   *Mixer
	sounds  *asset.Cache[*Sound]
	events  *app.Effects[Play]
	loops   *ecs.Nodes[loopNode]
	playing map[ecs.Entity]playingLoop
	frame   uint64
}

type loopNode struct {
	Entity ecs.Entity
	Loop   *Loop `ecs:"read"`
}

type playingLoop struct {
	Loop         // as it was last seen
	sound *Sound // changes when the file is reloaded
	voice Voice  // zero while it is silent, or waits for a free voice
	seen  uint64 // the last frame in which its entity had the component
}

func newPlayer(s *app.Setup) *player {
	return &player{
		mixer:   MixerOf(s),
		sounds:  Sounds(ecs.ReadResource[asset.Store](s)),
		events:  app.EffectsOf(s, func(a, b Play) bool { return a.Sound == b.Sound }),
		loops:   ecs.NodesOf[loopNode](s),
		playing: map[ecs.Entity]playingLoop{},
	}
}

// playEvents plays this frame's events, and returns the first error in loading their sounds.
func (p *player) playEvents() (first error) {
	for _, e := range p.events.Read() {
		if e.Sound == 0 {
			continue
		}
		sound, err := p.sounds.Get(e.Sound)
		first = cmp.Or(first, err)
		e = ecs.WithDefaults(e)
		if err == nil && e.Volume > 0 {
			p.mixer.Play(sound, PlayOptions{Volume: e.Volume, Pan: e.Pan, Pitch: max(e.Pitch, minPitch), Bus: e.Bus})
		}
	}
	return first
}

// followLoops updates the voice of each Loop, and fades out those whose component is gone.
// It returns the first error in loading their sounds.
func (p *player) followLoops() (first error) {
	p.frame++
	for n := range p.loops.All() {
		if n.Loop.Sound == 0 {
			continue
		}
		sound, err := p.sounds.Get(n.Loop.Sound)
		first = cmp.Or(first, err)
		if err == nil {
			p.playing[n.Entity] = p.follow(p.playing[n.Entity], *n.Loop, sound)
		}
	}
	for e, l := range p.playing {
		if l.seen != p.frame {
			p.mixer.Stop(l.voice, l.Fade)
			delete(p.playing, e)
		}
	}
	return first
}

// follow updates a loop's voice to match its component. A silent loop keeps its place
// in the sound for as long as no audible one needs its voice.
func (p *player) follow(l playingLoop, want Loop, sound *Sound) playingLoop {
	if !want.filled {
		want = ecs.WithDefaults(want)
	}
	want.Pitch = max(want.Pitch, minPitch)
	changed := l.sound != sound || l.Bus != want.Bus
	audible := want.Volume > 0
	wasAudible := l.Volume > 0
	if changed {
		p.mixer.Stop(l.voice, want.Fade)
		l.voice = 0
	} else if audible != wasAudible && !p.mixer.mute(l.voice, !audible) {
		l.voice = 0
	}
	mayStart := changed || audible && (!wasAudible || p.frame%retryFrames == 0)
	if l.voice == 0 && mayStart {
		l.voice = p.mixer.Play(sound, PlayOptions{
			Volume: want.Volume, Pan: want.Pan, Pitch: want.Pitch, FadeIn: want.Fade, Bus: want.Bus, Loop: true, muted: !audible,
		})
	} else if l.voice != 0 && l.Loop != want {
		glide := float32(1.0 / 60)
		if audible != wasAudible {
			glide = max(glide, want.Fade)
		}
		p.mixer.SetVolume(l.voice, want.Volume, glide)
		p.mixer.SetPan(l.voice, want.Pan)
		p.mixer.SetPitch(l.voice, want.Pitch)
	}
	return playingLoop{Loop: want, sound: sound, voice: l.voice, seen: p.frame}
}
