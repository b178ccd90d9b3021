// Package online is how the rest of the engine reaches a multiplayer plugin without
// importing it.
//
// A plugin such as netplay's offers a [Match] with [Provide]. The run flags --serve and
// --join, the report and the inspector find it with [MatchOf]. So a game that uses no
// such plugin links no network code, and one that does needs no other import.
//
// A plugin such as gameplay's says what a match should do with its components and events
// by [Share] and [ShareEvent]. Its systems ask an [Authority] what is theirs to decide.
package online

import (
	"errors"
	"log/slog"
	"reflect"
	"time"

	"github.com/shoal/shoal/ecs"
)

// ErrNoPlugin means that a game was asked to go online, but uses no multiplayer plugin.
var ErrNoPlugin = errors.New("this game is not made for a network: it must first use netplay.Plugin, or in Lua call shoal.net.enable")

// Match is one app's part in a game over a network. Call its methods only from the
// goroutine that runs the app, or from an exclusive system.
type Match interface {
	// Serve makes the app a server, until it is closed. Call it before the app runs.
	Serve(Options) error
	// Join makes the app a client. Call it before the app runs. A tick fails if the
	// server cannot be reached.
	Join(Options) error
	// SetDefaults gives the log, name, keys and origins for the matches that a menu starts.
	SetDefaults(Options)
	// IsConnected reports whether the app is a server or a client now.
	IsConnected() bool
	// IsRollback reports whether the game's mode is rollback.
	IsRollback() bool
	// Finish ends a run that has met no error, before the app is closed. It fails for a
	// client that never got in. A client gives up its seat, unless it was interrupted.
	Finish(interrupted bool) error
	// Report describes the match so far.
	Report() Report
	// IsRemote reports whether an entity is a copy of one that another process
	// simulates, so that a change to it here would not last.
	IsRemote(ecs.Entity) bool
	// Screen is what [ScreensOf] asks. Any per-frame system may call it.
	Screen(camera ecs.Entity) Screen
	// Control is what an [Authority] asks. Any system may call it.
	Control(e ecs.Entity, component reflect.Type) Control
}

// Options say where and how to serve or join.
type Options struct {
	// Address is HOST:PORT to serve at, or the ws:// or wss:// address to join.
	Address string
	// Name is what other players see. Token, unless empty, is what a client must give.
	Name, Token string
	// Lag is added to each round trip, and up to Jitter to each message, at random from Seed.
	Lag, Jitter time.Duration
	Seed        uint64
	// Loss is the share of messages that are lost on the way.
	Loss float64
	// UDP, unless empty, replaces the game's own setting for datagrams: see netplay's Options.
	UDP string
	// Log hears who comes and goes. Nil is silent.
	Log *slog.Logger

	// KeyFor returns the secret by which a server knows a client again. With nil, each run has a new one.
	KeyFor func(address, name string) string
	// OnSeed, unless nil, hears the server's seed when a client takes it for its own start.
	OnSeed func(uint64)
	// Spectate makes a client watch, with no seat.
	Spectate bool
	// Claim is the code, from a server's log, for a saved seat whose key it does not know.
	Claim string

	// Dedicated makes a server on which nobody plays.
	Dedicated bool
	// Repeatable makes a server's random numbers follow from its seed, as a test may need.
	// A client can then work them out.
	Repeatable bool
	// CertFile and KeyFile, unless empty, make a server use TLS.
	CertFile, KeyFile string
	// Origins are the other sites whose pages may join a server, as patterns of path.Match.
	Origins []string
}

// Report is the part of a run's --json report that is about the network.
type Report struct {
	// Role is "alone", "host", "dedicated" or "client".
	Role string `json:"role"`
	// Player is who plays here, counted from 0, or -1.
	Player int `json:"player"`
	// Hash is that of the replicated state, as 16 hexadecimal digits.
	Hash string `json:"replicated_hash"`
	// Corrections counts the predictions that were wrong.
	Corrections uint64 `json:"corrections"`
	// Rollbacks counts the times that a rollback client ran ticks again for a wrong guess.
	Rollbacks uint64 `json:"rollbacks"`
	// Checks counts the ticks after which its world equalled the server's, and Desyncs the others.
	Checks  uint64 `json:"checks"`
	Desyncs uint64 `json:"desyncs"`
	// Tick is the world's count of ticks, which in a rollback match is the server's.
	Tick uint64 `json:"tick"`
	// RoundTripMS is a client's round trip, in milliseconds.
	RoundTripMS int64 `json:"round_trip_ms"`
	// Datagrams says that a client's input and the server's state were last going as datagrams.
	Datagrams bool `json:"datagrams"`
	// Sent and Received count bytes, without the transport's own.
	Sent     uint64 `json:"bytes_sent"`
	Received uint64 `json:"bytes_received"`
}

// Correcting is published on the app's bus before a rollback.
type Correcting struct{}

// Corrected is published after it, when the clock is the same again. Package render eases the
// difference out of the picture.
type Corrected struct{}

// provided is the resource, outside the simulation, that holds a world's match.
type provided struct{ match Match }

// Provide offers a match for a world. A plugin calls it once, as it is installed.
func Provide(w *ecs.World, m Match) { ecs.Provide(w, &provided{m}) }

// MatchOf returns a world's match, or nil if the game uses no multiplayer plugin.
func MatchOf(w *ecs.World) Match {
	if !ecs.HasResource[provided](w) {
		return nil
	}
	return ecs.ReadResource[provided](w).match
}
