// Package luatools is how the run flags and the inspector reach the tools of package script,
// which they do not import. Start at [Link].
package luatools

import "time"

// Link is a resource outside the simulation. Package launch provides it before a game's set-up.
type Link struct {
	// Shipped says that the game has no tools.
	Shipped bool
	// Debug is the address at which to serve a debugger, or empty.
	Debug string
	// Profile asks for what [Scripts.Annotate] needs.
	Profile bool
	// Scripts is set by package script. It stays nil if the game has none, or is shipped.
	Scripts Scripts
	// ReportCrash, if set, is called between ticks with an error that has stopped the scripts for
	// good. It returns a line for the player.
	ReportCrash func(fault error) string
}

// Scripts is a game's Lua. Call its methods with the whole world, while no script runs.
type Scripts interface {
	// Annotate puts the calls of Lua in a CPU profile that was taken of this game.
	Annotate(profile []byte) ([]byte, error)
	// SetTimed turns the measuring of [Scripts.Times] on or off.
	SetTimed(on bool)
	// Times returns the time that was spent in functions and in lines since it was last called.
	Times() (functions, lines map[string]time.Duration)
	// HeapSize returns the bytes in use, garbage included.
	HeapSize() int
	// Variables returns what scripts hold. Only a variable whose Path is open has its Children.
	Variables(isOpen func(path string) bool) []Variable
	// Enter runs a line of the console: at once if it only reads, and else in the next tick.
	Enter(code string)
	// Transcript returns the latest lines of the console, oldest first.
	Transcript() []Line
}

// Variable is a value as text.
type Variable struct {
	Name, Text string
	// Path tells it from all others. It is empty if there is nothing inside it.
	Path     string
	Children []Variable
}

// Line is an entry in the console.
type Line struct {
	Kind Kind
	Text string
}

// Kind is what a [Line] is.
type Kind uint8

// The kinds of line.
const (
	Typed Kind = iota
	Answer
	Remark
	Failure
)
