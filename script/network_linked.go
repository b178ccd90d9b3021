//go:build !offline

package script

const networkLinked = true
