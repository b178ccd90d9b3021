package lobby

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/shoal/shoal/online"
)

// State is where a player is.
type State uint8

// The states.
const (
	Idle       State = iota // in no room
	Connecting              // has asked for one
	Waiting                 // in a room, before a match or between two
	Playing                 // in a room whose match is under way
)

func (s State) String() string { return [...]string{"idle", "connecting", "waiting", "playing"}[s] }

// Settings say who a player is, and where the lobby is. A change counts from the next request.
type Settings struct {
	// Server is the ws:// or wss:// address of any of the game's servers, or its HOST:PORT.
	Server string
	// Name is what other players see.
	Name string
	// Token is the server's, if it has one. Ticket is for the game's own [CheckTickets].
	Token, Ticket string
	// KeyFor returns the secret by which a server knows a player who has been started again.
	// With nil, each run has a new one.
	KeyFor func(server, name string) string
	// Page is the web page that runs the game. A link leads to it, if there is one.
	Page string
}

// Client is one player's way into rooms. Its methods only ask, and never wait: the answers come
// with [Client.Update]. It is for one goroutine.
type Client struct {
	Settings

	game      string
	dial      func(address string) online.Conn
	ownSecret string
	muted     bool
	linked    Settings // of UseLinkedServer

	stay    *call // the request for a room, and then the line to it; nil when idle
	home    string
	room    *Room
	pass    string
	listing *call
	rooms   []Listing
	failure error
}

// ErrStopped is the [Client.Failure] of a player whose server was told to stop.
var ErrStopped = errors.New("the server has stopped")

// NewClient returns a client of the game with a name, which connects by dial: netplay.Dial will do.
func NewClient(game string, dial func(address string) online.Conn) *Client {
	return &Client{game: game, dial: dial, ownSecret: rand.Text()}
}

// Open leaves any room, and asks for a new one.
func (c *Client) Open(options Options) { c.ask(Request{Verb: VerbOpen, Options: options}) }

// Quick leaves any room, and asks for the fullest public one that has the size and the
// properties of the options. If there is none, it opens one.
func (c *Client) Quick(options Options) { c.ask(Request{Verb: VerbQuick, Options: options}) }

// Enter leaves any room, and asks for the one with a name. If there is none, it opens one, which
// is in no list.
func (c *Client) Enter(name string, options Options) {
	c.ask(Request{Verb: VerbEnter, Code: name, Options: options})
}

// Join leaves any room, and asks for the one with a code or a link. A link's own server is used
// only if the settings have none, and is given no token or ticket.
func (c *Client) Join(codeOrLink string) {
	server, code := parseLink(codeOrLink)
	settings := c.Settings
	if c.Server == "" {
		c.Settings = Settings{Server: server, Name: c.Name, KeyFor: c.KeyFor}
	}
	c.ask(Request{Verb: VerbJoin, Code: code})
	c.Settings = settings
}

// UseLinkedServer makes a server that anyone may have named, as in a page's address, that of the
// settings. It is given the token and the ticket that came with it, and never the settings' own.
func (c *Client) UseLinkedServer(server, token, ticket string) {
	if server != c.Server {
		c.Server = server
		c.linked = Settings{Server: server, Token: token, Ticket: ticket}
	}
}

// List asks for the public rooms that have a free place, and the size and the properties of
// the options. They come in [Client.Rooms].
func (c *Client) List(options Options) {
	c.listing.hangUp()
	c.failure = nil
	c.listing = c.newCall(Request{Verb: VerbList, Options: options})
}

func (c *Client) ask(q Request) {
	c.Leave()
	c.stay = c.newCall(q)
	if c.stay != nil {
		c.home = c.stay.home
	}
}

// newCall returns nil, and sets the failure, if the settings name no server.
func (c *Client) newCall(q Request) *call {
	if c.muted {
		return nil
	}
	server, err := cleanAddress(c.Server)
	if err != nil {
		c.failure = err
		return nil
	}
	q.Protocol = Protocol
	q.Game = c.game
	q.Token = c.Token
	q.Ticket = c.Ticket
	if c.Server == c.linked.Server {
		q.Token = c.linked.Token
		q.Ticket = c.linked.Ticket
	}
	q.Name = c.Name
	q.Key = c.key(server)
	q.Options.Properties = maps.Clone(q.Options.Properties)
	return &call{dial: c.dial, first: q, request: q, home: server, server: server}
}

// key gives each server a key of its own, so that none can use it on another.
func (c *Client) key(server string) string {
	if c.KeyFor != nil {
		return c.KeyFor(server, c.Name)
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", c.ownSecret, server, c.Name))
	return hex.EncodeToString(key[:])
}

// Mute makes every later request do nothing, as where a game's menus run on a server or in a replay.
func (c *Client) Mute() { c.muted = true }

// SetReady says whether the player wants the next match to begin. It begins when all do.
func (c *Client) SetReady(ready bool) {
	verb := VerbUnready
	if ready {
		verb = VerbReady
	}
	if c.stay != nil {
		c.stay.say(verb)
	}
}

// Rematch is SetReady(true). If a match is still under way when all have asked, it is ended for a new one.
func (c *Client) Rematch() { c.SetReady(true) }

// Leave gives up the player's place, or stops asking for one. It clears the failure.
func (c *Client) Leave() {
	if c.stay != nil {
		c.stay.say(VerbLeave)
	}
	c.end(nil)
}

// Close hangs up, but keeps the player's place for as long as after a lost connection.
func (c *Client) Close() {
	c.listing.hangUp()
	c.listing = nil
	c.end(c.failure)
}

func (c *Client) end(failure error) {
	c.stay.hangUp()
	c.stay = nil
	c.room = nil
	c.pass = ""
	c.failure = failure
}

// Update sends and reads what there is to, some time after its last call.
func (c *Client) Update(elapsed time.Duration) {
	if c.listing != nil {
		if reply, ok := c.listing.next(elapsed); ok {
			c.listing.hangUp()
			c.listing = nil
			c.rooms = reply.Rooms
			c.failure = cmp.Or(reply.err(), c.failure)
		}
	}
	for c.stay != nil {
		reply, ok := c.stay.next(elapsed)
		if !ok {
			return
		}
		elapsed = 0
		if reply.Room == nil {
			c.end(cmp.Or(reply.err(), errors.New("the room has closed")))
			return
		}
		c.room = reply.Room
		c.pass = reply.Pass
	}
}

func (r Reply) err() error {
	switch {
	case r.Stopped:
		return ErrStopped
	case r.Error != "":
		return errors.New(plainText(r.Error))
	}
	return nil
}

// State returns where the player is.
func (c *Client) State() State {
	switch {
	case c.stay == nil:
		return Idle
	case c.room == nil:
		return Connecting
	case c.room.Playing:
		return Playing
	}
	return Waiting
}

// Room returns the player's room, or nil. It is for reading, and a change replaces it. While the
// connection is lost, the player's own member is away.
func (c *Client) Room() *Room {
	if c.room == nil || !c.stay.resuming {
		return c.room
	}
	room := *c.room
	room.Members = slices.Clone(room.Members)
	for i, m := range room.Members {
		room.Members[i].Away = m.Away || m.You
	}
	return &room
}

// Rooms returns the last list that has come, fullest first, and whether another is on its way.
func (c *Client) Rooms() (rooms []Listing, listing bool) { return c.rooms, c.listing != nil }

// Failure returns why the last request failed or the last room closed, in words for the player, or nil.
func (c *Client) Failure() error { return c.failure }

// Link returns what another player can open, or give to [Client.Join], to come to the room.
// It is empty outside one.
func (c *Client) Link() string {
	if c.room == nil {
		return ""
	}
	return makeLink(c.Page, c.home, c.room.Code)
}

// MatchAddress returns the address at which to join the room's match. It is this player's
// secret, and is empty outside a room.
func (c *Client) MatchAddress() string {
	if c.room == nil {
		return ""
	}
	return c.stay.server + MatchPath + c.pass
}
