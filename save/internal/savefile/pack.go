package savefile

import (
	"bytes"
	"io"
	"runtime"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/shoal/shoal/internal/wire"
)

const (
	maxWindow = 8 << 20
	// frameBytes is how much of a body goes in one Zstandard frame. It is the most that one
	// block can hold.
	frameBytes = 128 << 10
	// A trial compresses sampleBytes out of every sampleStride of a frame, to meet most columns.
	sampleBytes, sampleStride = 128, 7 << 10
	// smallBody is the size up to which compressing takes too little time to be worth a trial.
	smallBody = 1 << 20
)

func newPacker() (*zstd.Encoder, error) {
	return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(frameBytes), zstd.WithEncoderCRC(false), zstd.WithLowerEncoderMem(true))
}

// appendPacked compresses a piece of a body. Compressing noise, such as a column of positions, takes most
// of the time of a save and gains little. So in a large body, what does not shrink to a
// quarter is stored as it is, except in a browser, where room is scarcer than time.
func appendPacked(dst, piece []byte, z *zstd.Encoder, large bool) []byte {
	always := !large || runtime.GOOS == "js"
	var sample []byte
	for part := range slices.Chunk(piece, frameBytes) {
		sample = sample[:0]
		for stretch := range slices.Chunk(part, sampleStride) {
			sample = append(sample, stretch[:min(len(stretch), sampleBytes)]...)
		}
		if always || len(z.EncodeAll(sample, dst[len(dst):])) <= len(sample)/4 {
			dst = z.EncodeAll(part, dst)
		} else {
			dst = appendRawFrame(dst, part)
		}
	}
	return dst
}

// appendRawFrame appends a frame of one block that is not compressed (RFC 8878, 3.1.1).
func appendRawFrame(dst, data []byte) []byte {
	const start = "\x28\xb5\x2f\xfd\x00\x38" // the magic number, no options, and a window of 128 KiB
	const lastRawBlock = 1
	header := len(data)<<3 | lastRawBlock
	dst = append(append(dst, start...), byte(header), byte(header>>8), byte(header>>16))
	return append(dst, data...)
}

// Unpack returns the bytes of a body. Beyond a few times the size of the file, it takes
// memory only as they turn up.
func (c Codec) Unpack(h Header, packed []byte) ([]byte, error) {
	if h.Size > c.Limit {
		return nil, ErrTooLarge
	}
	z, err := zstd.NewReader(bytes.NewReader(packed), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderLowmem(true))
	if err != nil {
		return nil, err
	}
	defer z.Close()
	body := bytes.NewBuffer(make([]byte, 0, min(h.Size, 4*int64(len(packed)))+bytes.MinRead))
	n, err := body.ReadFrom(io.LimitReader(z, h.Size+1))
	if err != nil || n != h.Size {
		return nil, wire.ErrMalformed
	}
	return body.Bytes(), nil
}
