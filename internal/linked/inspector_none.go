//go:build noinspector

package linked

// Inspector is left out.
const Inspector = false
