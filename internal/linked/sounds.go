//go:build !nosounds

package linked

// Sounds is the decoders of Ogg Vorbis, MP3 and FLAC.
const Sounds = true
