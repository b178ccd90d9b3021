//go:build !nofonts

package linked

// Fonts is what TrueType and OpenType files need beyond the built-in fonts: the shaper.
const Fonts = true
