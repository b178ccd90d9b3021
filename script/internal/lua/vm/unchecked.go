//go:build !luacheck

package vm

const checked = false
