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
	// Player is who plays here, counted from 0. It is -1 on a dedicated server, and
	// on a client until it has been let in.
	Player int
	// Connected is false while a client joins or rejoins.
	Connected bool
	// Paused is true on a client while the server is paused, or loads a scene.
	Paused bool
	// Stopped is true on a client once the server has stopped. That tick is its last.
	Stopped bool
	// Delay is the time from a client's input to the server's state that has it.
	Delay time.Duration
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

// OnServer runs a system only where the rules run: not on a client. A system with
// no such option runs everywhere.
func OnServer() app.Option { return only(func(s *Session) bool { return s.Role != Client }) }

// OnClient runs a system only where someone plays: not on a dedicated server.
func OnClient() app.Option { return only(func(s *Session) bool { return s.Role != Dedicated }) }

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
