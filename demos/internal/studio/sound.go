package studio

import (
	"cmp"
	"encoding/binary"
	"math"
	"strings"
)

// Rate is the samples in a second of a [Sound]. A second of WAV is 32 kB.
const Rate = 16000

// Sound is mono samples. The zero value is empty, and grows as it is added to.
type Sound []float64

// Wave gives the level, from -1 to 1, after a number of cycles.
type Wave func(cycles float64) float64

// Sine is a pure wave.
func Sine(cycles float64) float64 { return math.Sin(2 * math.Pi * cycles) }

// Triangle is a soft wave.
func Triangle(cycles float64) float64 { return math.Asin(Sine(cycles)) * 2 / math.Pi }

// Square is a hollow wave, with its corners rounded so that it does not alias.
func Square(cycles float64) float64 { return math.Tanh(3 * Sine(cycles)) }

// Brass is a bright wave.
func Brass(cycles float64) float64 { return Sine(cycles + 0.22*Sine(cycles)) }

// Noise is a rumble at 200 Hz, and a cymbal at 7,000.
func Noise(cycles float64) float64 {
	a, _ := Field{1, 1 << 20}.Point(int(cycles), 0)
	b, _ := Field{1, 1 << 20}.Point(int(cycles)+1, 0)
	return 2*(a+(b-a)*Smoothstep(0, 1, math.Mod(cycles, 1))) - 1
}

// Tone is one note or noise.
type Tone struct {
	Wave Wave
	// Hz is the first pitch, and To the last. A To of zero holds the pitch.
	Hz, To  float64
	Seconds float64
	Volume  float64
	// Attack is the seconds that it takes to swell. Zero means 0.004.
	Attack float64
	// Decay is how steeply it dies away: 1 is a straight line, and 4 a pluck. Zero means 1.
	Decay float64
}

// Add mixes in tones that start at a time.
func (s Sound) Add(at float64, tones ...Tone) Sound {
	for _, t := range tones {
		first := int(at * Rate)
		n := int(t.Seconds * Rate)
		cycles := 0.0
		s = append(s, make(Sound, max(0, first+n-len(s)))...)
		for i := range n {
			part := float64(i) / float64(n)
			level := Clamp(part*t.Seconds/cmp.Or(t.Attack, 0.004)) * math.Pow(1-part, cmp.Or(t.Decay, 1))
			s[first+i] += t.Volume * level * t.Wave(cycles)
			cycles += t.Hz * math.Pow(cmp.Or(t.To, t.Hz)/t.Hz, part) / Rate
		}
	}
	return s
}

// Tune mixes in words, one each step of so many seconds, from time 0. A word is a
// note such as "C4" or "F#3", "." for a rest, or "-" to hold the note before it; "|"
// takes no time. The voice's Seconds are added to each note's.
func (s Sound) Tune(voice Tone, step float64, notes string) Sound {
	words := strings.Fields(strings.ReplaceAll(notes, "|", " "))
	for i, word := range words {
		if word == "." || word == "-" {
			continue
		}
		note := voice
		note.Hz = Pitch(word)
		note.Seconds = voice.Seconds + step
		for j := i + 1; j < len(words) && words[j] == "-"; j++ {
			note.Seconds += step
		}
		s = s.Add(float64(i)*step, note)
	}
	return s
}

// Pitch returns the frequency of a note such as "A4", "F#3" or "Bb2".
func Pitch(note string) float64 {
	key := strings.IndexByte("C D EF G A B", note[0]) + strings.Count(note, "#") - strings.Count(note, "b")
	octave := int(note[len(note)-1] - '0')
	return 440 * math.Exp2(float64(key-9+12*(octave-4))/12)
}

// Echo adds three repeats, each a share as loud as the one before.
func (s Sound) Echo(delay, share float64) Sound {
	gap := int(delay * Rate)
	out := make(Sound, len(s)+3*gap)
	for k := range 4 {
		gain := math.Pow(share, float64(k))
		for i, level := range s {
			out[i+k*gap] += gain * level
		}
	}
	return out
}

// Looped returns exactly so many seconds, with what rings on after them folded back
// to the start, so that it repeats with no seam.
func (s Sound) Looped(seconds float64) Sound {
	out := make(Sound, int(math.Round(seconds*Rate)))
	for i, level := range s {
		out[i%len(out)] += level
	}
	return out
}

// WAV returns the sound as a 16-bit file. Peaks are rounded off, not clipped.
func (s Sound) WAV() []byte {
	le := binary.LittleEndian
	file := le.AppendUint32([]byte("RIFF"), uint32(36+2*len(s)))
	file = append(file, "WAVEfmt "...)
	const pcmAndMono, twoBytesAnd16Bits = 1 | 1<<16, 2 | 16<<16
	for _, field := range []uint32{16, pcmAndMono, Rate, 2 * Rate, twoBytesAnd16Bits} {
		file = le.AppendUint32(file, field)
	}
	file = le.AppendUint32(append(file, "data"...), uint32(2*len(s)))
	for _, level := range s {
		file = le.AppendUint16(file, uint16(int16(math.Tanh(level)*math.MaxInt16)))
	}
	return file
}
