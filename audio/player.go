package audio

import (
	"cmp"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
)

// retryFrames is how long a loop that found no free voice waits to ask again.
const retryFrames = 15

// player makes the mixer follow the world, which it only reads.
type player struct {
	mixer   *Mixer
	sounds  *asset.Cache[*Sound]
	events  *ecs.Receiver[Play]
	loops   *ecs.Nodes[looping]
	playing map[ecs.Entity]playingLoop
	frame   uint64
}

type looping struct {
	Entity ecs.Entity
	Loop   *Loop `ecs:"read"`
}

type playingLoop struct {
	Loop         // as it was last seen
	sound *Sound // another after a reload
	voice Voice
	seen  uint64 // in which frame
}

func newPlayer(s ecs.Scope) *player {
	return &player{
		mixer:   MixerOf(s),
		sounds:  Sounds(ecs.ReadResource[asset.Store](s)),
		events:  ecs.ReceiverOf[Play](s),
		loops:   ecs.NodesOf[looping](s),
		playing: map[ecs.Entity]playingLoop{},
	}
}

func (p *player) playEvents() (first error) {
	for _, e := range p.events.Read() {
		if e.Sound == 0 {
			continue
		}
		sound, err := p.sounds.Get(e.Sound)
		if first = cmp.Or(first, err); err == nil && e.Volume >= 0 {
			p.mixer.Play(sound, PlayOptions{Volume: e.Volume, Pan: e.Pan, Pitch: e.Pitch, Bus: e.Bus})
		}
	}
	return first
}

func (p *player) followLoops() (first error) {
	p.frame++
	for n := range p.loops.All() {
		if n.Loop.Sound == 0 {
			continue
		}
		sound, err := p.sounds.Get(n.Loop.Sound)
		if first = cmp.Or(first, err); err == nil {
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

// follow brings a loop's voice into line with its component. A loop that cannot be
// heard gives up its voice, so those in earshot get one.
func (p *player) follow(l playingLoop, want Loop, sound *Sound) playingLoop {
	changed, audible := l.sound != sound || l.Bus != want.Bus, want.Volume >= 0
	if changed || !audible {
		p.mixer.Stop(l.voice, want.Fade)
		l.voice = 0
	}
	if l.voice == 0 && audible && (changed || l.Volume < 0 || p.frame%retryFrames == 0) {
		l.voice = p.mixer.Play(sound, PlayOptions{want.Volume, want.Pan, want.Pitch, want.Fade, want.Bus, true})
	} else if l.voice != 0 && l.Loop != want {
		p.mixer.SetVolume(l.voice, cmp.Or(want.Volume, 1), 1.0/60)
		p.mixer.SetPan(l.voice, want.Pan)
		p.mixer.SetPitch(l.voice, want.Pitch)
	}
	return playingLoop{want, sound, l.voice, p.frame}
}
