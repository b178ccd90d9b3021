package audio

import (
	"math"
	"slices"

	"github.com/shoal/shoal/internal/codec"
)

// blockFrames is how much is mixed at a time. Gains glide across a block, so no
// change of volume, pan or pause makes a click.
const blockFrames = 128

// taps is how many frames of a sound go into one frame of output.
const taps = 4

type voice struct {
	source
	id         Voice
	bus        Bus
	pan, pitch float32
	volume     ramp
	envelope   ramp // of the fade in and the fade out
	started    bool
	stopping   bool
	gain       codec.Frame       // at the end of the last block
	position   float64           // in frames of the sound, over all loops
	recent     [taps]codec.Frame // round position: one before it, and two after
}

// source reads a sound's frames in order, looping if asked to.
type source struct {
	sound  *Sound
	loop   bool
	rest   []codec.Frame
	stream *codec.Stream
}

func (s *source) rewind() bool {
	s.rest = s.sound.frames
	if s.sound.file != nil {
		var err error
		if s.stream, err = s.sound.file.Open(); err != nil {
			warnDamaged(s.sound, err)
			return false
		}
	}
	return s.sound.length > 0
}

// read fills dst, with silence after the end.
func (s *source) read(dst []codec.Frame) {
	for rewound := false; ; rewound = true {
		n := copy(dst, s.rest)
		s.rest = s.rest[n:]
		if s.stream != nil {
			var err error
			if n, err = s.stream.Read(dst); err != nil {
				warnDamaged(s.sound, err)
				s.stream, s.loop = nil, false
			}
		}
		if dst = dst[n:]; len(dst) == 0 || !s.loop || rewound && n == 0 || !s.rewind() {
			clear(dst)
			return
		}
	}
}

// Render fills dst with the next stretch of the mix: left and right samples in
// turn, within ±1. A sum that would pass that is turned down, not clipped. The
// result does not depend on how it is cut into calls. Render does not allocate
// unless it streams. It panics if the length of dst is odd.
func (m *Mixer) Render(dst []float32) {
	if len(dst)%2 != 0 {
		panic("audio: Render: the buffer must hold pairs of samples, but its length is odd")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for ; len(dst) > 0; dst = dst[2:] {
		if len(m.unread) == 0 {
			m.mixBlock()
		}
		dst[0], dst[1], m.unread = m.unread[0][0], m.unread[0][1], m.unread[1:]
	}
}

func (m *Mixer) mixBlock() {
	clear(m.block[:])
	for i := range m.voices {
		m.mixVoice(&m.voices[i])
	}
	m.limit()
	m.advance(blockFrames)
	m.unread = m.block[:]
}

// advance moves the clock on, and drops the voices that have ended.
func (m *Mixer) advance(frames int64) {
	m.now += frames
	m.voices = slices.DeleteFunc(m.voices, func(v voice) bool {
		return m.stopped(&v) || !v.loop && v.position >= float64(v.sound.length)
	})
}

// skip lets time pass with nothing mixed, for when nobody listens.
func (m *Mixer) skip(seconds float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	frames := math.Round(seconds * float64(m.options.Rate))
	for i := range m.voices {
		if v := &m.voices[i]; !m.buses[v.bus].paused {
			v.position += frames * m.step(v)
		}
	}
	m.advance(int64(frames))
}

// step returns the frames of a voice's sound in one frame of output.
func (m *Mixer) step(v *voice) float64 {
	return float64(within(v.pitch, 1.0/16, 16)) * float64(v.sound.rate) / float64(m.options.Rate)
}

func (m *Mixer) gain(v *voice, at int64) codec.Frame {
	b := &m.buses[v.bus]
	if b.paused {
		return codec.Frame{}
	}
	g := m.master.at(at) * b.volume.at(at) * v.volume.at(at) * v.envelope.at(at)
	pan := float64(within(v.pan, -1, 1))
	far := g * float32(math.Sin((1-math.Abs(pan))*math.Pi/2))
	if pan > 0 {
		return codec.Frame{far, g}
	}
	return codec.Frame{g, far}
}

func (m *Mixer) mixVoice(v *voice) {
	if !v.started {
		v.started, v.gain = true, m.gain(v, m.now)
		v.read(v.recent[1:])
	}
	from, to := v.gain, m.gain(v, m.now+blockFrames)
	if v.gain = to; m.buses[v.bus].paused && from == to {
		return
	}
	step, at := m.step(v), v.position-math.Floor(v.position)
	fresh := int(math.Floor(v.position+step*blockFrames) - math.Floor(v.position))
	v.position += step * blockFrames
	m.window = slices.Grow(m.window[:0], taps+fresh)[:taps+fresh]
	copy(m.window, v.recent[:])
	v.read(m.window[taps:])
	copy(v.recent[:], m.window[fresh:])

	left, right := from[0], from[1]
	dLeft, dRight := (to[0]-left)/blockFrames, (to[1]-right)/blockFrames
	for i := range m.block {
		whole := int(at)
		w, t := m.window[whole:][:taps], float32(at-float64(whole))
		// The weights of a Catmull-Rom curve through four frames.
		a, b := t*(t*(1-0.5*t)-0.5), 1+t*t*(1.5*t-2.5)
		c, d := t*(0.5+t*(2-1.5*t)), 0.5*t*t*(t-1)
		m.block[i][0] += left * (a*w[0][0] + b*w[1][0] + c*w[2][0] + d*w[3][0])
		m.block[i][1] += right * (a*w[0][1] + b*w[1][1] + c*w[2][1] + d*w[3][1])
		at, left, right = at+step, left+dLeft, right+dRight
	}
}

// limit turns the block down as far as its peaks need, and back up over about a
// fifth of a second.
func (m *Mixer) limit() {
	recovery := 5 / float32(m.options.Rate)
	for i := range m.block {
		f := &m.block[i]
		m.limiter = min(m.limiter*(1+recovery), 1)
		if peak := max(f[0], -f[0], f[1], -f[1]); peak*m.limiter > 1 {
			m.limiter = 0.9999 / peak
		}
		f[0], f[1] = f[0]*m.limiter, f[1]*m.limiter
	}
}
