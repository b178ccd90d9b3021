package audio

import (
	"math"
	"sync"

	"github.com/shoal/shoal/audio/internal/codec"
)

// Generator makes a sound as it plays. It fills dst with the next left and right samples,
// from -1 to 1, and returns how many pairs it wrote. With fewer than fit, the sound ends.
//
// It runs on the device's goroutine, at times that no tick can know. So it must be quick, and
// must touch neither the world nor the mixer.
type Generator func(dst [][2]float32) int

// NewGenerated returns a sound at some samples a second, which calls start for a generator
// whenever a voice begins it or loops. Add it to [Sounds] with Declare, since it cannot be
// saved. NewGenerated panics unless the rate is from 1,000 to 384,000.
func NewGenerated(rate int, start func() Generator) *Sound {
	checkRate("NewGenerated", rate)
	return &Sound{rate: rate, length: math.MaxInt, start: start}
}

// generate reads from a source's generator, and drops that when it ends.
func (s *source) generate(dst []codec.Frame) int {
	if len(dst) > len(s.generated) {
		s.generated = make([][2]float32, 2*len(dst))
	}
	samples := s.generated[:len(dst)]
	clear(samples)
	n := min(max(s.generator(samples), 0), len(dst))
	for i, pair := range samples[:n] {
		dst[i] = codec.Frame{clamp(pair[0], -1, 1), clamp(pair[1], -1, 1)}
	}
	if n < len(dst) {
		s.generator = nil
	}
	return n
}

// Stream is a sound that a per-frame system writes as it plays, and so may make from the
// state of the game. One voice plays it at a time: a new one starts it again, and ends the
// old. If the frames fall behind, there is a gap. It is safe for use by several goroutines.
type Stream struct {
	sound *Sound

	mu      sync.Mutex
	queued  [][2]float32
	written int    // since the voice began
	voice   uint64 // counts the voices that have begun
	asked   uint64 // the voice at the last call of Wanted
	hungry  bool   // the voice has read since the last write
	ended   bool
}

// streamLead is how many seconds a stream is written ahead. It covers what the device takes
// at once, and a slow frame.
const streamLead = 0.1

// NewStream returns a stream at some samples a second. It panics as [NewGenerated] does.
func NewStream(rate int) *Stream {
	s := new(Stream)
	s.sound = NewGenerated(rate, s.begin)
	s.sound.solo = true
	return s
}

// Sound returns what a voice plays to hear the stream.
func (s *Stream) Sound() *Sound { return s.sound }

// Wanted returns how many pairs of samples to write now, and how many were written before
// them since the sound began. It wants none while no voice plays it.
func (s *Stream) Wanted() (count, written int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = s.voice
	if !s.hungry || s.ended {
		return 0, s.written
	}
	return max(int(streamLead*float64(s.sound.rate))-len(s.queued), 0), s.written
}

// Write adds left and right samples, from -1 to 1, after a call of [Stream.Wanted].
func (s *Stream) Write(samples [][2]float32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.asked == s.voice && len(samples) > 0 { // otherwise they belong to a voice that has ended
		s.queued = append(s.queued, samples...)
		s.written += len(samples)
		s.hungry = false
	}
}

// End ends the sound after what has been written.
func (s *Stream) End() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended = s.ended || s.asked == s.voice
}

func (s *Stream) begin() Generator {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.voice++
	s.queued = s.queued[:0]
	s.written = 0
	s.hungry = true
	s.ended = false
	voice := s.voice
	return func(dst [][2]float32) int { return s.read(voice, dst) }
}

func (s *Stream) read(voice uint64, dst [][2]float32) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if voice != s.voice {
		return 0
	}
	n := copy(dst, s.queued)
	s.queued = s.queued[:copy(s.queued, s.queued[n:])]
	s.hungry = true
	if s.ended {
		return n
	}
	return len(dst)
}
