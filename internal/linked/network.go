//go:build !offline

package linked

// Network is what Lua needs to host or join a game.
const Network = true
