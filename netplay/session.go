package netplay

import (
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
)

// Role is the part that a process takes in a match.
type Role uint8

// The roles.
const (
	Alone     Role = iota // runs the rules and plays, with no network
	Host                  // runs the rules for others, and plays too
	Dedicated             // runs the rules for others
	Client                // plays on another's server
)

func (r Role) String() string { return [...]string{"alone", "host", "dedicated", "client"}[r] }

// Session is the resource, outside the simulation, that describes this process's
// part in the match. It is for reading.
type Session struct {
	Role Role
	// Rollback says that the game's mode is [Rollback].
	Rollback bool
	// Address is where a server listens, or what a client has joined, if that is a WebSocket.
	Address string
	// Failure says why a [Connector]'s last request failed, or why the match ended. It is empty
	// during a match, and after the player has left.
	Failure string
	// Player is who plays here, counted from 0. It is -1 on a dedicated server, and
	// on a client until it has been let in, or if it is Spectating.
	Player int
	// Spectating is true on a client that only watches.
	Spectating bool
	// Connected is false while a client joins or rejoins.
	Connected bool
	// Paused is true on a client while the server is paused, or loads a scene.
	Paused bool
	// Stopped is true on a client once the server has stopped. That tick is its last.
	Stopped bool
	// Datagrams is true on a client while its input and the server's state go as datagrams.
	Datagrams bool
	// Delay is the time from a client's input to the server's state that has it.
	Delay time.Duration
	// RoundTrip is the time that a message takes from this client to the server and back.
	RoundTrip time.Duration
	// Rollbacks counts the times that a rollback client has run ticks again for a wrong guess.
	// Checks counts the ticks after which its world was found equal to the server's.
	Rollbacks, Checks uint64
	// Desyncs counts the times that it was not: on a server, for all of its clients.
	Desyncs uint64
	// Corrections counts the times that an avatar was not where it was predicted.
	Corrections uint64
	// Clients is how many are connected to this server.
	Clients int
	// Refused counts the connections that a server did not let in, and Dropped those
	// that it ended for a fault, such as a malformed message.
	Refused, Dropped uint64
	// Sent and Received count bytes, without the transport's own.
	Sent, Received uint64
}

// Decides reports whether the rules run here: always, but on a client of a replicated match.
func (s *Session) Decides() bool { return s.Role != Client || s.Rollback }

// OnServer runs a system only where the rules run: see [Session.Decides]. A system with
// no such option runs everywhere.
func OnServer() app.Option { return only((*Session).Decides) }

// OnClient runs a system only where someone plays: not on a dedicated server. In a rollback
// match every machine runs every system.
func OnClient() app.Option {
	return only(func(s *Session) bool { return s.Role != Dedicated || s.Rollback })
}

// Predicted marks a tick system that steers each [Avatar]. It runs everywhere. When
// a client hears from the server, it takes the server's avatars, and runs these
// systems again for each input that the server had yet to see, moving the avatars
// as packages motion and collision would. Events sent meanwhile are dropped.
//
// Such a system should change only the declared components of avatars, and go only
// by those, the input and what stands still.
func Predicted() app.Option { return app.In(predictedSet) }

func only(holds func(*Session) bool) app.Option {
	return app.If(func(s *app.Setup) func() bool {
		if !ecs.HasResource[Session](s) {
			panic("netplay: a system is marked for a side, but the game does not use netplay.Plugin")
		}
		session := ecs.ReadResource[Session](s)
		return func() bool {
			if holds(session) {
				return true
			}
			s.SkipEvents()
			return false
		}
	})
}
