package input

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// Tick is the whole input of one tick. It is plain data: the same values give
// the same world, whether they came from devices, a file or the network.
type Tick struct {
	Players []Player
}

// Player is one player's share of a [Tick].
type Player struct {
	// Actions is in the order of [Map.TickActions]. A button uses X alone. Those
	// beyond its length read as zero.
	Actions  []geom.Vec2
	Pointer  geom.Vec2 // in the world
	Commands []Command // in the order of sending
}

// Command is a typed command in the form in which it is stored and sent. Games
// use [SenderOf] and [CommandsOf].
type Command struct {
	Type string // its name, as [SenderOf] describes
	JSON string
}

// CopyFrom makes t equal to src. They share nothing afterwards, and t's memory is
// reused.
func (t *Tick) CopyFrom(src *Tick) {
	t.Players = resize(t.Players, len(src.Players))
	for i, from := range src.Players {
		to := &t.Players[i]
		to.Actions = append(to.Actions[:0], from.Actions...)
		to.Commands = append(to.Commands[:0], from.Commands...)
		to.Pointer = from.Pointer
	}
}

func (t *Tick) value(player, index int) geom.Vec2 {
	if player < 0 || player >= len(t.Players) || index >= len(t.Players[player].Actions) {
		return geom.Vec2{}
	}
	return t.Players[player].Actions[index]
}

// State is the resource that holds the running tick's input, and that of the
// tick before, from which presses and releases follow.
type State struct {
	Now, Before Tick
}

// StableName leaves the name "State" free for a game's own use.
func (State) StableName() string { return "InputState" }

// Pointer returns a player's pointer in the world, or zero if there is no such
// player. Players count from 0.
func (s *State) Pointer(player int) geom.Vec2 {
	if player < 0 || player >= len(s.Now.Players) {
		return geom.Vec2{}
	}
	return s.Now.Players[player].Pointer
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
