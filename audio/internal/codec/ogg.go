package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/jfreymuth/oggvorbis"
)

// An Ogg file is pages. Each is a header, whose last byte counts the segments, then a
// length for each segment, then the segments. The header has flags at byte 5, the granule
// position at 6, the serial number of its stream at 14, and a checksum at 22.
const (
	oggCapture = "OggS"
	oggHeader  = 27
	firstPage  = 2
	lastPage   = 4
)

// parseOgg returns the Vorbis streams that are chained in a file, and skips any that run
// beside them. It finds damage anywhere without decoding, so that long music fails when it
// is loaded and not minutes into play.
func parseOgg(data []byte) (parts []*File, err error) {
	var (
		crc    = newOggCRC()
		stream []byte // the pages so far of the Vorbis stream that is open
	)
	for at := 0; ; {
		if stream == nil { // joined files may have tags between them
			skipped := bytes.Index(data[at:], []byte(oggCapture+"\x00"))
			if skipped < 0 {
				break
			}
			at += skipped
		}
		page, body := oggPage(data[at:])
		if page == nil {
			return nil, errCutShort
		}
		if crc.checksum(page) != binary.LittleEndian.Uint32(page[22:]) {
			return nil, fmt.Errorf("is damaged: the page at byte %d fails its checksum", at)
		}
		at += len(page)
		switch opens := page[5]&firstPage != 0; {
		case opens && bytes.HasPrefix(body, []byte("OpusHead")):
			return nil, errors.New("has a part in Opus, which is not supported: save it as Vorbis")
		case stream == nil && (!opens || !bytes.HasPrefix(body, []byte("\x01vorbis"))):
			continue
		case stream != nil && !bytes.Equal(page[14:18], stream[14:18]):
			continue
		}
		stream = append(stream, page...)
		if page[5]&lastPage != 0 {
			part, err := vorbisStream(stream, binary.LittleEndian.Uint64(page[6:]))
			if err != nil {
				return nil, err
			}
			parts = append(parts, part)
			stream = nil
		}
	}
	if len(parts) == 0 {
		return nil, errors.New("is not Vorbis, or is cut short")
	}
	return parts, nil
}

// oggPage returns the page that data begins with and its segments, or nil if it is cut short.
func oggPage(data []byte) (page, body []byte) {
	if len(data) < oggHeader || len(data) < oggHeader+int(data[oggHeader-1]) {
		return nil, nil
	}
	start := oggHeader + int(data[oggHeader-1])
	end := start
	for _, segment := range data[oggHeader:start] {
		end += int(segment)
	}
	if len(data) < end {
		return nil, nil
	}
	return data[:end], data[start:end]
}

func vorbisStream(pages []byte, frames uint64) (*File, error) {
	if frames > math.MaxInt32 {
		return nil, errors.New("is damaged: it claims to last for many hours")
	}
	format, err := oggvorbis.GetFormat(bytes.NewReader(pages))
	if err != nil {
		return nil, damaged(err)
	}
	open := func() (decoder, error) { return openOgg(pages) }
	return &File{Rate: format.SampleRate, Frames: int(frames), open: open}, checkChannels(format.Channels)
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
