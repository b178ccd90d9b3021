package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/hajimehoshi/go-mp3"
)

// The decoder always gives 16-bit stereo.
const mp3FrameBytes = 4

// mp3Delay is how many frames late every MP3 decoder's output comes.
const mp3Delay = 529

func isMP3(data []byte) bool { return len(data) >= 2 && data[0] == 0xff && data[1]&0xe6 == 0xe2 }

// parseMP3 returns the recordings of a file: several, if files were joined.
func parseMP3(data []byte) (parts []*File, err error) {
	packets := scanPackets(data)
	if len(packets) == 0 {
		return nil, errors.New("is cut short, or has no audio of layer III")
	}
	for len(packets) > 0 {
		tag := readEncoderTag(packets[0])
		n := recordingLength(packets, tag)
		if n < tag.packets && n == len(packets) {
			return nil, errCutShort
		}
		if tag.packets > 0 && (n < tag.packets || n > tag.packets+1) {
			tag.trail = 0 // the end is not the one that the tag describes
		}
		part, err := mp3Recording(packets[:n], tag)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
		packets = packets[n:]
	}
	return parts, nil
}

// recordingLength returns how many packets come before the next recording.
func recordingLength(packets []rawPacket, tag encoderTag) int {
	rate := packets[0].header().rate()
	for i := 1; i < len(packets); i++ {
		p := packets[i]
		// A recording with no tag of its own starts with an empty bit reservoir.
		afterLast := tag.packets > 0 && i == tag.packets+1 && p.side().get(0, p.header().backBits()) == 0
		if afterLast || p.header().rate() != rate || readEncoderTag(p).lead > 0 {
			return i
		}
	}
	return len(packets)
}

func mp3Recording(packets []rawPacket, tag encoderTag) (*File, error) {
	h := packets[0].header()
	if h.rate() == 8000 {
		return nil, errors.New("is at 8 kHz, which is not supported: save it at 11.025 kHz or more")
	}
	data := repack(unpack(packets))
	return &File{
		Rate:   h.rate(),
		Frames: max(0, len(packets)*h.frames()-tag.lead-tag.trail),
		open:   func() (decoder, error) { return openMP3(data, tag.lead) },
	}, nil
}

// encoderTag is what LAME and FFmpeg write in place of the first packet. With it
// the silence that encoding adds can be cut, and a loop has no gap. Its count of bytes
// is not used, since programs that edit a file's other tags leave that wrong.
type encoderTag struct {
	packets     int // after its own, or 0
	lead, trail int // frames to drop
}

// readEncoderTag returns the zero tag for a packet of sound.
func readEncoderTag(p rawPacket) (tag encoderTag) {
	h := p.header()
	at := 4 + h.sideSize() // the tag follows the header and the side information
	if len(p) < at+12 || string(p[at:at+4]) != "Xing" && string(p[at:at+4]) != "Info" {
		return tag
	}
	// A flag for each of Xing's four fields says whether it is present.
	present := p[at+7]
	at += 8
	if present&1 != 0 {
		tag.packets = int(binary.BigEndian.Uint32(p[at:]) & (1<<30 - 1))
	}
	for field, size := range []int{4, 4, 100, 4} { // packets, bytes, seek table, quality
		if present&(1<<field) != 0 {
			at += size
		}
	}
	// LAME's extension follows. It has the encoder's delay and padding, in 12 bits each.
	gaps := 0
	if len(p) >= at+24 {
		gaps = int(binary.BigEndian.Uint32(p[at+20:]) & (1<<24 - 1))
	}
	tag.lead = h.frames() + gaps>>12 + mp3Delay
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
