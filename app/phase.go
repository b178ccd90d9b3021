package app

import "fmt"

// Phase says when a system runs. A frame runs Poll, then any number of ticks, then
// Frame, Draw and Compose. A tick runs PreTick, Tick, Physics and PostTick.
//
// Startup and the phases of a tick are the simulation, and must be deterministic.
// The rest run once a frame, however long it is, and leave the simulation alone.
type Phase uint8

// The phases, in the order that they run.
const (
	Startup  Phase = iota // once for each system, before anything else
	Poll                  // each frame, before its ticks: devices and files
	Sample                // before the last tick of a frame: keep what drawing interpolates from
	PreTick               // input and timers
	Tick                  // the rules of the game
	Physics               // motion and collisions
	PostTick              // what follows from them
	Frame                 // each frame, after its ticks: cameras, menus and sound
	Draw                  // each frame that is shown: say what to draw
	Compose               // after Draw: turn that into a draw list

	phaseCount = iota
)

func (p Phase) String() string {
	if p >= phaseCount {
		return fmt.Sprintf("Phase(%d)", p)
	}
	return [...]string{"Startup", "Poll", "Sample", "PreTick", "Tick", "Physics", "PostTick", "Frame", "Draw", "Compose"}[p]
}

func (p Phase) draws() bool { return p == Sample || p >= Draw }

func (p Phase) simulates() bool { return p == Startup || p >= PreTick && p <= PostTick }
