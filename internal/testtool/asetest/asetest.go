// Package asetest writes Aseprite documents for tests, a chunk at a time.
package asetest

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"slices"
)

// Header is what a document says of itself. Zero Bits means 32.
type Header struct {
	Width, Height, Bits int
	ComposeGroups       bool
	Transparent         byte
}

func words(values ...int) (data []byte) {
	for _, v := range values {
		data = binary.LittleEndian.AppendUint16(data, uint16(v))
	}
	return data
}

func longs(values ...int) (data []byte) {
	for _, v := range values {
		data = binary.LittleEndian.AppendUint32(data, uint32(v))
	}
	return data
}

func zeros(n int) []byte   { return make([]byte, n) }
func text(s string) []byte { return append(words(len(s)), s...) }

func sized(kind int, fields ...[]byte) []byte {
	body := slices.Concat(fields...)
	return slices.Concat(longs(6+len(body)), words(kind), body)
}

func deflate(data []byte) []byte {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	_, _ = w.Write(data) // a buffer cannot fail
	_ = w.Close()
	return out.Bytes()
}

// File returns a document.
func File(h Header, frames ...[]byte) []byte {
	flags := 1
	if h.ComposeGroups {
		flags = 3
	}
	if h.Bits == 0 {
		h.Bits = 32
	}
	return sized(0xa5e0, words(len(frames), h.Width, h.Height, h.Bits), longs(flags), zeros(10), []byte{h.Transparent}, zeros(99), slices.Concat(frames...))
}

// Frame returns a frame of some chunks.
func Frame(milliseconds int, chunks ...[]byte) []byte {
	return sized(0xf1fa, words(len(chunks), milliseconds, 0), longs(0), slices.Concat(chunks...))
}

// Layer is a layer's chunk. Its zero value is plain, visible and opaque.
type Layer struct {
	Hidden, Background, Reference, Group, Tiles bool
	Level, Mode                                 int
	Fade                                        byte // 255 less its opacity
}

// Chunk returns the layer's bytes.
func (l Layer) Chunk() []byte {
	bit := func(on bool, value int) int {
		if on {
			return value
		}
		return 0
	}
	flags := bit(!l.Hidden, 1) | bit(l.Background, 8) | bit(l.Reference, 64)
	kind := bit(l.Group, 1) | bit(l.Tiles, 2)
	return sized(0x2004, words(flags, kind, l.Level, 0, 0, l.Mode), []byte{255 - l.Fade}, zeros(3), text("paint"), longs(0))
}

// Cel is where a cel lies.
type Cel struct{ Layer, X, Y, Z int }

func (c Cel) chunk(kind int, rest ...[]byte) []byte {
	return sized(0x2005, words(c.Layer, c.X, c.Y), []byte{255}, words(kind, c.Z), zeros(5), slices.Concat(rest...))
}

// Pixels returns a compressed cel.
func (c Cel) Pixels(width, height int, pixels string) []byte {
	return c.chunk(2, words(width, height), deflate([]byte(pixels)))
}

// Link returns a cel that is linked to that of a frame.
func (c Cel) Link(frame int) []byte { return c.chunk(1, words(frame)) }

// The flags of a tile's number.
const (
	FlipX        = 1 << 8
	FlipY        = 1 << 9
	FlipDiagonal = 1 << 10
)

// Tiles returns a tile map of one row.
func (c Cel) Tiles(numbers ...int) []byte {
	return c.chunk(3, words(len(numbers), 1, 32), longs(0xff, FlipX, FlipY, FlipDiagonal), zeros(10), deflate(longs(numbers...)))
}

// Tileset returns the tileset that tile maps use.
func Tileset(count, side int, pixels string) []byte {
	packed := deflate([]byte(pixels))
	return sized(0x2023, longs(0, 6, count), words(side, side), zeros(16), text("tiles"), longs(len(packed)), packed)
}

// OldPalette returns a palette chunk of type 0x0004 or 0x0011.
func OldPalette(kind int, rgb string) []byte {
	return sized(kind, words(1), []byte{0, byte(len(rgb) / 3)}, []byte(rgb))
}

// Tag returns a chunk of one tag.
func Tag(name string, from, to int, direction byte, repeat int) []byte {
	return sized(0x2018, words(1), zeros(8), words(from, to), []byte{direction}, words(repeat), zeros(10), text(name))
}

// Slice returns a nine-slice with a pivot, from a frame on.
func Slice(name string, frame int, bounds, center [4]int, pivot [2]int) []byte {
	return sized(0x2022, longs(1, 3, 0), text(name), longs(frame), longs(bounds[:]...), longs(center[:]...), longs(pivot[:]...))
}

// UserData returns the text of the chunk before it.
func UserData(s string) []byte { return sized(0x2020, longs(1), text(s)) }
