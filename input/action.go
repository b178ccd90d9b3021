package input

import (
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Action reads one action of one player in a tick.
type Action struct {
	state         *State
	index, player int
}

// ActionOf returns an action of the first player, and declares a read of [State].
// It panics if there is no such action, or it is [PerFrame].
func ActionOf(s ecs.Scope, name string) Action {
	a := mustFind(s, name)
	if a.perFrame {
		panic("input: action " + name + " is PerFrame, so ticks cannot see it: read it with FrameActionOf")
	}
	return Action{state: ecs.ReadResource[State](s), index: a.index}
}

func mustFind(s ecs.Scope, name string) *action {
	mustBeInstalled(s)
	a, err := ecs.ReadResource[Map](s).find(name)
	if err != nil {
		panic("input: " + err.Error() + ": declare it with input.Button or input.Axis")
	}
	return a
}

func mustBeInstalled(s ecs.Scope) {
	if !ecs.HasResource[Map](s) {
		panic("input: the plugin is missing: use input.Plugin")
	}
}

// For returns the same action of another player, counted from 0. That of a player
// who is not there is at rest.
func (a Action) For(player int) Action {
	a.player = player
	return a
}

// Axis returns the direction of an axis. Up is negative y.
func (a Action) Axis() geom.Vec2 { return a.state.Now.value(a.player, a.index) }

// Value returns how far a button is pressed, or the x of an axis.
func (a Action) Value() float32 { return a.Axis().X }

// Down reports whether the action is at least half way down, or an axis half way
// along x or y.
func (a Action) Down() bool { return isDown(a.Axis()) }

// Pressed reports whether the action went down in this tick.
func (a Action) Pressed() bool { return a.Down() && !a.wasDown() }

// Released reports whether the action came up in this tick.
func (a Action) Released() bool { return !a.Down() && a.wasDown() }

func (a Action) wasDown() bool { return isDown(a.state.Before.value(a.player, a.index)) }

// FrameAction reads one action of one local player in a per-frame system. It goes
// on working while the game is paused. A tick must not use it.
type FrameAction struct {
	m          *Map
	id, player int
}

// FrameActionOf returns any action of the first player, and declares a read of
// [Map]. It panics if there is no such action.
func FrameActionOf(s ecs.Scope, name string) FrameAction {
	return FrameAction{id: mustFind(s, name).id, m: ecs.ReadResource[Map](s)}
}

// For is [Action.For].
func (a FrameAction) For(player int) FrameAction {
	a.player = player
	return a
}

func (a FrameAction) latch() latch {
	if a.player < 0 || a.player >= len(a.m.players) {
		return latch{}
	}
	return a.m.players[a.player].latches[a.id]
}

// Axis is [Action.Axis].
func (a FrameAction) Axis() geom.Vec2 { return a.latch().value.Add(a.latch().frameImpulse) }

// Value is [Action.Value].
func (a FrameAction) Value() float32 { return a.Axis().X }

// Down is [Action.Down].
func (a FrameAction) Down() bool { return isDown(a.Axis()) }

// Pressed reports whether the action went down in this frame. After a quick tap
// it may be up again.
func (a FrameAction) Pressed() bool { return a.latch().pressed }

// Released reports whether the action came up in this frame.
func (a FrameAction) Released() bool { return a.latch().released }
