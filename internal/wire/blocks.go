// Package wire has what the formats of saves and recordings share: a file of
// checksummed blocks, and the numbers and strings inside them. Both are specified
// in docs/saves.md.
package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/shoal/shoal/internal/sniff"
)

// Format is a kind of file.
type Format string

// The formats, by the eight bytes that their files begin with.
const (
	Save      Format = "\x89SHLS\r\n\x1a"
	Recording Format = "\x89SHLR\r\n\x1a"
)

// Version returns the version that is written. Every earlier one can be read.
func (f Format) Version() int {
	if f == Save {
		return 2
	}
	return 1
}

// ErrCut is the error for a file that ends too soon.
var ErrCut = errors.New("it is cut short")

func (f Format) noun() string {
	if f == Save {
		return "a Shoal save"
	}
	return "a Shoal recording"
}

// Begin returns the start of a file.
func (f Format) Begin() []byte {
	return binary.LittleEndian.AppendUint32([]byte(f), uint32(f.Version()))
}

// The bytes before a payload, and those of a checksum.
const head, sum = 9, 4

// AppendBlock appends a block, whose payload is less than 4 GiB.
func AppendBlock(dst []byte, kind byte, payload []byte) []byte {
	return AppendBlockOf(dst, kind, func(dst []byte) []byte { return append(dst, payload...) })
}

// AppendBlockOf is AppendBlock for a payload that is appended in place.
func AppendBlockOf(dst []byte, kind byte, appendPayload func([]byte) []byte) []byte {
	order, start := binary.LittleEndian, len(dst)
	dst = appendPayload(append(dst, make([]byte, head)...))
	block := dst[start:]
	block[0] = kind
	order.PutUint32(block[1:], uint32(len(block)-head))
	order.PutUint32(block[head-sum:], crc32.ChecksumIEEE(block[:head-sum]))
	return order.AppendUint32(dst, crc32.ChecksumIEEE(block[head:]))
}

// Blocks reads the blocks of a file in turn.
type Blocks struct {
	// Version is that of the file's format.
	Version int

	data []byte
	at   int
}

// Open checks the start of a file.
func (f Format) Open(data []byte) (*Blocks, error) {
	size := len(f.Begin())
	switch {
	case len(data) > 0 && len(data) < size && bytes.HasPrefix(f.Begin(), data):
		return nil, ErrCut
	case len(data) < size || string(data[:len(f)]) != string(f):
		return nil, f.mistaken(data)
	}
	v := binary.LittleEndian.Uint32(data[len(f):])
	switch {
	case v == 0:
		return nil, errors.New("it is damaged: its format is version 0")
	case v > uint32(f.Version()):
		return nil, fmt.Errorf("it has format version %d, and this program reads up to %d: open it with a newer release", v, f.Version())
	}
	return &Blocks{int(v), data, size}, nil
}

func (f Format) mistaken(data []byte) error {
	if bytes.Contains(data[:min(len(data), len(f))], []byte(f[1:5])) {
		return errors.New("it is damaged at its start, as by being copied as text: copy it again as binary")
	}
	kind := sniff.Kind(data)
	for _, other := range [...]Format{Save, Recording} {
		if bytes.HasPrefix(data, []byte(other)) {
			kind = other.noun()
		}
	}
	return fmt.Errorf("it is %s, not %s", kind, f.noun())
}

// Done reports whether the file has no more bytes.
func (b *Blocks) Done() bool { return b.at == len(b.data) }

// Next returns the next block whose kind is not a small letter: those are for
// later releases to add, and earlier ones to pass over. At the end it gives [ErrCut].
func (b *Blocks) Next() (kind byte, payload []byte, err error) {
	for {
		kind, payload, err = b.next()
		if err != nil || kind < 'a' || kind > 'z' {
			return kind, payload, err
		}
	}
}

func (b *Blocks) next() (kind byte, payload []byte, err error) {
	order, rest := binary.LittleEndian, b.data[b.at:]
	if len(rest) < head {
		return 0, nil, ErrCut
	}
	if crc32.ChecksumIEEE(rest[:head-sum]) != order.Uint32(rest[head-sum:]) {
		return 0, nil, b.damaged(rest[head-1:])
	}
	end := head + int64(order.Uint32(rest[1:]))
	if end+sum > int64(len(rest)) {
		return 0, nil, ErrCut
	}
	if crc32.ChecksumIEEE(rest[head:end]) != order.Uint32(rest[end:]) {
		return 0, nil, b.damaged(rest[end:])
	}
	b.at += int(end + sum)
	return rest[0], rest[head:end:end], nil
}

// damaged reports a wrong checksum, unless all from there on is zeros, which is
// what a power cut leaves of data that had not reached the disk.
func (b *Blocks) damaged(tail []byte) error {
	if len(tail) >= 4 && !slices.ContainsFunc(tail, func(c byte) bool { return c != 0 }) {
		return ErrCut
	}
	return fmt.Errorf("it is damaged: the checksum of the block at byte %d is wrong", b.at)
}
