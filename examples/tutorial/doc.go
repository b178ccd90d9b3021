// Package tutorial holds the steps of docs/tutorial.md. Each folder is a whole game
// in Lua, for shoal run.
package tutorial

//go:generate go run ../../demos/internal/garden 4-garden/assets
//go:generate go run ../../demos/internal/garden 5-scenes/assets
