package codec

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	mathbits "math/bits"
	"slices"

	"github.com/mewkiz/flac/frame"
	"github.com/mewkiz/flac/meta"
)

const flacMagic = "fLaC"

// parseFLAC returns the one recording of a file. It decodes the end now, so that long music
// that is cut short fails when it is loaded.
func parseFLAC(data []byte) ([]*File, error) {
	info, blocks, err := flacInfo(data)
	if err != nil {
		return nil, err
	}
	if info.BitsPerSample > 24 {
		return nil, fmt.Errorf("has %d bits in a sample, which is not supported: save it with 24", info.BitsPerSample)
	}
	if err := checkChannels(int(info.NChannels)); err != nil {
		return nil, err
	}
	frames, found := flacEnd(blocks, info)
	switch {
	case !found || frames < info.NSamples:
		return nil, errCutShort
	case frames > math.MaxInt32:
		return nil, errors.New("is damaged: it claims to last for many hours")
	case info.NSamples > 0: // an encoder that writes to a pipe leaves it zero
		frames = info.NSamples
	}
	open := func() (decoder, error) { return flacDecoder(blocks, info), nil }
	return []*File{{Rate: int(info.SampleRate), Frames: int(frames), open: open}}, nil
}

// flacInfo returns the first record of a file's metadata, and what follows the last.
func flacInfo(data []byte) (*meta.StreamInfo, []byte, error) {
	const isLast = 0x80
	rest := data[len(flacMagic):]
	if len(rest) > 0 && meta.Type(rest[0]&^isLast) != meta.TypeStreamInfo {
		return nil, nil, errors.New("is damaged: it does not begin with its format")
	}
	first, err := meta.Parse(bytes.NewReader(rest))
	if err != nil {
		return nil, nil, damaged(err)
	}
	// Each record begins with a byte of type, and three of length.
	for more := true; more; {
		if len(rest) < 4 {
			return nil, nil, errCutShort
		}
		more = rest[0]&isLast == 0
		size := 4 + int(binary.BigEndian.Uint32(rest)&0xffffff)
		rest = rest[min(size, len(rest)):]
	}
	return first.Body.(*meta.StreamInfo), rest, nil
}

// flacEnd returns where in the sound the last whole block of a file ends.
func flacEnd(data []byte, info *meta.StreamInfo) (frames uint64, found bool) {
	// Tags and their pictures may follow the last block, but hardly ever look like one.
	tries := 32
	for at := len(data) - 1; at >= 0 && tries > 0; at-- {
		if flacHeader(data[at:]) == nil {
			continue
		}
		tries--
		block, _, err := flacBlock(data[at:], info)
		if err != nil {
			continue
		}
		if block.HasFixedBlockSize {
			return block.Num*uint64(info.BlockSizeMax) + uint64(block.BlockSize), true
		}
		return block.Num + uint64(block.BlockSize), true
	}
	return 0, false
}

// flacHeader returns the header of the block that data begins with, or nil. It is 15 fixed
// bits, a flag, codes for the size and the rate, a byte, a number coded as in UTF-8, what
// the codes could not hold, and a checksum.
func flacHeader(data []byte) []byte {
	if len(data) < 6 || data[0] != 0xff || data[1]&^1 != 0xf8 {
		return nil
	}
	size := 5 + max(mathbits.LeadingZeros8(^data[4]), 1)
	size += [16]int{6: 1, 7: 2}[data[2]>>4]
	size += [16]int{12: 1, 13: 2, 14: 2}[data[2]&15]
	if len(data) < size || flacCRC(data[:size], 8, 0x07) != 0 {
		return nil
	}
	return data[:size]
}

// flacCRC returns a checksum of some bits. It is 0 for data that ends with its own.
func flacCRC(data []byte, width int, polynomial uint16) uint16 {
	var sum uint16
	polynomial <<= 16 - width
	for _, b := range data {
		sum ^= uint16(b) << 8
		for range 8 {
			sum = sum<<1 ^ sum>>15*polynomial
		}
	}
	return sum >> (16 - width)
}

// flacBlock decodes the block that data begins with, and returns what follows it.
func flacBlock(data []byte, info *meta.StreamInfo) (block *frame.Frame, rest []byte, err error) {
	defer func() {
		if r := recover(); r != nil { // the library trusts the counts in a block
			err = fmt.Errorf("%v", r)
		}
	}()
	header := slices.Clone(flacHeader(data))
	if header == nil {
		return nil, nil, errors.New("a block has no header")
	}
	// The library logs a line for each block at 24 or 176.4 kHz. So it is shown a header that
	// names no rate, and the block's checksum, which that spoils, is verified here.
	code := header[2] & 15
	disguised := code == 2 || code == 7
	if disguised {
		last := len(header) - 1
		header[2] &^= 15
		header[last] = byte(flacCRC(header[:last], 8, 0x07))
	}
	body := &blockReader{header, data[len(header):]}
	block, err = frame.New(body)
	if err != nil {
		return nil, nil, err
	}
	block.BitsPerSample = cmp.Or(block.BitsPerSample, info.BitsPerSample)
	err = block.Parse()
	if disguised && flacCRC(data[:len(data)-len(body.rest)], 16, 0x8005) == 0 {
		err = nil
	}
	return block, body.rest, err
}

// blockReader reads a header, and then the rest of a file.
type blockReader struct{ header, rest []byte }

func (r *blockReader) Read(p []byte) (int, error) {
	from := &r.rest
	if len(r.header) > 0 {
		from = &r.header
	}
	if len(*from) == 0 {
		return 0, io.ErrUnexpectedEOF
	}
	n := copy(p, *from)
	*from = (*from)[n:]
	return n, nil
}

func flacDecoder(blocks []byte, info *meta.StreamInfo) decoder {
	scale := float32(math.Ldexp(1, 1-int(info.BitsPerSample)))
	var left, right []int32
	return func(dst []Frame) (int, error) {
		if len(left) == 0 {
			block, rest, err := flacBlock(blocks, info)
			if err != nil {
				return 0, err
			}
			blocks = rest
			left = block.Subframes[0].Samples
			right = block.Subframes[len(block.Subframes)-1].Samples
		}
		n := min(len(dst), len(left))
		for i := range n {
			dst[i] = Frame{sanitize(float32(left[i]) * scale), sanitize(float32(right[i]) * scale)}
		}
		left = left[n:]
		right = right[n:]
		return n, nil
	}
}
