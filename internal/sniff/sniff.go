// Package sniff says what a file of the wrong kind is, for error messages.
package sniff

import (
	"bytes"
	"unicode/utf8"
)

// Kind describes a file by its first bytes, as in "a PNG image".
func Kind(data []byte) string {
	if len(data) == 0 {
		return "an empty file"
	}
	for _, k := range []struct {
		at          int
		magic, kind string
	}{
		{0, "\x89PNG", "a PNG image"},
		{0, "\xff\xd8\xff", "a JPEG image"},
		{0, "GIF8", "a GIF image"},
		{8, "WEBP", "a WebP image"},
		{0, "8BPS", "a Photoshop document"},
		{4, "\xe0\xa5", "an Aseprite document"},
		{8, "WAVE", "a WAV sound"},
		{8, "AIFF", "an AIFF sound"},
		{28, "OpusHead", "an Ogg Opus sound"},
		{0, "OggS", "an Ogg sound"},
		{0, "fLaC", "a FLAC sound"},
		{0, "ID3", "an MP3 sound"},
		{0, "MThd", "a MIDI file"},
		{4, "ftyp", "an MP4 file"},
		{0, "\x00\x01\x00\x00", "a TrueType font"},
		{0, "OTTO", "an OpenType font"},
		{0, "wOF", "a WOFF font"},
		{0, "PK\x03\x04", "a zip archive"},
		{0, "\x1f\x8b", "a gzip archive"},
		{0, "version https://git-lfs", "a Git LFS pointer (run git lfs pull)"},
		{0, "<?xml", "an XML file"},
		{0, "BM", "a BMP image"},
	} {
		if len(data) > k.at && bytes.HasPrefix(data[k.at:], []byte(k.magic)) {
			return k.kind
		}
	}
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		return "a text file"
	}
	return "a file of an unknown kind"
}
