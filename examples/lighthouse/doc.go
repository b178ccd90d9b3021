// Package lighthouse holds a Lua game of menus, for `shoal run examples/lighthouse`, and
// the tests that play it.
package lighthouse

//go:generate go run ../../demos/internal/lighthouse .
