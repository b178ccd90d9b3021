//go:build !nomaps

package linked

// Maps is the readers of Tiled's and LDtk's files.
const Maps = true
