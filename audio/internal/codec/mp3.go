package codec

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"

	"github.com/hajimehoshi/go-mp3"
)

// The decoder always gives 16-bit stereo.
const mp3FrameBytes = 4

// mp3Delay is how many frames late every MP3 decoder's output comes.
const mp3Delay = 529

func (f *File) parseMP3(data []byte) error {
	data, err := stripID3(data)
	if err != nil {
		return err
	}
	tag := readEncoderTag(data)
	if tag.bytes > len(data) {
		return errCutShort
	}
	if tag.bytes >= 4 {
		data = data[:tag.bytes] // what follows is tags of other kinds
	}
	// A file that begins with a valid header is rewritten: see repack.go.
	if h := header(binary.BigEndian.Uint32(data)); h.valid() {
		f.Rate = h.rate()
		if f.Rate == 8000 {
			return errors.New("is at 8 kHz, which is not supported: save it at 11.025 kHz or more")
		}
		data = repack(splitPackets(data, f.Rate))
	}
	whole, err := mp3.NewDecoder(bytes.NewReader(data))
	if err != nil {
		return damaged(err)
	}
	f.Rate = cmp.Or(f.Rate, whole.SampleRate())
	f.Frames = max(0, int(whole.Length()/mp3FrameBytes)-tag.lead-tag.trail)
	f.open = func() (decoder, error) { return openMP3(data, tag.lead) }
	return nil
}

// stripID3 returns a file without the ID3v2 tags before its packets and the ID3v1 tag after them.
func stripID3(data []byte) ([]byte, error) {
	for len(data) >= 10 && string(data[:3]) == "ID3" {
		size := 0
		for _, b := range data[6:10] {
			size = size<<7 | int(b&0x7f) // seven bits a byte
		}
		data = bytes.TrimLeft(data[min(10+size, len(data)):], "\x00")
	}
	if n := len(data) - 128; n >= 0 && string(data[n:n+3]) == "TAG" {
		data = data[:n]
	}
	if len(data) < 4 {
		return nil, errCutShort
	}
	return data, nil
}

// encoderTag is what LAME and FFmpeg write in place of the first packet. With it
// the silence that encoding adds can be cut, and a loop has no gap.
type encoderTag struct {
	bytes       int // of all packets, or 0
	lead, trail int // frames to drop
}

func readEncoderTag(data []byte) (tag encoderTag) {
	mpeg1 := data[1]&0x08 != 0
	mono := data[3]>>6 == 3
	packetFrames := 576
	if mpeg1 {
		packetFrames = 1152
	}
	// The tag follows the 4-byte header and the side information.
	at := 4 + 17
	switch {
	case mpeg1 && !mono:
		at = 4 + 32
	case !mpeg1 && mono:
		at = 4 + 9
	}
	if len(data) < at+144 || string(data[at:at+4]) != "Xing" && string(data[at:at+4]) != "Info" {
		return tag
	}
	// A flag for each of Xing's four fields says whether it is present.
	present := data[at+7]
	at += 8
	for field, size := range []int{4, 4, 100, 4} { // packets, bytes, seek table, quality
		if present&(1<<field) != 0 {
			if field == 1 {
				tag.bytes = int(binary.BigEndian.Uint32(data[at:]) & (1<<31 - 1))
			}
			at += size
		}
	}
	// LAME's extension follows. It has the encoder's delay and padding, in 12 bits each.
	gaps := int(binary.BigEndian.Uint32(data[at+20:]) & (1<<24 - 1))
	tag.lead = packetFrames + gaps>>12 + mp3Delay
	tag.trail = max(0, gaps&0xfff-mp3Delay)
	return tag
}

func openMP3(data []byte, lead int) (decoder, error) {
	d, err := mp3.NewDecoder(bytes.NewBuffer(data)) // given a seeker it would scan the whole file
	if err != nil {
		return nil, err
	}
	if _, err := io.CopyN(io.Discard, d, int64(lead)*mp3FrameBytes); err != nil {
		return nil, err
	}
	pcm := make([]byte, 1024*mp3FrameBytes)
	return func(dst []Frame) (int, error) {
		n, err := d.Read(pcm[:min(len(pcm), len(dst)*mp3FrameBytes)])
		for i := range n / mp3FrameBytes {
			dst[i] = Frame{pcm16(pcm[i*mp3FrameBytes:]), pcm16(pcm[i*mp3FrameBytes+2:])}
		}
		return n / mp3FrameBytes, err
	}, nil
}
