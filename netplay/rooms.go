package netplay

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/shoal/shoal/online"
)

// This file and its neighbours make [onlineMatch] an [online.RoomHost].

func (m onlineMatch) Game() string { return m.options.Game }

func (m onlineMatch) Dial(address string) online.Conn {
	m.lobbySocket = dialSocket(address)
	return m.lobbySocket
}

func (m onlineMatch) JoinRoom(address, token string) {
	ConnectorOf(m.world).Join(address, JoinOptions{Token: token, Link: linkOf(m.defaults)})
}

func (m onlineMatch) LeaveRoom() { ConnectorOf(m.world).Leave() }

func (m onlineMatch) Out() (out bool, why error) {
	if m.session.Failure != "" {
		why = errors.New(m.session.Failure)
	}
	return m.session.Role != Client, why
}

func (m onlineMatch) ServeRoom(room online.RoomSetup, o online.Options) error {
	options := ServeOptions{Dedicated: true, Token: o.Token, Repeatable: o.Repeatable, Link: linkOf(o), Log: room.Log}
	for _, name := range slices.Sorted(maps.Keys(room.Properties)) {
		options.Properties = append(options.Properties, Property{name, room.Properties[name]})
	}
	return m.app.Use(Serve(guestListener(room.Accept), options))
}

// maxBatch is the longest stretch of a match that is run at once.
const maxBatch = 100 * time.Millisecond

// RunBatch is [online.RoomHost.RunBatch].
//
// Clients learn nothing between two updates. So the ticks that lead up to one may as well run
// together, at its time, and then all but the first find the room in the CPU's cache. Each has
// at least the input that it would have had. A rollback server relays every tick, and runs each alone.
func (m onlineMatch) RunBatch(tick func() error) (ticks int, err error) {
	s := m.server
	size := 1
	if !m.session.Rollback {
		size = min(m.options.Interval-s.now%m.options.Interval, max(m.ticks(maxBatch), 1))
	}
	for ; ticks < size && err == nil && !m.app.Done(); ticks++ {
		s.batchLeft = size - 1 - ticks
		err = tick()
	}
	return ticks, err
}

// guestListener is the [Listener] of a room. Its server closes what is left.
type guestListener func() online.Guest

func (accept guestListener) Accept() Conn {
	switch g := accept().(type) {
	case nil:
		return nil
	case channelGuest:
		return &channelConn{Conn: &guestConn{Guest: g.Guest}, accept: g.accept}
	default:
		return &guestConn{Guest: g}
	}
}

func (guestListener) Close() {}

// guestConn holds a player to what the lobby knows of them.
type guestConn struct {
	online.Guest
	toldOfLeaving bool
}

func (c *guestConn) Send(message []byte) error { return asClosed(c.Guest.Send(message)) }

func (c *guestConn) Receive() ([]byte, error) {
	data, err := c.Guest.Receive()
	switch {
	case err != nil && c.HasLeft() && !c.toldOfLeaving: // so that the seat is free for the next member
		c.toldOfLeaving = true
		return []byte{leaveMessage}, nil
	case len(data) > 0 && data[0] == helloMessage:
		return c.vouch(data), nil
	}
	return data, asClosed(err)
}

// vouch puts the lobby's name and key in a hello, so that a ticket's holder cannot play under
// another's name, nor take a second seat.
func (c *guestConn) vouch(data []byte) []byte {
	name, key := c.Identity()
	var h hello
	if key == "" || json.Unmarshal(data[1:], &h) != nil {
		return data
	}
	h.Name = name
	h.Key = key
	return h.encode()
}

func asClosed(err error) error {
	if errors.Is(err, io.EOF) {
		return ErrClosed
	}
	return err
}
