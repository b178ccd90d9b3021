package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/jfreymuth/oggvorbis"
)

func (f *File) parseOgg(data []byte) error {
	frames, err := checkOggPages(data)
	if err != nil {
		return err
	}
	format, err := oggvorbis.GetFormat(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("is not Vorbis, or is damaged: %w", err)
	}
	f.Rate = format.SampleRate
	f.Frames = frames
	f.open = func() (decoder, error) { return openOgg(data) }
	return checkChannels(format.Channels)
}

func openOgg(data []byte) (decoder, error) {
	r, err := oggvorbis.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	samples := make([]float32, 2048)
	channels := r.Channels()
	return func(dst []Frame) (int, error) {
		n, err := r.Read(samples[:min(len(samples), len(dst)*channels)])
		for i := range n / channels {
			dst[i] = Frame{sanitize(samples[i*channels]), sanitize(samples[(i+1)*channels-1])}
		}
		return n / channels, err
	}, nil
}

// checkOggPages finds damage anywhere in a file without decoding it, so that long
// music fails when it is loaded and not minutes into play. It returns the frames.
func checkOggPages(data []byte) (int, error) {
	const (
		header   = 27
		lastPage = 4
	)
	crc := newOggCRC()
	// A page is a header, whose last byte counts the segments, then a length for each
	// segment, then the segments.
	for rest := data; ; {
		if len(rest) < header || len(rest) < header+int(rest[header-1]) {
			return 0, errCutShort
		}
		size := header + int(rest[header-1])
		for _, segment := range rest[header:size] {
			size += int(segment)
		}
		if len(rest) < size {
			return 0, errCutShort
		}
		if crc.checksum(rest[:size]) != binary.LittleEndian.Uint32(rest[22:]) {
			return 0, fmt.Errorf("is damaged: the page at byte %d fails its checksum", len(data)-len(rest))
		}
		if rest[5]&lastPage != 0 {
			frames := binary.LittleEndian.Uint64(rest[6:]) // the granule position
			if frames > math.MaxInt32 {
				return 0, errors.New("is damaged: it claims to last for many hours")
			}
			return int(frames), nil
		}
		rest = rest[size:]
	}
}

// oggCRC is the lookup table of Ogg's CRC-32. Package crc32 takes bits in the other order.
type oggCRC [256]uint32

func newOggCRC() *oggCRC {
	var table oggCRC
	for i := range table {
		sum := uint32(i) << 24
		for range 8 {
			sum = sum<<1 ^ sum>>31*0x04c11db7
		}
		table[i] = sum
	}
	return &table
}

func (t *oggCRC) checksum(page []byte) (sum uint32) {
	for i, b := range page {
		if i >= 22 && i < 26 { // where the checksum itself is kept
			b = 0
		}
		sum = sum<<8 ^ t[byte(sum>>24)^b]
	}
	return sum
}
