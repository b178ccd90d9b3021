// Package luamix holds a dozen Lua programs, written as games write them, by which the
// speed of the engine's Lua is judged. Each runs unchanged under lua5.1, and prints one line.
package luamix

import "embed"

// Programs has the programs, as NAME.lua.
//
//go:embed *.lua
var Programs embed.FS
