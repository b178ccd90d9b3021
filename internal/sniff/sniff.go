// Package sniff tells what a file is by its first bytes.
package sniff

import (
	"bytes"
	"unicode/utf8"
)

// Medium is what a kind of file is for.
type Medium uint8

// The media.
const (
	Other Medium = iota
	Image
	Sound
	Font
)

// Kind describes a file, as in "a PNG image", for an error message.
func Kind(data []byte) string {
	if len(data) == 0 {
		return "an empty file"
	}
	if s := signatureOf(data); s.kind != "" {
		return s.kind
	}
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		return "a text file"
	}
	return "a file of an unknown kind"
}

// MediumOf returns what a file is for, whether or not the engine can read it.
func MediumOf(data []byte) Medium { return signatureOf(data).medium }

// signature is the bytes that every file of a kind has at some offset.
type signature struct {
	at          int
	magic, kind string
	medium      Medium
}

func (s signature) matches(data []byte) bool {
	if len(data) <= s.at || !bytes.HasPrefix(data[s.at:], []byte(s.magic)) {
		return false
	}
	// Text can spell these, as "local N_WAVES" does. A true file of their kinds has a zero byte too.
	mayBeWords := s.at > 0 || s.medium == Sound || s.medium == Font
	return !mayBeWords || bytes.IndexByte(data, 0) >= 0
}

func signatureOf(data []byte) signature {
	for _, s := range []signature{
		{0, "\x89PNG", "a PNG image", Image},
		{0, "\xff\xd8\xff", "a JPEG image", Image},
		{0, "GIF8", "a GIF image", Image},
		{8, "WEBP", "a WebP image", Image},
		{0, "II*\x00", "a TIFF image", Image},
		{0, "MM\x00*", "a TIFF image", Image},
		{4, "ftypavif", "an AVIF image", Image},
		{4, "ftypheic", "a HEIC image", Image},
		{0, "<svg", "an SVG image", Image},
		{0, "8BPS", "a Photoshop document", Image},
		{0, "gimp xcf", "a GIMP document", Image},
		{4, "\xe0\xa5", "an Aseprite document", Image},
		{8, "WAVE", "a WAV sound", Sound},
		{0, "riff\x2e\x91\xcf\x11", "a Wave64 sound", Sound},
		{8, "AIF", "an AIFF sound", Sound},
		{28, "OpusHead", "an Ogg Opus sound", Sound},
		{28, "\x7fFLAC", "an Ogg FLAC sound", Sound},
		{0, "OggS", "an Ogg sound", Sound},
		{0, "fLaC", "a FLAC sound", Sound},
		{0, "ID3", "an MP3 sound", Sound},
		{0, "\xff\xf1", "an AAC sound", Sound},
		{0, "MThd", "a MIDI file", Sound},
		{4, "ftyp", "an MP4 file", Sound},
		{0, "\x00\x01\x00\x00", "a TrueType font", Font},
		{0, "true\x00", "a TrueType font", Font},
		{0, "ttcf", "a collection of fonts", Font},
		{0, "OTTO", "an OpenType font", Font},
		{0, "BMF\x03", "a BMFont", Font},
		{0, "wOF", "a WOFF font", Font},
		{0, "PK\x03\x04", "a zip archive", Other},
		{0, "\x1f\x8b", "a gzip archive", Other},
		{0, "version https://git-lfs", "a Git LFS pointer (run git lfs pull)", Other},
		{0, "<?xml", "an XML file", Other},
		{0, "BM", "a BMP image", Other}, // too short a signature to act on
	} {
		if s.matches(data) {
			return s
		}
	}
	return signature{}
}
