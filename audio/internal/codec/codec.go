// Package codec decodes WAV, Ogg Vorbis, MP3 and FLAC files, a piece at a time.
package codec

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/shoal/shoal/internal/linked"
	"github.com/shoal/shoal/internal/sniff"
)

// Frame is one sample for the left ear and one for the right. Full scale is ±1.
type Frame [2]float32

// File is a sound file whose structure has been checked.
type File struct {
	Rate   int // frames a second
	Frames int
	kind   string
	open   func() (decoder, error)
}

// A decoder fills the start of dst, and returns how many frames it wrote.
type decoder func(dst []Frame) (int, error)

var errCutShort = errors.New("is cut short")

// Parse checks a file, told by its content, and keeps data to decode it from.
func Parse(data []byte) (f *File, err error) {
	f = &File{}
	defer f.explain(&err)
	body := skipID3(data) // taggers put one before a file of any kind
	var parts []*File
	switch {
	case isWAV(body):
		f.kind = "WAV"
		parts, err = parseWAV(body)
	case !linked.Sounds:
		return f, fmt.Errorf("is %s, and %w", sniff.Kind(body), linked.ErrLeftOut)
	case bytes.HasPrefix(body, []byte(oggCapture)) && sniff.Kind(body) == "an Ogg sound":
		f.kind = "Ogg"
		parts, err = parseOgg(body)
	case bytes.HasPrefix(body, []byte(flacMagic)):
		f.kind = "FLAC"
		parts, err = parseFLAC(body)
	case isMP3(body) || len(body) < len(data) && sniff.MediumOf(body) == sniff.Other && bytes.HasPrefix(data, []byte("ID3")):
		f.kind = "MP3"
		parts, err = parseMP3(body)
	case sniff.Kind(body) == "a WAV sound":
		return f, fmt.Errorf("is a WAV sound in the container %q, which is not supported: save it as a plain WAV", body[:4])
	default:
		return f, fmt.Errorf("is %s, not a WAV, Ogg Vorbis, MP3 or FLAC sound", sniff.Kind(body))
	}
	if err != nil {
		return f, err
	}
	return f, f.join(parts)
}

// explain is deferred. It puts the subject before an error such as errCutShort, and
// turns a panic into an error: the decoding libraries trust the indexes in a file.
func (f *File) explain(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("is damaged: %v", r)
	}
	if *err != nil && f.kind != "" {
		*err = fmt.Errorf("the %s sound %w", f.kind, *err)
	}
}

func damaged(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return fmt.Errorf("is damaged: %w", err)
}

func checkChannels(n int) error {
	if n != 1 && n != 2 {
		return fmt.Errorf("has %d channels; it must be mono or stereo", n)
	}
	return nil
}

// Stream reads a file from its start. Streams of one file are independent.
type Stream struct {
	file   *File
	decode decoder
	left   int // frames
}

// Open starts a stream.
func (f *File) Open() (s *Stream, err error) {
	defer f.explain(&err)
	decode, err := f.open()
	if err != nil {
		return nil, damaged(err)
	}
	return &Stream{file: f, decode: decode, left: f.Frames}, nil
}

// Read fills dst, and returns fewer frames only at the end or with an error.
func (s *Stream) Read(dst []Frame) (n int, err error) {
	defer s.file.explain(&err)
	n, err = s.fill(dst)
	if err != nil {
		return n, damaged(err)
	}
	return n, nil
}

// fill is Read with the decoder's own errors.
func (s *Stream) fill(dst []Frame) (n int, err error) {
	dst = dst[:min(len(dst), s.left)]
	for n < len(dst) {
		got, err := s.decode(dst[n:])
		n += got
		s.left -= got
		if errors.Is(err, io.EOF) {
			s.left = 0
			break
		} else if err != nil {
			return n, err
		}
	}
	return n, nil
}

// sanitize keeps a float from a file from bringing NaN or infinity into the mix.
func sanitize(x float32) float32 {
	if x != x {
		return 0
	}
	return min(max(x, -8), 8)
}
