//go:build nomaps

package linked

// Maps is left out.
const Maps = false
