package audio

import (
	"cmp"
	"log/slog"
	"sync"

	"github.com/shoal/shoal/audio/internal/codec"
)

// Bus is a group of voices with a volume and a pause of its own. A game may give
// a meaning to any other value.
type Bus uint8

// The usual buses.
const (
	Effects Bus = iota
	Music
	Interface
)

// Silent is a [PlayOptions.Volume] that cannot be heard, as zero there means 1.
const Silent = -1

const minPitch = 1.0 / 16

// PlayOptions says how a sound is played. Its zero value plays it once, as recorded.
type PlayOptions struct {
	// Volume is at most 16. Zero means 1; see [Silent].
	Volume float32
	// Pan runs from -1, left, to 1, right. It turns the other side down.
	Pan float32
	// Pitch is the speed, from 1/16 to 16: 2 is an octave up. Zero means 1.
	Pitch float32
	// FadeIn is the time taken to reach the volume.
	FadeIn float32
	Bus    Bus
	Loop   bool

	muted bool // see Mixer.mute
}

// MixerOptions are the limits of a mixer. Zero fields take their defaults.
type MixerOptions struct {
	Rate           int // frames a second: 48,000
	Voices         int // that play at once: 32
	VoicesPerSound int // that play one sound at once: 6
}

// Voice is one playing of a sound. Zero is none. Once a voice has ended, the
// calls that take it do nothing.
type Voice uint64

// Mixer adds voices into one stereo signal. It is safe for use by several
// goroutines. What it reports depends on real time, so ticks must not query it.
type Mixer struct {
	options MixerOptions
	onPlay  func()              // set before the mixer is shared
	logger  func() *slog.Logger // likewise

	mu      sync.Mutex
	now     int64   // frames mixed so far
	voices  []voice // oldest first
	lastID  Voice
	master  ramp
	buses   [256]bus
	limiter float32 // the gain that keeps the sum within full scale
	block   [blockFrames]codec.Frame
	unread  []codec.Frame // the part of block that Render has not yet returned
	window  []codec.Frame // scratch: the source frames of the voice being mixed
}

type bus struct {
	volume ramp
	paused bool
}

// ramp is a value that moves linearly between two times on the mixer's clock.
type ramp struct {
	from, to   float32
	start, end int64
}

func (r ramp) at(now int64) float32 {
	if now >= r.end {
		return r.to
	}
	return r.from + (r.to-r.from)*float32(now-r.start)/float32(r.end-r.start)
}

// NewMixer returns a mixer with every volume at 1. It panics if the rate is not
// from 1,000 to 384,000, or if a limit is negative.
func NewMixer(options MixerOptions) *Mixer {
	options.Rate = cmp.Or(options.Rate, 48_000)
	options.Voices = cmp.Or(options.Voices, 32)
	options.VoicesPerSound = cmp.Or(options.VoicesPerSound, 6)
	checkRate("NewMixer", options.Rate)
	if options.Voices < 0 || options.VoicesPerSound < 0 {
		panic("audio: NewMixer: a limit on voices is negative")
	}
	m := &Mixer{options: options, logger: slog.Default, master: ramp{to: 1}, limiter: 1}
	for i := range m.buses {
		m.buses[i].volume.to = 1
	}
	return m
}

// Rate returns the frames in a second of output.
func (m *Mixer) Rate() int { return m.options.Rate }

// fade starts a ramp from its present value to a volume.
func (m *Mixer) fade(r *ramp, volume, seconds float32) {
	frames := int64(clamp(seconds, 0, 1e6) * float32(m.options.Rate))
	*r = ramp{from: r.at(m.now), to: clamp(volume, 0, 16), start: m.now, end: m.now + frames}
}

// Play starts a sound. At a limit on voices it takes the place of the oldest that
// does not loop. If there is none, or that has not been heard yet, or the sound
// is nil, nothing starts and the result is zero.
func (m *Mixer) Play(sound *Sound, p PlayOptions) Voice {
	if sound == nil {
		return 0
	}
	if m.onPlay != nil {
		m.onPlay()
	}
	v := voice{source: source{logger: m.logger, sound: sound, loop: p.Loop}, bus: p.Bus, pan: p.Pan, pitch: cmp.Or(p.Pitch, 1)}
	if sound.solo {
		m.silence(sound)
	}
	if !v.rewind() { // outside the lock: a stream takes a while to open
		return 0
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.makeRoom(sound, p) {
		return 0
	}
	m.lastID++
	v.id = m.lastID
	m.fade(&v.volume, cmp.Or(p.Volume, 1), 0)
	if p.muted {
		v.muted = true
		m.fade(&v.volume, 0, 0)
	}
	m.fade(&v.envelope, 1, p.FadeIn)
	m.voices = append(m.voices, v)
	return v.id
}

// silence ends the voices of a sound, and keeps them from starting it again.
func (m *Mixer) silence(sound *Sound) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := range m.voices {
		if v := &m.voices[i]; v.sound == sound {
			v.loop = false
			m.stop(v, 0)
		}
	}
}

// makeRoom steals a voice if one more of the sound would pass a limit, and reports
// whether the sound may start.
func (m *Mixer) makeRoom(sound *Sound, p PlayOptions) bool {
	// Count the voices, in all and of this sound, and find the oldest that may be stolen.
	var playing, same int
	var oldest, oldestSame, fading, muted, mutedSame *voice
	for i := range m.voices {
		v := &m.voices[i]
		if v.stopping {
			if v.envelope.end > m.now {
				playing++
				fading = cmp.Or(fading, v)
			}
			continue
		}
		playing++
		if v.sound == sound {
			same++
		}
		if v.muted {
			muted = cmp.Or(muted, v)
			if v.sound == sound {
				mutedSame = cmp.Or(mutedSame, v)
			}
		}
		// Other loops are never stolen. Only a new loop steals a voice that has not
		// been heard yet, since a refused loop would be missed for much longer.
		if !v.loop && (v.started || p.Loop) {
			oldest = cmp.Or(oldest, v)
			if v.sound == sound {
				oldestSame = cmp.Or(oldestSame, v)
			}
		}
	}

	var victim *voice
	switch {
	case same >= m.options.VoicesPerSound:
		victim = cmp.Or(mutedSame, oldestSame)
	case playing >= m.options.Voices:
		victim = cmp.Or(muted, fading, oldest)
	default:
		// Stopped voices stay in the list until the next block is mixed: bound them too.
		return len(m.voices) < 2*m.options.Voices
	}
	if victim == nil || p.muted {
		return false
	}
	m.stop(victim, 0)
	return true
}

func (m *Mixer) stop(v *voice, seconds float32) {
	v.stopping = true
	m.fade(&v.envelope, 0, seconds)
}

// change calls edit, with the lock held, if the voice is playing. It reports whether it did.
func (m *Mixer) change(id Voice, edit func(*voice)) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := range m.voices {
		if v := &m.voices[i]; v.id == id && !m.stopped(v) {
			edit(v)
			return true
		}
	}
	return false
}

func (m *Mixer) stopped(v *voice) bool { return v.stopping && v.envelope.end <= m.now }

// Playing reports whether a voice has not yet ended. A paused one has not.
func (m *Mixer) Playing(id Voice) bool { return m.change(id, func(*voice) {}) }

// Stop fades a voice out over a time, which may be zero, and ends it.
func (m *Mixer) Stop(id Voice, seconds float32) {
	m.change(id, func(v *voice) { m.stop(v, seconds) })
}

// SetVolume fades a voice to a volume over a time. Here zero is silence.
func (m *Mixer) SetVolume(id Voice, volume, seconds float32) {
	m.change(id, func(v *voice) { m.fade(&v.volume, volume, seconds) })
}

// mute marks a voice that nobody hears, or unmarks it. A muted voice plays on, to keep its
// place in the sound, until another needs its room. It reports whether the voice still plays.
func (m *Mixer) mute(id Voice, muted bool) bool {
	return m.change(id, func(v *voice) { v.muted = muted })
}

// SetPan changes the [PlayOptions.Pan] of a voice.
func (m *Mixer) SetPan(id Voice, pan float32) { m.change(id, func(v *voice) { v.pan = pan }) }

// SetPitch changes the [PlayOptions.Pitch] of a voice. Here zero is the slowest.
func (m *Mixer) SetPitch(id Voice, pitch float32) {
	m.change(id, func(v *voice) { v.pitch = pitch })
}

// Voices returns the number of voices that have not ended.
func (m *Mixer) Voices() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	n := 0
	for i := range m.voices {
		if !m.stopped(&m.voices[i]) {
			n++
		}
	}
	return n
}

// SetBusVolume fades a bus to a volume over a time.
func (m *Mixer) SetBusVolume(b Bus, volume, seconds float32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.fade(&m.buses[b].volume, volume, seconds)
}

// BusVolume returns the volume that a bus has, or is fading to.
func (m *Mixer) BusVolume(b Bus) float32 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.buses[b].volume.to
}

// SetMasterVolume fades all buses together to a volume over a time.
func (m *Mixer) SetMasterVolume(volume, seconds float32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.fade(&m.master, volume, seconds)
}

// MasterVolume returns the volume that the whole mix has, or is fading to.
func (m *Mixer) MasterVolume() float32 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.master.to
}

// PauseBus holds the voices of a bus where they are, or lets them go on.
func (m *Mixer) PauseBus(b Bus, paused bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.buses[b].paused = paused
}

// StopBus stops every voice of a bus, as [Mixer.Stop] does.
func (m *Mixer) StopBus(b Bus, seconds float32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := range m.voices {
		if v := &m.voices[i]; v.bus == b && !m.stopped(v) {
			m.stop(v, seconds)
		}
	}
}
