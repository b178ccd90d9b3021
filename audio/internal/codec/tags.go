package codec

import (
	"bytes"
	"encoding/binary"
)

// tagSize returns the length of the ID3 or APE tag that data begins with, or 0. A tag may
// hold a picture, whose bytes must not be taken for sound.
func tagSize(data []byte) int {
	var size int64
	switch {
	case len(data) >= 10 && string(data[:3]) == "ID3" && data[3] < 16:
		for _, b := range data[6:10] {
			size = size<<7 | int64(b&0x7f) // seven bits a byte
		}
		size += 10
		if data[5]&0x10 != 0 { // it has a footer
			size += 10
		}
	case len(data) >= 128 && string(data[:3]) == "TAG":
		size = 128
	case len(data) >= 32 && string(data[:8]) == "APETAGEX":
		size = 32
		if data[23]&0x20 != 0 { // this is its header, and not its footer
			size += int64(binary.LittleEndian.Uint32(data[12:]))
		}
	}
	return int(min(size, int64(len(data))))
}

// skipID3 returns a file without the ID3v2 tags at its start, and their padding.
func skipID3(data []byte) []byte {
	for bytes.HasPrefix(data, []byte("ID3")) && tagSize(data) > 0 {
		data = bytes.TrimLeft(data[tagSize(data):], "\x00")
	}
	return data
}
