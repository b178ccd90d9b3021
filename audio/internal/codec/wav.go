package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// The encodings that a WAV file's format chunk can name.
const (
	wavInteger    = 1
	wavFloat      = 3
	wavExtensible = 0xfffe // the encoding follows the basic fields
)

func (f *File) parseWAV(data []byte) error {
	format, samples, err := wavChunks(data[12:])
	if err != nil {
		return err
	}
	// The format chunk has the encoding at byte 0, the channels at 2, the rate at 4, and
	// the bits of a sample at 14.
	le := binary.LittleEndian
	encoding := le.Uint16(format)
	channels := int(le.Uint16(format[2:]))
	if encoding == wavExtensible && len(format) >= 26 {
		encoding = le.Uint16(format[24:])
	}
	if err := checkChannels(channels); err != nil {
		return err
	}
	bits := int(le.Uint16(format[14:]))
	size := (bits + 7) / 8
	sample := wavSampler(encoding, size)
	if sample == nil {
		return fmt.Errorf("has encoding %d at %d bits, which is not supported: save it as PCM", encoding, bits)
	}
	stride := size * channels
	f.Rate = int(le.Uint32(format[4:]))
	f.Frames = len(samples) / stride
	f.open = func() (decoder, error) {
		rest := samples
		return func(dst []Frame) (int, error) {
			for i := range dst {
				dst[i] = Frame{sample(rest), sample(rest[stride-size:])}
				rest = rest[stride:]
			}
			return len(dst), nil
		}, nil
	}
	return nil
}

// wavChunks finds the two chunks that matter among any others.
func wavChunks(rest []byte) (format, samples []byte, err error) {
	for format == nil || samples == nil {
		if len(rest) < 8 {
			return nil, nil, errCutShort
		}
		name := string(rest[:4])
		size := int64(binary.LittleEndian.Uint32(rest[4:]))
		rest = rest[8:]
		if name == "data" && size >= 0x7fff0000 { // written to a pipe, before the length was known
			size = int64(len(rest))
		}
		if size > int64(len(rest)) {
			return nil, nil, errCutShort
		}
		switch name {
		case "fmt ":
			format = rest[:size]
		case "data":
			samples = rest[:size]
		}
		rest = rest[size:]
		if size%2 == 1 && len(rest) > 0 && rest[0] == 0 { // some writers omit the padding
			rest = rest[1:]
		}
	}
	if len(format) < 16 {
		return nil, nil, errors.New("is damaged: its format chunk is too short")
	}
	return format, samples, nil
}

// wavSampler returns the reader of one sample of size bytes, or nil.
func wavSampler(encoding uint16, size int) func([]byte) float32 {
	le := binary.LittleEndian
	switch [2]int{int(encoding), size} {
	case [2]int{wavInteger, 1}:
		return func(b []byte) float32 { return (float32(b[0]) - 128) / 128 }
	case [2]int{wavInteger, 2}:
		return pcm16
	case [2]int{wavInteger, 3}:
		return func(b []byte) float32 { return float32(int32(int8(b[2]))<<16|int32(le.Uint16(b))) / (1 << 23) }
	case [2]int{wavInteger, 4}:
		return func(b []byte) float32 { return float32(int32(le.Uint32(b))) / (1 << 31) }
	case [2]int{wavFloat, 4}:
		return func(b []byte) float32 { return sanitize(math.Float32frombits(le.Uint32(b))) }
	case [2]int{wavFloat, 8}:
		return func(b []byte) float32 { return sanitize(float32(math.Float64frombits(le.Uint64(b)))) }
	}
	return nil
}

func pcm16(b []byte) float32 { return float32(int16(binary.LittleEndian.Uint16(b))) / (1 << 15) }
