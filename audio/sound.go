package audio

import (
	"fmt"
	"io/fs"
	"math"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio/internal/codec"
	"github.com/shoal/shoal/internal/tidy"
)

// maxDecodedFrames is about 11 s at 48 kHz. A longer sound is streamed.
const maxDecodedFrames = 1 << 19

// Sound is a recording. It never changes, and any number of voices may play it.
//
// A short sound is decoded when it is read. A long one is streamed: it stays in
// memory as it was in its file, and each voice decodes it as it plays.
type Sound struct {
	name    string
	rate    int
	length  int           // in frames
	frames  []codec.Frame // if it is decoded
	file    *codec.File   // if it is streamed
	encoded []byte        // the bytes of file

	start func() Generator // if it is generated
	solo  bool             // a new voice of it ends the old one
}

// Read reads a mono or stereo WAV, Ogg Vorbis, MP3 or FLAC file, told apart by content.
// It is an [asset.Loader], and its errors are of type [*asset.Error].
func Read(fsys fs.FS, name string) (*Sound, error) {
	data, err := asset.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	s := &Sound{name: tidy.Name(name)}
	if err := s.decode(data); err != nil {
		return nil, &asset.Error{File: s.name, Err: err}
	}
	return s, nil
}

func (s *Sound) decode(data []byte) error {
	file, err := codec.Parse(data)
	if err != nil {
		return err
	}
	stream, err := file.Open()
	if err != nil {
		return err
	}
	s.rate = file.Rate
	s.length = file.Frames
	if file.Frames > maxDecodedFrames {
		// Decode a little now, so that bad audio data is found when the file is loaded.
		s.file = file
		s.encoded = data
		_, err = stream.Read(make([]codec.Frame, 4096))
		return err
	}
	s.frames = make([]codec.Frame, file.Frames)
	s.length, err = stream.Read(s.frames)
	s.frames = s.frames[:s.length]
	return err
}

// NewSound returns a mono sound with a copy of the samples, which run from -1 to
// 1 at the given rate a second. It panics unless the rate is from 1,000 to 384,000.
func NewSound(rate int, samples []float32) *Sound {
	checkRate("NewSound", rate)
	s := &Sound{rate: rate, length: len(samples), frames: make([]codec.Frame, len(samples))}
	for i, x := range samples {
		x = clamp(x, -1, 1)
		s.frames[i] = codec.Frame{x, x}
	}
	return s
}

const maxRate = 384_000

func checkRate(caller string, rate int) {
	if rate < 1000 || rate > maxRate {
		panic(fmt.Sprintf("audio: %s: the rate is %d; it must be from 1000 to 384000", caller, rate))
	}
}

// Seconds returns how long the sound lasts. For a generated one that is infinity.
func (s *Sound) Seconds() float32 {
	if s.start != nil {
		return float32(math.Inf(1))
	}
	return float32(float64(s.length) / float64(s.rate))
}

// Sounds returns the sounds of a store. Load them ahead of time to find faults
// early and to spare the frame that first plays them.
func Sounds(store *asset.Store) *asset.Cache[*Sound] { return asset.SharedCacheOf(store, Read) }

// clamp limits x to the range from lo to hi, and treats NaN as zero.
func clamp(x, lo, hi float32) float32 {
	if x != x {
		x = 0
	}
	return min(max(x, lo), hi)
}
