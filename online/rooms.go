package online

import (
	"context"
	"log/slog"
	"net/netip"
	"time"

	"github.com/shoal/shoal/ecs"
)

// Conn carries messages both ways: whole, once each, and in order. No method waits.
type Conn interface {
	// Send queues a message, and does not keep the slice.
	Send(message []byte) error
	// Receive returns the next message, or nil if none has come. The slice is good until
	// the next call. After the last it gives the error that ended the connection.
	Receive() ([]byte, error)
	// Close ends the connection once what was sent has gone.
	Close()
}

// RoomHost is a [Match] that can be played in rooms: many matches behind one port.
type RoomHost interface {
	// ServeRooms runs a server of this game's rooms until the context ends. The app itself
	// only lends its settings, and is not run.
	ServeRooms(context.Context, RoomsOptions) (RoomsReport, error)
	// ServeRoom is [Match.Serve] for the app of one room. It uses no address of the options.
	ServeRoom(RoomSetup, Options) error
	// RunBatch calls tick for each of a room's ticks that can run at once, since no client could tell.
	RunBatch(tick func() error) (ticks int, err error)
	// Dial starts to connect to a ws:// or wss:// address.
	Dial(address string) Conn
	// JoinRoom and LeaveRoom ask, as a menu would, to join the match at an address and to leave it.
	JoinRoom(address, token string)
	LeaveRoom()
	// Out reports whether the app is in no match, and why if it did not choose to leave.
	Out() (out bool, why error)
	// Game returns the name and version that a server and its clients must share.
	Game() string
}

// RoomsOptions configure a server of rooms. A zero field means the default.
type RoomsOptions struct {
	// Options give the address, the token, the certificate, the origins and the log.
	Options
	// MaxRooms is the most that are open at once.
	MaxRooms int
	// MaxLoad is the share of the CPUs' time that ticks may take before new rooms are
	// refused. Zero means 0.75.
	MaxLoad float64
	// MaxTick is how long one tick may last before its room is ended. Zero means 5 seconds.
	MaxTick time.Duration
	// Drain is how long matches may go on once the server has been told to stop.
	Drain time.Duration
	// Advertise is the ws:// or wss:// address at which players reach this very server.
	// Empty means the one that it listens at.
	Advertise string
	// NATS, unless empty, is the URL of the NATS through which a game's servers are one fleet.
	NATS string
	// Metrics is the HOST:PORT that serves /metrics. Empty means a free port of the loopback.
	Metrics string
	// Proxies are the addresses whose header X-Forwarded-For is believed.
	Proxies []netip.Prefix
	// PerAddress limits each player's address.
	PerAddress AddressLimits
	// CheckTicket, unless nil, decides who may use the server. Many goroutines call it at once.
	CheckTicket func(context.Context, Ticket) error
	// NewMatch sets up the game for a match, on the goroutine that will run it.
	NewMatch func(RoomSetup) (RoomMatch, error)
}

// AddressLimits are what one IPv4 address, or one IPv6 network of 64 bits, may use. A default
// does not bind the server's own machine; a limit that is given does.
type AddressLimits struct {
	// Connections counts sockets, of which a player in a match has two. Zero means 128.
	Connections int
	// Rooms counts the open rooms that it has opened. Zero means 16.
	Rooms int
	// Tries counts its requests in a minute. Zero means 120.
	Tries int
}

// Ticket is what a player shows to be let in.
type Ticket struct {
	// Text is the ticket itself, such as a token from the game's own login.
	Text string
	// Name is what the player asks to be called. The match then knows the player by it.
	Name string
	// Address is where the player is, behind any proxies.
	Address netip.Addr
}

// RoomSetup is what a server gives to the app of one match.
type RoomSetup struct {
	// Code names the room, and Properties are those that it was opened with.
	Code       string
	Properties map[string]string
	// Accept returns a player's new connection, or nil if there is none.
	Accept func() Guest
	// Poll is [Quota.Poll].
	Poll func() error
	// Log names the room in each line.
	Log *slog.Logger
}

// Guest is the connection of a player whom a lobby has let in. It ends with [io.EOF].
type Guest interface {
	Conn
	// Identity returns the name and the key that the lobby knows the player by.
	Identity() (name, key string)
	// HasLeft reports whether the player has left the room for good.
	HasLeft() bool
}

// RoomMatch is the app of one match, as its server drives it.
type RoomMatch interface {
	// Run runs the next tick, or the next few at once, and says how many. Over says that the game has quit.
	Run() (ticks int, over bool, err error)
	// Close ends the match. If it has failed, its recording is kept, and Close returns the
	// file's name.
	Close(failed bool) (recording string, err error)
	// Abandon keeps the recording of a match whose Run does not return. Any goroutine may call it.
	Abandon() (recording string, err error)
}

// RoomsReport is the --json report of a server of rooms.
type RoomsReport struct {
	// Opened counts rooms, Failed those that a fault ended, and Refused the requests
	// that were turned down.
	Opened  uint64 `json:"rooms_opened"`
	Failed  uint64 `json:"rooms_failed"`
	Refused uint64 `json:"refused"`
	// Ticks counts those of all matches. They are late if they end over a tick's length after they were due.
	Ticks     uint64 `json:"ticks"`
	LateTicks uint64 `json:"late_ticks"`
	// Sent and Received count the matches' bytes, without the transport's own.
	Sent     uint64 `json:"bytes_sent"`
	Received uint64 `json:"bytes_received"`
}

// Quota is the resource, outside the simulation, that keeps one room from harming the others
// in its process. It is provided before the game is set up.
type Quota struct {
	// Memory is the most bytes that the room's scripts may hold.
	Memory int
	// Poll is for long work to call often. It lets other rooms run, and returns an error
	// once the room has to end. Only the goroutine that runs the app may call it. It may be nil.
	Poll func() error
}

// QuotaOf returns a world's quota, which is zero unless it is that of a room.
func QuotaOf(w *ecs.World) Quota {
	if !ecs.HasResource[Quota](w) {
		return Quota{}
	}
	return *ecs.ReadResource[Quota](w)
}
