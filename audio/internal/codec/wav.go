package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/shoal/shoal/internal/linked"
)

// The encodings that a WAV file's format chunk can name.
const (
	wavInteger    = 1
	wavFloat      = 3
	wavMP3        = 0x55
	wavExtensible = 0xfffe // the encoding follows the basic fields
)

// isWAV reports whether data begins as a WAV file does. RIFX is the big-endian form, and
// RF64 and BW64 keep their sizes in a chunk of their own.
func isWAV(data []byte) bool {
	return len(data) >= 12 && string(data[8:12]) == "WAVE" && slices.Contains([]string{"RIFF", "RIFX", "RF64", "BW64"}, string(data[:4]))
}

// parseWAV returns the recordings of a file: several, if files were joined.
func parseWAV(data []byte) (parts []*File, err error) {
	for isWAV(data) {
		w := wav{order: binary.LittleEndian}
		if string(data[:4]) == "RIFX" {
			w.order = binary.BigEndian
		}
		if err := w.findChunks(data[12:]); err != nil {
			return nil, err
		}
		more, err := w.recordings()
		if err != nil {
			return nil, err
		}
		parts = append(parts, more...)
		end := 8 + int64(w.order.Uint32(data[4:]))
		data = data[min(max(end, int64(len(data)-w.after)), int64(len(data))):]
	}
	return parts, nil
}

// wav is the two chunks of a file that matter.
type wav struct {
	order           binary.ByteOrder
	format, samples []byte
	after           int // the bytes that follow both
}

func (w *wav) findChunks(rest []byte) error {
	longSize := int64(math.MaxUint32) // of the samples, from RF64's chunk
	for w.format == nil || w.samples == nil {
		if len(rest) < 8 {
			return errCutShort
		}
		name := string(rest[:4])
		size := int64(w.order.Uint32(rest[4:]))
		rest = rest[8:]
		if name == "data" {
			if size == math.MaxUint32 {
				size = longSize
			}
			// A program that writes to a pipe, or is stopped, leaves a huge size or none.
			if size >= 0x7fff0000 || size == 0 && !w.beginsWithChunk(rest) {
				size = int64(len(rest))
			}
		}
		if size > int64(len(rest)) {
			return errCutShort
		}
		switch {
		case name == "fmt ":
			w.format = rest[:size]
		case name == "data":
			w.samples = rest[:size]
		case name == "ds64" && size >= 16:
			longSize = int64(min(w.order.Uint64(rest[8:]), math.MaxUint32))
		}
		rest = rest[size:]
		if size%2 == 1 && len(rest) > 0 && rest[0] == 0 { // some writers omit the padding
			rest = rest[1:]
		}
	}
	w.after = len(rest)
	if len(w.format) < 16 {
		return errors.New("is damaged: its format chunk is too short")
	}
	return nil
}

// beginsWithChunk tells a chunk from samples, by a name in ASCII and a size that fits.
func (w *wav) beginsWithChunk(data []byte) bool {
	if len(data) < 8 || slices.ContainsFunc(data[:4], func(b byte) bool { return b < ' ' || b > 'z' }) {
		return false
	}
	return int64(w.order.Uint32(data[4:])) <= int64(len(data)-8)
}

func (w *wav) recordings() ([]*File, error) {
	// The format chunk has the encoding at byte 0, the channels at 2, the rate at 4, and
	// the bits of a sample at 14.
	encoding := w.order.Uint16(w.format)
	channels := int(w.order.Uint16(w.format[2:]))
	if encoding == wavExtensible && len(w.format) >= 26 {
		encoding = w.order.Uint16(w.format[24:])
	}
	if linked.Sounds && encoding == wavMP3 {
		return parseMP3(w.samples)
	}
	if err := checkChannels(channels); err != nil {
		return nil, err
	}
	bits := int(w.order.Uint16(w.format[14:]))
	size := (bits + 7) / 8
	sample := wavSampler(encoding, size)
	if sample == nil {
		return nil, fmt.Errorf("has encoding %d at %d bits, which is not supported: save it as PCM", encoding, bits)
	}
	samples := w.samples
	if w.order == binary.BigEndian {
		samples = slices.Clone(samples)
		for one := range slices.Chunk(samples, size) {
			slices.Reverse(one)
		}
	}
	stride := size * channels
	open := func() (decoder, error) {
		rest := samples
		return func(dst []Frame) (int, error) {
			for i := range dst {
				dst[i] = Frame{sample(rest), sample(rest[stride-size:])}
				rest = rest[stride:]
			}
			return len(dst), nil
		}, nil
	}
	return []*File{{Rate: int(w.order.Uint32(w.format[4:])), Frames: len(samples) / stride, open: open}}, nil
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
