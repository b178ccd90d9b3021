package netplay

import (
	"math"
	"reflect"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/netplay/internal/delta"
)

const (
	maxJitterDelay = 20 // ticks of delay that jitter may add
	maxSamples     = 64 // in a track

	// The playhead's speed changes by a fraction of its error each tick, and by so little
	// that motion does not look faster or slower.
	playheadGain     = 1.0 / 32
	maxPlayheadSlew  = 0.1
	jitterDelayDecay = 1.0 / 128 // ticks of delay given back each tick
)

// playhead is the moment of the server's time that a client shows. It stays behind
// the newest update by enough that the next has usually come before it is needed.
// Times are in the server's ticks.
type playhead struct {
	interval         float64
	newest, previous float64 // the times of the last two updates
	partial          bool    // the newest update left something out
	previousPartial  bool
	waited           float64 // since the newest came
	jitterDelay      float64 // how late updates have lately been
	at               float64
}

// arrive takes in an update that is from a time.
func (p *playhead) arrive(time int, partial bool) {
	if p.newest > 0 {
		late := p.waited - p.interval
		p.jitterDelay = min(max(p.jitterDelay, late), maxJitterDelay)
	} else {
		p.at = float64(time) - 2*p.interval
	}
	p.previous = p.newest
	p.newest = float64(time)
	p.waited = 0
	p.previousPartial = p.partial
	p.partial = partial
}

// advance advances by a tick, a little more or less to close in on where it should be.
func (p *playhead) advance() {
	// It should be two updates, and the jitter, behind the server's estimated time.
	target := p.newest + p.waited - 2*p.interval - p.jitterDelay
	gap := target - (p.at + 1)
	if gap < 2*maxJitterDelay { // a larger gap, as after a stall, is closed at once
		gap = max(-maxPlayheadSlew, min(gap*playheadGain, maxPlayheadSlew))
	}
	p.at = min(p.at+1+gap, p.newest) // it never extrapolates
	p.waited++
	p.jitterDelay = max(p.jitterDelay-jitterDelayDecay, 0)
}

// track is the recent values of one interpolated component.
type track struct {
	kind    *kind
	samples []sample  // oldest first; never empty
	floats  []float64 // len(shown) for each sample in turn
	shown   []float64 // the values at the playhead
	angles  uint64    // a bit for each float that is an angle, and takes the shorter way
}

type sample struct {
	at   float64
	jump bool // the value jumps to this one, without interpolation
}

func (r *replica) trackOf(k *kind) *track {
	for i := range r.tracks {
		if r.tracks[i].kind == k {
			return &r.tracks[i]
		}
	}
	return nil
}

func (r *replica) dropTrack(k *kind) {
	r.tracks = slices.DeleteFunc(r.tracks, func(t track) bool { return t.kind == k })
}

// addSample adds the value that has just come to its track.
func (p *playhead) addSample(r *replica, k *kind, cells []delta.Cell, jump bool) {
	t := r.trackOf(k)
	if t == nil {
		floats := k.layout.AppendFloats(nil, cells, k.step)
		r.tracks = append(r.tracks, track{
			kind: k, samples: []sample{{at: p.newest}}, floats: floats, shown: slices.Clone(floats), angles: anglesOf(k),
		})
		return
	}
	// If a complete update did not mention the value, it was still at rest then. Repeat
	// it at that time, so that the motion does not seem to have begun earlier.
	if t.samples[len(t.samples)-1].at < p.previous && !p.previousPartial {
		t.samples = append(t.samples, sample{at: p.previous})
		t.floats = append(t.floats, t.floats[len(t.floats)-len(t.shown):]...)
	}
	t.samples = append(t.samples, sample{at: p.newest, jump: jump})
	t.floats = k.layout.AppendFloats(t.floats, cells, k.step)
	for len(t.samples) > maxSamples {
		t.dropOldest()
	}
}

// anglesOf returns [track.angles] for a kind.
func anglesOf(k *kind) uint64 {
	switch k.typ {
	case reflect.TypeFor[motion.Rotation]():
		return 1
	case reflect.TypeFor[motion.Local]():
		return 1 << 2 // after the two of its offset
	}
	return 0
}

func (t *track) dropOldest() {
	t.samples = slices.Delete(t.samples, 0, 1)
	t.floats = slices.Delete(t.floats, 0, len(t.shown))
}

// seek works out what to show at a moment, and reports whether that is past a jump.
func (t *track) seek(at float64) (jumped bool) {
	// Drop samples until the first two lie on either side of the moment.
	for len(t.samples) > 1 && t.samples[1].at <= at {
		jumped = jumped || t.samples[1].jump
		t.dropOldest()
	}
	copy(t.shown, t.floats)
	if len(t.samples) == 1 || t.samples[1].jump || at <= t.samples[0].at {
		return jumped
	}

	fraction := (at - t.samples[0].at) / (t.samples[1].at - t.samples[0].at)
	for i, from := range t.shown {
		change := t.floats[len(t.shown)+i] - from
		if t.angles>>i&1 != 0 {
			change = math.Remainder(change, 2*math.Pi)
		}
		t.shown[i] = from + float64(change*fraction) // the conversion forbids a fused multiply-add
	}
	return jumped
}

// smooth is the system [Smooth].
func (m *match) smooth(s *app.Setup) func() {
	if m.session.Rollback || m.session.Role == Dedicated { // which never has a replica
		return func() {}
	}
	s.World() // it writes components of any type, so it runs alone
	return func() {
		c := m.client
		if c == nil {
			return
		}
		if !c.session.Paused {
			c.advance()
		}
		for _, r := range c.replicas {
			if r == nil {
				continue
			}
			c.interpolate(r)
			if r.has.overlaps(c.flyingKinds) && !c.isPlaying() && c.isReplica(r.local) {
				s.Fail(c.store(r, c.positionBit)) // it does not fly on without the server
			}
		}
		c.smoothCorrections(!c.isPlaying())
	}
}

// interpolate writes a replica's values at the playhead into the world.
func (mi *mirror) interpolate(r *replica) {
	jumped := false
	for i := range r.tracks {
		t := &r.tracks[i]
		jumped = t.seek(mi.at) || jumped
		// What stands still is not written, or its collider would be baked again.
		if v := t.kind.read(r.local); v.Exists() && !t.kind.layout.HasFloats(v, t.shown) {
			t.kind.layout.StoreFloats(t.kind.write(r.local), t.shown)
		}
	}
	if jumped {
		mi.jumps.Send(motion.Teleported{Entity: r.local})
	}
}
