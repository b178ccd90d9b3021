//go:build noimages

package linked

// Images is left out.
const Images = false
