package script

import (
	"errors"

	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/script/internal/bind"
)

var errOwnPlayer = errors.New("in a rollback match every machine must run the same ticks, so a tick cannot ask who plays here: " +
	"ask in a frame, draw or hud system, and give a player's camera to them with camera:replicate{player = n}")

// networkMode is a [netplay.Mode] by its name.
type networkMode netplay.Mode

type (
	hostOptions struct {
		bind.ByName
		// Where to listen, as "0.0.0.0:7777". With no host only this machine can join, and with 0.0.0.0 any can. The default port is 7777.
		Address string
		// What other players see.
		Name string
		// What a client must give to be let in.
		Token string
	}
	joinOptions struct {
		bind.ByName
		// What other players see.
		Name string
		// The host's, if it has one.
		Token string
		// Watches a rollback match, with no seat.
		Spectate bool
	}
)

func (p *program) connectionAPI() []bind.Func {
	return []bind.Func{
		def("shoal.net.host(options?)", bind.Framing,
			"Makes the game as it stands a match that others can join. If that fails, shoal.net.failure says why.", p.hostMatch),
		def("shoal.net.join(address, options?)", bind.Framing,
			"Joins the match at an address such as \"192.168.1.5\" or \"wss://example.org\". When that fails or the match ends, the\n"+
				"game goes on alone as it was before, and shoal.net.failure says why.", p.joinMatch),
		def("shoal.net.leave()", bind.Framing, "Leaves the match, or as its host ends it. The game goes on alone.",
			func() error { return p.connect((*netplay.Connector).Leave) }),
		def("shoal.net.kick(player, reason?)", bind.Ticking|bind.Framing,
			"Sends a player away, and frees the seat. It does nothing but on the server.", p.kickPlayer),
		def("shoal.net.role()", outside, "Returns \"alone\", \"host\", \"dedicated\" or \"client\".",
			in0out1(func() string { return p.netSession().Role.String() })),
		def("shoal.net.address()", outside, "Returns where this machine serves, or what it has joined.",
			in0out1(func() bind.Optional[string] { return unlessEmpty(p.netSession().Address) })),
		def("shoal.net.failure()", outside, "Returns why hosting or joining has failed, or why the match has ended; or nil.",
			in0out1(func() bind.Optional[string] { return unlessEmpty(p.netSession().Failure) })),
		def("shoal.net.has_datagrams()", outside, "Reports whether this client's input and its server's state now go as datagrams, so that a lost packet stalls nothing.",
			in0out1(func() bool { return p.netSession().Datagrams })),
		def("shoal.net.round_trip(player?)", outside,
			"Returns the seconds that a message takes to the server and back, or 0. A server knows them for each player.", in1out1(p.roundTrip)),
	}
}

func (h *host) connect(request func(*netplay.Connector)) error {
	if h.network == nil {
		return errNoNetwork
	}
	request(h.network.connector)
	return nil
}

func (p *program) hostMatch(o hostOptions) error {
	return p.connect(func(c *netplay.Connector) { c.Host(o.Address, netplay.ServeOptions{Name: o.Name, Token: o.Token}) })
}

func (p *program) joinMatch(address string, o joinOptions) error {
	return p.connect(func(c *netplay.Connector) {
		c.Join(address, netplay.JoinOptions{Name: o.Name, Token: o.Token, Spectate: o.Spectate})
	})
}

func (p *program) kickPlayer(player seat, reason string) error {
	return p.connect(func(c *netplay.Connector) { p.app.Outlet().Do(func() { c.Kick(int(player), reason) }) })
}

func (p *program) roundTrip(player bind.Optional[seat]) float64 {
	if !player.Given || p.network == nil {
		return p.netSession().RoundTrip.Seconds()
	}
	return p.network.connector.RoundTrip(int(player.Value)).Seconds()
}

// ownPlayer returns who plays on this machine, unless that would set its ticks apart.
func (p *program) ownPlayer() (int, error) {
	session := p.netSession()
	if session.Rollback && p.Mode == bind.Ticking {
		return 0, errOwnPlayer
	}
	return session.Player, nil
}
