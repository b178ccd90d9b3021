package lobby

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"

	"github.com/shoal/shoal/online"
)

const (
	redialTime  = 500 * time.Millisecond
	silenceTime = 3 * Heartbeat
	maxHops     = 4 // times in a row that a request is sent on

	// How long to go on dialling.
	firstPatience  = 5 * time.Second
	sentOnPatience = 15 * time.Second // a server that has died stays in the directory for a while
	resumePatience = 30 * time.Second
	deadPatience   = 2 * time.Second // the port is closed, so the rooms have gone with their process
)

// call is one request to a lobby, and the replies to it. It dials again when its connection is
// lost, and goes where it is sent.
type call struct {
	dial    func(address string) online.Conn
	first   Request // what the player asked for
	request Request // that, or else to resume the place that it has led to
	home    string  // the server that it asked first
	server  string  // the one that it asks now
	conn    online.Conn

	hops      int
	wasSentOn bool
	resuming  bool          // it has had a room, and has lost the line to it
	trying    time.Duration // since the request, or the last news of the room
	silent    time.Duration // since the last message, dial or loss
	dialled   bool
	said      Verb // the last of a member's requests
	unsent    Verb // the last that was said while there was no line
	inRoom    bool
	matches   int // of the room
}

func (c *call) send(q Request) {
	data, _ := json.Marshal(q) // strings, integers and booleans cannot fail
	_ = c.conn.Send(data)      // the next read meets the fault too
}

// say sends a member's request, now or once there is a room.
func (c *call) say(verb Verb) {
	c.said = verb
	if c.conn != nil && (c.inRoom || verb == VerbLeave) {
		c.send(Request{Verb: verb, Matches: c.matches})
	} else {
		c.unsent = verb
	}
}

// hangUp closes the connection, if there is a call and it has one.
func (c *call) hangUp() {
	if c != nil && c.conn != nil {
		c.conn.Close()
		c.conn = nil
		c.inRoom = false
	}
}

// next returns a reply that has come. A call that fails for good gets one with the reason.
func (c *call) next(elapsed time.Duration) (_ Reply, ok bool) {
	c.silent += elapsed
	if !c.inRoom && c.dialled {
		c.trying += elapsed
	}
	if c.conn == nil {
		if c.dialled && c.silent < redialTime {
			return Reply{}, false
		}
		c.connect()
	}

	data, err := c.conn.Receive()
	if data == nil && err == nil && c.silent > silenceTime {
		err = fmt.Errorf("it has been silent for %v", silenceTime)
	}
	if err != nil {
		return c.lose(err)
	}
	if data == nil {
		return Reply{}, false
	}
	c.silent = 0
	var reply Reply
	switch {
	case json.Unmarshal(data, &reply) != nil:
		return Reply{Error: "the server's answer is not that of a lobby"}, true
	case reply.Goto != "":
		return c.follow(reply.Goto)
	case reply.Room != nil:
		c.matches = reply.Room.Matches
		c.arrive(reply.Pass)
	}
	return reply, true
}

func (c *call) connect() {
	c.conn = c.dial(c.server + Path)
	c.dialled = true
	c.silent = 0
	c.send(c.request)
}

// arrive takes in that the player has a place, which any later connection is to resume.
func (c *call) arrive(pass string) {
	c.request = Request{Verb: VerbResume, Pass: pass}
	c.inRoom = true
	c.hops = 0
	c.wasSentOn = false
	c.resuming = false
	c.trying = 0
	if c.unsent != "" {
		c.say(c.unsent)
		c.unsent = ""
	}
}

// follow takes the request to another server. A player who waits for a quick match may be sent on
// from a room, to where others wait.
func (c *call) follow(address string) (_ Reply, failed bool) {
	server, err := cleanAddress(address)
	c.hops++
	switch {
	case err != nil || c.hops > maxHops:
		return Reply{Error: "the servers cannot agree on which has the room"}, true
	case strings.HasPrefix(c.home, "wss:") && !strings.HasPrefix(server, "wss:"):
		return Reply{Error: "the room's server, " + server + ", has no TLS"}, true
	}
	c.hangUp()
	c.server = server
	c.wasSentOn = true
	c.request = c.first
	c.request.Hops = c.hops
	c.unsent = c.said
	c.connect()
	return Reply{}, false
}

// lose ends a connection that has failed, and gives up if it is time to.
func (c *call) lose(cause error) (_ Reply, failed bool) {
	c.hangUp()
	c.silent = 0
	c.resuming = c.request.Verb == VerbResume
	patience := firstPatience
	what := "cannot reach the lobby"
	switch {
	case c.resuming:
		what = "the connection to the server is lost"
		patience = resumePatience
		if errors.Is(cause, syscall.ECONNREFUSED) {
			patience = deadPatience
		}
	case c.wasSentOn: // start over, as the first server may know better by now
		patience = sentOnPatience
		c.server = c.home
		c.request.Hops = 0
		c.hops = 0
	}
	if c.trying < patience {
		return Reply{}, false
	}
	return Reply{Error: what + ": " + cause.Error()}, true
}
