// Package player runs one Lua program in each tick of a game, and times it.
package player

import (
	"strings"
	"testing/fstest"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/script"
)

// Game is a game whose one system is a program.
type Game struct {
	*app.App
	printed strings.Builder
}

// New returns a game of a program.
func New(source string, noJIT bool) (*Game, error) {
	const main = `shoal.system("program", assert(loadfile "program.lua"))`
	files := fstest.MapFS{"main.lua": {Data: []byte(main)}, "program.lua": {Data: []byte(source)}}
	g := &Game{}
	var err error
	g.App, err = shoal.New(shoal.Game{Files: files, Setup: script.Plugin(script.Options{Output: &g.printed, NoJIT: noJIT})}, app.Config{Workers: 1})
	if err != nil {
		return nil, err
	}
	return g, nil
}

// Run runs the program once, and returns its nanoseconds and what it printed.
func (g *Game) Run() (ns float64, printed string, err error) {
	g.printed.Reset()
	start := time.Now()
	err = g.Step(1)
	return float64(time.Since(start)), strings.TrimSpace(g.printed.String()), err
}
