// Package wasmjit is the page's half of Lua's JIT in a browser. A program that is built with
// [Tag] needs [Script] to run after Go's wasm_exec.js. Without the tag, Lua is interpreted.
package wasmjit

import _ "embed"

// Tag is the build tag that turns the JIT on under js/wasm.
const Tag = "wasmjit"

// Script is JavaScript that gives the class Go the imports that the JIT needs.
//
//go:embed host.js
var Script string
