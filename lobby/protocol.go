package lobby

import "time"

// The lobby's protocol is JSON, a value to a message, on a WebSocket at [Path]. A client sends
// one Request that names the game. The server answers with an error, another server or a
// list, and closes; or it puts the player in a room, and sends that whenever it changes.

const (
	// Protocol is the version of [Request] and [Reply].
	Protocol = 1
	// Path is where a server has its lobby.
	Path = "/lobby"
	// MatchPath is followed by a player's pass, and leads to the match of that player's room.
	MatchPath = "/match/"
	// Heartbeat is the longest that a server leaves a player in a room without a reply.
	Heartbeat = 4 * time.Second
)

// Verb is what a [Request] asks for.
type Verb string

// The verbs of a connection's first request.
const (
	VerbList   Verb = "list"   // the public rooms that have the properties of Options
	VerbOpen   Verb = "open"   // a new room with Options
	VerbJoin   Verb = "join"   // the room with Code
	VerbEnter  Verb = "enter"  // the room with Code, which is opened with Options if need be
	VerbQuick  Verb = "quick"  // any room that suits Options, or else a new one
	VerbResume Verb = "resume" // the place that Pass stands for, after a lost connection
)

// The verbs of its later requests.
const (
	VerbReady   Verb = "ready"
	VerbUnready Verb = "unready"
	VerbLeave   Verb = "leave"
)

// Request is a message from a client to a lobby. A game needs none: [Client] sends them.
type Request struct {
	Verb     Verb   `json:"verb"`
	Protocol int    `json:"protocol,omitempty"`
	Game     string `json:"game,omitempty"`
	Token    string `json:"token,omitempty"`
	Ticket   string `json:"ticket,omitempty"`
	Name     string `json:"name,omitempty"`
	// Key is the secret by which a room knows a player who was started again.
	Key     string  `json:"key,omitempty"`
	Code    string  `json:"code,omitempty"`
	Pass    string  `json:"pass,omitempty"`
	Options Options `json:"options,omitzero"`
	// Matches is the room's count as a member last saw it. So being ready for a match that has
	// just begun is not taken as a wish for the next.
	Matches int `json:"matches,omitempty"`
	// Hops is how many times in a row the request has been sent on.
	Hops int `json:"hops,omitempty"`
}

// Reply is a message from a lobby to a client. Each but one with a Room is the last.
type Reply struct {
	// Error says, in words for the player, why a request was refused or a room has closed.
	Error string `json:"error,omitempty"`
	// Stopped says that the Error is no fault: the server was told to stop.
	Stopped bool `json:"stopped,omitempty"`
	// Goto is the address of the server to send the request to instead.
	Goto string `json:"goto,omitempty"`
	// Room is the player's room, and Pass the secret that stands for the place in it.
	Room *Room  `json:"room,omitempty"`
	Pass string `json:"pass,omitempty"`
	// Rooms answers VerbList.
	Rooms []Listing `json:"rooms,omitempty"`
}
