package main

import (
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
)

func TestTheGateOpensOnlyForEveryCoin(t *testing.T) {
	for script, want := range map[string]Progress{
		"0 move 0 0":             {Coins: 3},
		"0 move 1 0":             {Coins: 1},
		"0 move 1 0\n160 jump 1": {Won: true},
	} {
		a, err := shoal.New(game(), app.Config{Audit: true})
		if err != nil {
			t.Fatal(err)
		}
		defer a.Close()
		if err = a.Use(input.Play("script", []byte(script))); err == nil {
			err = a.Step(600)
		}
		if got := ecs.ResourceOf[Progress](a.World()); err != nil || got.Coins != want.Coins || got.Won != want.Won {
			t.Errorf("%q: %+v, %v", script, got, err)
		}
	}
}
