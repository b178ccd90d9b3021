//go:build offline

package script

// networkLinked is false where "shoal build" has found that no script names the network.
// The functions of shoal.net are still there, so that hashes and saves stay the same.
const networkLinked = false
