package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/linked"
	"github.com/shoal/shoal/online"
)

// DefaultPort is the port of an address that names none.
const DefaultPort = "7777"

// Connector is the resource, outside the simulation, with which a menu hosts, joins and leaves
// matches while the game runs. Each call is a request, which is carried out as the next frame
// begins. [Session] shows what comes of it: when a request fails or a match ends, the role is
// [Alone] again, and Failure says why.
type Connector struct {
	m        *match
	requests []func() error
}

// ConnectorOf returns the connector for a per-frame system, and declares a write of it.
func ConnectorOf(s ecs.Scope) *Connector {
	if !ecs.HasResource[Connector](s) {
		panic("netplay: ConnectorOf needs netplay.Plugin")
	}
	return ecs.ResourceOf[Connector](s)
}

// Host leaves any match, and makes the game as it stands a match that others can join. The
// address is HOST:PORT to listen at: with no host only this machine can join, and with
// 0.0.0.0 any can. A browser cannot host.
func (c *Connector) Host(address string, options ServeOptions) {
	c.begin(func() error {
		address, err := listeningAddress(address)
		if err != nil {
			return err
		}
		o := c.m.defaults
		o.Address = address
		options.Name = cmp.Or(options.Name, o.Name)
		options.Log = cmp.Or(options.Log, o.Log)
		return c.m.listen(o, options)
	})
}

// Join leaves any match, and joins the one at an address as a player types it, such as
// "192.168.1.5", "example.org:7777" or "wss://example.org/play". Unlike with the plugin [Join],
// the app neither fails nor quits when the match is over. It goes on alone, with its world as it
// was before.
func (c *Connector) Join(address string, options JoinOptions) {
	c.begin(func() error {
		address, err := joiningAddress(address)
		if err != nil {
			return err
		}
		options.Name = cmp.Or(options.Name, c.m.defaults.Name)
		if options.Key == "" && c.m.defaults.KeyFor != nil {
			options.Key = c.m.defaults.KeyFor(address, options.Name)
		}
		c.m.joinFromMenu(c.m.socketDialer(address), options)
		c.m.session.Address = address
		return nil
	})
}

// JoinBy is [Connector.Join] over any connection. It calls dial for one, and again whenever
// that is lost.
func (c *Connector) JoinBy(dial func() Conn, options JoinOptions) {
	c.begin(func() error {
		c.m.joinFromMenu(dial, options)
		return nil
	})
}

// HostBy is [Connector.Host] for the clients that any listener brings.
func (c *Connector) HostBy(listener Listener, options ServeOptions) {
	c.begin(func() error {
		c.m.serve(listener, options)
		return nil
	})
}

// Leave ends this machine's part in the match. A client gives up its seat, and gets back the
// world that it had before it joined. A host tells its clients, and plays on alone.
func (c *Connector) Leave() { c.begin(func() error { return nil }) }

// begin asks to leave any match, and then to start another.
func (c *Connector) begin(start func() error) {
	if !linked.Network {
		return // and nothing has made a Connector
	}
	c.requests = append(c.requests, func() error {
		c.m.leave(nil)
		return start()
	})
}

// Kick sends a player away, with a reason that they can show, and frees the seat. It does
// nothing but on a server, and nothing to a player on this machine.
func (c *Connector) Kick(player int, reason string) {
	if s := c.m.server; s != nil {
		s.kicks = append(s.kicks, kick{player, reason})
	}
}

// RoundTrip returns the time that a message takes from a player's machine to the server and
// back. A server knows that of each player, and a client its own. It is 0 if it is not known.
func (c *Connector) RoundTrip(player int) time.Duration {
	s := c.m.server
	switch {
	case s != nil && player >= 0 && player < len(s.seats) && s.seats[player].peer != nil:
		return s.seats[player].peer.roundTrip
	case player == c.m.session.Player:
		return c.m.session.RoundTrip
	}
	return 0
}

// connect is the system that carries out the requests.
func (c *Connector) connect(s *app.Setup) func() {
	s.App()
	return func() {
		requests := c.requests
		c.requests = nil
		for _, request := range requests {
			c.m.keepStart()
			if err := request(); err != nil {
				c.m.leave(err)
			}
		}
	}
}

// keepStart notes that the game has started, unless that has been done. A client that the flags
// have made copies its world, to go back to if a menu leaves the match.
func (m *match) keepStart() {
	if m.begun {
		return
	}
	m.begun = true
	m.made = madeOf(m.world)
	m.noteStart()
	if m.client != nil {
		m.start = new(ecs.Snapshot)
		m.world.Snapshot(m.start)
	}
}

func (m *match) joinFromMenu(dial func() Conn, options JoinOptions) {
	options.Log = cmp.Or(options.Log, m.defaults.Log)
	m.join(dial, options)
	m.client.before = new(ecs.Snapshot)
	m.world.Snapshot(m.client.before)
	m.app.Pace().Paused = false // as by the menu
}

// leave ends any match, for a reason or by the player's wish. Call it between ticks.
func (m *match) leave(cause error) {
	if c := m.client; c != nil {
		c.leave()
	}
	if s := m.server; s != nil {
		s.stop()
		m.dismissing = true
	}
	m.client = nil
	m.server = nil
	m.unseal()
	m.session = Session{Connected: true, Rollback: m.session.Rollback}
	if cause != nil {
		m.session.Failure = cause.Error()
		m.app.Logger().Warn("not in a match", "cause", m.session.Failure)
	}
}

// leaveIfOver makes a client that a menu has started go on alone once it has failed, or its
// server has stopped. It reports whether it did.
func (m *match) leaveIfOver() bool {
	c := m.client
	if c == nil || c.before == nil || m.failure == nil && !m.session.Stopped {
		return false
	}
	cause := cmp.Or(m.failure, c.lastLoss)
	m.failure = nil
	m.leave(cause)
	return true
}

// leave gives up the seat, and puts back the world from before the match.
func (c *client) leave() {
	if c.conn != nil {
		c.write([]byte{leaveMessage})
	}
	c.disconnect()
	if c.rollback != nil {
		c.rollback.end()
	} else if c.scenes != nil {
		c.scenes.fade.Darkness = 0
	}
	c.restore(c.worldBefore())
}

func (c *client) worldBefore() *ecs.Snapshot { return cmp.Or(c.before, c.start) }

func (m *match) restore(s *ecs.Snapshot) {
	_ = m.app.Restore(func(w *ecs.World) error { // which cannot fail
		w.Restore(s)
		return nil
	})
}

// listeningAddress completes HOST:PORT, of which either may be left out.
func listeningAddress(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	host, port, err := net.SplitHostPort(typed)
	if err != nil {
		host = typed
		port = DefaultPort
	}
	if isPort(typed) {
		host = ""
		port = typed
	}
	if !isPort(port) {
		return "", fmt.Errorf("cannot host at %q: it needs an address such as 0.0.0.0:%s", typed, DefaultPort)
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), nil
}

func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}

// joiningAddress makes a WebSocket's address of what a player has typed.
func joiningAddress(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return "", errors.New("there is no address to join")
	}
	address := typed
	hasScheme := strings.Contains(typed, "://")
	if !hasScheme {
		address = "ws://" + typed
	}
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "ws" && u.Scheme != "wss" || u.Hostname() == "" {
		return "", fmt.Errorf("cannot join %.80q: it needs an address such as 192.168.1.5:%s, or one that starts with ws:// or wss://", typed, DefaultPort)
	}
	if !hasScheme && u.Port() == "" {
		u.Host = net.JoinHostPort(u.Hostname(), DefaultPort)
	}
	return u.String(), nil
}

// SetDefaults is [online.Match.SetDefaults].
func (m onlineMatch) SetDefaults(o online.Options) { m.defaults = o }
