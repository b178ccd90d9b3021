package chopper_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

// bot plays by looking at the world, and writes what it does as an input file.
type bot struct {
	*game
	peaceful bool // it flies at the enemy, and never fires
	file     strings.Builder
	held     map[string]geom.Vec2
}

const reaction = 10 // ticks

// newBot returns a bot in a new game, which begins with some lines of an input file.
func newBot(t *testing.T, opening string) *bot {
	b := &bot{game: newGame(t, opening), held: map[string]geom.Vec2{}}
	b.file.WriteString(opening)
	b.beforeTick = b.decide
	actions := ecs.ResourceOf[input.Map](b.World())
	actions.Supply(func(_ uint64, in *input.Tick) {
		for i, name := range actions.TickActions() {
			in.Players[0].Actions[i] = b.held[name]
		}
	})
	return b
}

func (b *bot) hold(action string, value geom.Vec2) {
	if b.held[action] == value {
		return
	}
	if b.held[action] = value; action == "move" {
		fmt.Fprintln(&b.file, b.tick(), action, value.X, value.Y)
	} else {
		fmt.Fprintln(&b.file, b.tick(), action, value.X)
	}
}

// decide fetches a crate if it is hurt, and else circles the nearest vehicle.
func (b *bot) decide() {
	player, vehicles := b.group("player"), b.group("tank", "truck")
	if b.tick()%reaction != 0 || len(player) == 0 || len(vehicles) == 0 {
		return
	}
	here := b.at(player[0])
	toNearest := func(all []ecs.Entity) geom.Vec2 {
		return b.at(slices.MinFunc(all, func(e, f ecs.Entity) int {
			return cmp.Compare(b.at(e).Sub(here).Len(), b.at(f).Sub(here).Len())
		})).Sub(here)
	}
	way, crates := toNearest(vehicles), b.group("crate")
	switch {
	case b.peaceful:
	case len(crates) > 0 && b.health(player[0]) < 75 && toNearest(crates).Len() < 700:
		way = toNearest(crates)
	case way.Len() < 270:
		way = geom.Vec2{X: way.Y, Y: -way.X}
	}
	b.hold("move", way.Unit())

	var trigger geom.Vec2
	if !b.peaceful && toNearest(b.group("tank", "truck", "hunter")).Len() < 330 {
		trigger.X = 1
	}
	b.hold("fire", trigger)
	b.hold("rocket", trigger)
}
