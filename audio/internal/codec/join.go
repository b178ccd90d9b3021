package codec

import (
	"errors"
	"fmt"
	"io"
	"math"
)

// join makes f play recordings one after another, at the highest of their rates.
func (f *File) join(parts []*File) error {
	for _, part := range parts {
		if part.Rate < 1000 || part.Rate > 384_000 {
			return fmt.Errorf("has %d samples a second; it must have from 1000 to 384000", part.Rate)
		}
		f.Rate = max(f.Rate, part.Rate)
	}
	var frames int64
	for _, part := range parts {
		frames += part.framesAt(f.Rate)
	}
	if frames > math.MaxInt32 {
		return errors.New("is damaged: it claims to last for many hours")
	}
	f.Frames = int(frames)
	f.open = func() (decoder, error) { return chain(parts, f.Rate), nil }
	if len(parts) == 1 {
		f.open = parts[0].open
	}
	return nil
}

func (f *File) framesAt(rate int) int64 { return int64(f.Frames) * int64(rate) / int64(f.Rate) }

// chain returns a decoder that opens each part as the one before it ends.
func chain(parts []*File, rate int) decoder {
	var current *Stream
	return func(dst []Frame) (int, error) {
		if current == nil {
			if len(parts) == 0 {
				return 0, io.EOF
			}
			decode, err := parts[0].open()
			if err != nil {
				return 0, err
			}
			current = &Stream{file: parts[0], decode: decode, left: parts[0].Frames}
			if parts[0].Rate != rate {
				current = &Stream{file: parts[0], decode: upsample(current, rate), left: int(parts[0].framesAt(rate))}
			}
			parts = parts[1:]
		}
		n, err := current.fill(dst)
		if n < len(dst) {
			current = nil
		}
		return n, err
	}
}

// upsample returns a decoder of s at a higher rate, by linear interpolation. After the
// end of s it gives silence.
func upsample(s *Stream, rate int) decoder {
	var (
		buffer        = make([]Frame, 1024)
		ahead         []Frame
		before, after Frame
		phase         = 2 * rate // from before towards after, where rate is a whole frame
	)
	return func(dst []Frame) (int, error) {
		for i := range dst {
			for ; phase >= rate; phase -= rate {
				if len(ahead) == 0 {
					n, err := s.fill(buffer)
					if err != nil {
						return i, err
					}
					clear(buffer[n:])
					ahead = buffer
				}
				before = after
				after = ahead[0]
				ahead = ahead[1:]
			}
			share := float32(phase) / float32(rate)
			for side := range before {
				dst[i][side] = before[side] + float32((after[side]-before[side])*share)
			}
			phase += s.file.Rate
		}
		return len(dst), nil
	}
}
