//go:build !noinspector

package linked

// Inspector is the windows of the inspector.
const Inspector = true
