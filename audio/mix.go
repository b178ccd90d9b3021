package audio

import (
	"math"
	"slices"

	"github.com/shoal/shoal/audio/internal/codec"
)

// blockFrames is how many frames are mixed at a time. Gains are interpolated across
// a block, so no change of volume, pan or pause makes a click.
const blockFrames = 128

// taps is how many frames of a sound the resampler reads for one frame of output.
const taps = 4

// voice is the playback state of one sound.
type voice struct {
	source
	id         Voice
	bus        Bus
	pan, pitch float32
	volume     ramp
	envelope   ramp              // of the fade in and the fade out
	started    bool              // its first block has been mixed
	stopping   bool              // it ends when the envelope reaches zero
	muted      bool              // see Mixer.mute
	gain       codec.Frame       // at the end of the last block
	position   float64           // in frames of the sound, over all loops
	recent     [taps]codec.Frame // the frame before position, the one at it, and two after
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
		dst[0], dst[1] = m.unread[0][0], m.unread[0][1]
		m.unread = m.unread[1:]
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
		ranOut := !v.loop && v.position >= float64(v.sound.length)
		generatorEnded := v.sound.start != nil && v.generator == nil
		return m.stopped(&v) || ranOut || generatorEnded
	})
}

// skip advances playback without mixing, for when there is no device.
func (m *Mixer) skip(seconds float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	frames := math.Round(seconds * float64(m.options.Rate))
	for i := range m.voices {
		if v := &m.voices[i]; !m.buses[v.bus].paused {
			v.position += frames * m.step(v)
			m.discard(v, int(min(frames, float64(m.options.Rate))*m.step(v)))
		}
	}
	m.advance(int64(frames))
}

// discard reads frames of a generated voice, since only so can it be told when that ends.
func (m *Mixer) discard(v *voice, frames int) {
	for ; frames > 0 && v.generator != nil; frames -= blockFrames {
		m.window = slices.Grow(m.window[:0], blockFrames)
		v.read(m.window[:min(frames, blockFrames)])
	}
}

// step returns the resampling ratio: frames of the voice's sound per frame of output.
func (m *Mixer) step(v *voice) float64 {
	return float64(clamp(v.pitch, minPitch, 16)) * float64(v.sound.rate) / float64(m.options.Rate)
}

// gain returns the left and right gain of a voice at a time on the mixer's clock.
func (m *Mixer) gain(v *voice, at int64) codec.Frame {
	b := &m.buses[v.bus]
	if b.paused {
		return codec.Frame{}
	}
	g := m.master.at(at) * b.volume.at(at) * v.volume.at(at) * v.envelope.at(at)
	// Panning leaves the near side alone, and turns the far side down along a quarter sine.
	pan := float64(clamp(v.pan, -1, 1))
	far := g * float32(math.Sin((1-math.Abs(pan))*math.Pi/2))
	if pan > 0 {
		return codec.Frame{far, g}
	}
	return codec.Frame{g, far}
}

// mixVoice resamples one block of a voice, and adds it to m.block.
func (m *Mixer) mixVoice(v *voice) {
	if !v.started {
		v.started = true
		v.gain = m.gain(v, m.now)
		v.read(v.recent[1:]) // recent[0] is the silence before the sound
	}
	from := v.gain
	to := m.gain(v, m.now+blockFrames)
	v.gain = to
	if m.buses[v.bus].paused && from == to {
		return // it has faded out, and holds its position
	}

	// Fill the window with the source frames that this block spans: those kept from
	// the last block, then new ones. Its last frames are kept for the next block.
	step := m.step(v)
	offset := v.position - math.Floor(v.position) // into the window
	fresh := int(math.Floor(v.position+step*blockFrames) - math.Floor(v.position))
	v.position += step * blockFrames
	m.window = slices.Grow(m.window[:0], taps+fresh)[:taps+fresh]
	copy(m.window, v.recent[:])
	v.read(m.window[taps:])
	copy(v.recent[:], m.window[fresh:])

	// Interpolate each output frame, with a gain that moves linearly across the block.
	left, right := from[0], from[1]
	leftStep, rightStep := (to[0]-left)/blockFrames, (to[1]-right)/blockFrames
	for i := range m.block {
		whole := int(offset)
		w := m.window[whole:][:taps]
		t := float32(offset - float64(whole))
		// The weights of a Catmull-Rom spline through four frames.
		a := t * (t*(1-0.5*t) - 0.5)
		b := 1 + t*t*(1.5*t-2.5)
		c := t * (0.5 + t*(2-1.5*t))
		d := 0.5 * t * t * (t - 1)
		m.block[i][0] += left * (a*w[0][0] + b*w[1][0] + c*w[2][0] + d*w[3][0])
		m.block[i][1] += right * (a*w[0][1] + b*w[1][1] + c*w[2][1] + d*w[3][1])
		offset += step
		left += leftStep
		right += rightStep
	}
}

// limit is a peak limiter. Its gain drops at once to what a peak needs, and recovers
// exponentially, with a time constant of a fifth of a second.
func (m *Mixer) limit() {
	recovery := 5 / float32(m.options.Rate)
	for i := range m.block {
		f := &m.block[i]
		m.limiter = min(m.limiter*(1+recovery), 1)
		if peak := max(f[0], -f[0], f[1], -f[1]); peak*m.limiter > 1 {
			m.limiter = 0.9999 / peak // just under 1, so that rounding cannot pass full scale
		}
		f[0], f[1] = f[0]*m.limiter, f[1]*m.limiter
	}
}
