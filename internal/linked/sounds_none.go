//go:build nosounds

package linked

// Sounds is left out.
const Sounds = false
