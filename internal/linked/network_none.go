//go:build offline

package linked

// Network is left out.
const Network = false
