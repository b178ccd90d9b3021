//go:build nofonts

package linked

// Fonts is left out.
const Fonts = false
