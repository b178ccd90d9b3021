package main

import (
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
)

func TestThePlayerMoves(t *testing.T) {
	a, err := shoal.New(shoal.Game{Setup: setup}, app.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	if err := a.Use(input.Play("right", []byte("0 move 1 0"))); err != nil {
		t.Fatal(err)
	}
	if err := a.Step(60); err != nil {
		t.Fatal(err)
	}
	p, _ := ecs.NodesOf[struct{ At *motion.Position }](a.World()).Single()
	if *p.At != (motion.Position{X: 780, Y: 270}) {
		t.Errorf("after a second the player is at %v", *p.At)
	}
}
