package script

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/linked"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

var errNoNetwork = errors.New("call shoal.net.enable first, at the top level")

// The events for those who come and go.
const joinedEvent, leftEvent = "joined", "left"

// side is where a script's system runs.
type side uint8

const (
	bothSides side = iota
	serverSide
	clientSide
	predictedSide
)

func (s side) option() app.Option {
	return [...]app.Option{bothSides: app.In(), serverSide: netplay.OnServer(), clientSide: netplay.OnClient(), predictedSide: netplay.Predicted()}[s]
}

// network is what the host keeps for a game that has called shoal.net.enable.
type network struct {
	session   *netplay.Session
	connector *netplay.Connector
	seed      uint64     // the world's, as the scripts were first loaded
	watched   []string   // that whose changes are collected
	changes   []change   // since the last frame
	seats     []seatInfo // on their way to Lua
}

// request is what shoal.send puts in a tick's input, in a game with a network.
type request struct {
	Name  string
	Parts []netplay.Part
}

func (request) StableName() string { return "script.request" }

// notice is the message behind shoal.net.tell.
type notice struct {
	Name string
	To   int
	Data *bind.Data
}

func (notice) StableName() string { return "script.notice" }

// Recipient is for package netplay.
func (n notice) Recipient() int { return n.To }

type networkOptions struct {
	bind.ByName
	Game string
	// With "rollback", every machine runs the whole game, and only input travels.
	Mode                      networkMode
	Players, Interval, Budget int
	// For the rollback mode: the ticks before a player's own input counts, and the most that watch.
	Delay, Spectators int
	Radius            float32
	Linger            float64
	// The most seconds by which a player's queries and shots are judged in the past: 0.5, or at most 1.
	MaxLag *float64
	// Where players send datagrams: the server's public "HOST:PORT", "stun:HOST:PORT" to ask for that, or "off".
	UDP string
}

// maxLag returns the option of package netplay, to which zero is the default.
func (o networkOptions) maxLag() time.Duration {
	if o.MaxLag == nil {
		return 0
	}
	return cmp.Or(time.Duration(geom.Int32(*o.MaxLag*1000))*time.Millisecond, -1)
}

// seatInfo is an entry of shoal.net.players.
type seatInfo struct {
	Player int
	Name   string
	Away   bool
}

// playing is whenever the game has begun.
const playing = bind.Ticking | outside

func (p *program) networkAPI() []bind.Func {
	return append(slices.Concat(p.replicationAPI(), p.connectionAPI(), p.lobbyAPI()),
		def("shoal.net.enable(options?)", bind.Loading,
			"Makes the game one that can be hosted and joined. Where the rules run, the events \"joined\" {player, name, back}\n"+
				"and \"left\" {player, for_good} then come, and commands are handled only there.", p.enableNetwork),
		def("shoal.net.tell(event, data?, player?)", bind.Ticking, "Sends an event from the server to every player's machine, or to one's. On a client it does nothing.", in3out1(p.tellPlayers)),
		def("shoal.net.player(): integer?", playing, "Returns who plays on this machine: nil on a dedicated server, and while joining.\n"+
			"In a rollback match, ticks cannot ask.", in0out2(func() (vm.Value, error) {
			player, err := p.ownPlayer()
			return playerValue(player), err
		})),
		def("shoal.net.players()", playing, "Returns the seats that are taken, in order.", in0out1(p.seats)),
		def("shoal.net.player_name(player): string?", playing, "Returns a player's name, or nil if the seat is empty.", in1out1(p.playerName)),
		def("shoal.net.is_server()", playing, "Reports whether the rules run here: on a server, alone, or anywhere in a rollback match.",
			in0out1(func() bool { return p.network == nil || p.network.session.Decides() })),
		def("shoal.net.status()", outside,
			"Returns \"playing\", or on a client \"joining\", \"paused\" or \"stopped\"; and the seconds from an input to the server's answer.", in0out2(p.netStatus)),
	)
}

func (p *program) countNetworkPlayersFromOne() {
	bind.Enum[networkMode](p.Codec, "replicated", "rollback")
	bind.CountFromOne[netplay.Joined](p.Codec, "player")
	bind.CountFromOne[netplay.Left](p.Codec, "player")
	bind.CountFromOne[netplay.Owner](p.Codec, "player")
	bind.CountFromOne[seatInfo](p.Codec, "player")
}

func (h *host) netSession() netplay.Session {
	if h.network == nil {
		return netplay.Session{Connected: true}
	}
	return *h.network.session
}

func (h *host) netStatus() (status string, delay float64) {
	switch s := h.netSession(); {
	case s.Stopped:
		return "stopped", 0
	case !s.Connected:
		return "joining", 0
	case s.Paused:
		return "paused", s.Delay.Seconds()
	default:
		return "playing", s.Delay.Seconds()
	}
}

func playerValue(player int) vm.Value {
	if player < 0 {
		return vm.Nil
	}
	return vm.Int(player + 1)
}

func (p *program) enableNetwork(r networkOptions) error {
	if !linked.Network {
		return errors.New("this build has no network, since no script names it: write shoal.net out in one")
	}
	if p.started && p.network == nil {
		return errors.New("a reload cannot add a network: start the game again")
	}
	err := p.app.Use(netplay.Plugin(netplay.Options{
		Mode: netplay.Mode(r.Mode), Delay: r.Delay, Spectators: r.Spectators,
		Game: r.Game, Players: r.Players, Radius: r.Radius, Interval: r.Interval, Budget: r.Budget,
		Linger: time.Duration(geom.Int32(r.Linger*1000)) * time.Millisecond,
		MaxLag: r.maxLag(), UDP: r.UDP,
	}), netplay.Command[request](), netplay.Message[notice](),
		netplay.Resource[matchState](), netplay.Resource[playerStates](netplay.OwnerOnly()))
	if err == nil && p.network == nil {
		p.network = &network{session: ecs.ReadResource[netplay.Session](p.world), connector: netplay.ConnectorOf(p.world), seed: p.world.Seed()}
		p.app.Add(app.Startup, "script.seed", p.seedSystem, app.Before("script.start"))
		p.app.Add(app.Tick, "script.network", p.networkSystem, app.Before(Update))
		p.app.Add(app.Frame, "script.changes", p.changesSystem)
	}
	return err
}

// seats returns a list that lasts until the next call.
func (p *program) seats() []seatInfo {
	n := p.network
	if n == nil {
		return nil
	}
	n.seats = n.seats[:0]
	for i, s := range ecs.ReadResource[netplay.Roster](p.world).Seats {
		if s.Taken {
			n.seats = append(n.seats, seatInfo{i, s.Name, s.Away})
		}
	}
	return n.seats
}

func (p *program) playerName(player seat) vm.Value {
	seats := p.seats()
	if i := slices.IndexFunc(seats, func(s seatInfo) bool { return s.Player == int(player) }); i >= 0 {
		return p.VM.String(seats[i].Name)
	}
	return vm.Nil
}

func (p *program) tellPlayers(name string, data *bind.Data, player bind.Optional[seat]) error {
	switch {
	case p.network == nil:
		return errNoNetwork
	case !p.network.session.Decides():
		return nil // a handler of the kit's events runs here too, and the server has told already
	}
	err := p.checkSendable(name)
	if err == nil {
		ecs.SenderOf[notice](p.world).Send(notice{name, int(player.Or(-1)), data})
	}
	return err
}

// holdBack drops the events that a predicted system has sent in a partial pass, as the
// world drops those of Go.
func (p *program) holdBack(before int) {
	if p.app.Pass() == app.PartialPass {
		for _, m := range p.memory.Mail[before:] {
			p.Release(m.Data, ecs.Entity{})
		}
		p.memory.Mail = p.memory.Mail[:before]
	}
}

// networkSystem hands the scripts who has come and gone, what players ask, and what
// the server tells.
func (h *host) networkSystem(s *app.Setup) func() {
	w := s.World()
	session := h.network.session
	joins := ecs.ReceiverOf[netplay.Joined](s)
	leaves := ecs.ReceiverOf[netplay.Left](s)
	notices := ecs.ReceiverOf[notice](s)
	requests := input.CommandsOf[request](s)
	bindings := ecs.ReadResource[input.Map](w)
	isLocal := func(player int) bool {
		if session.Rollback { // where all machines must do the same
			return !netplay.IsRemote(w, player)
		}
		return player == session.Player || session.Role <= netplay.Host && player < bindings.Players()
	}
	news := func(p *program) {
		if !session.Decides() {
			p.ownTables()
		}
		for _, j := range joins.Read() {
			p.callHandlers(joinedEvent, bind.Show(p.Codec, j))
		}
		for _, left := range leaves.Read() {
			p.callHandlers(leftEvent, bind.Show(p.Codec, left))
		}
		for _, n := range notices.Read() {
			if session.Rollback || session.Role != netplay.Dedicated && (n.To < 0 || isLocal(n.To)) {
				p.callHandlers(n.Name, p.Import(n.Data))
			}
		}
	}
	return func() {
		if !session.Decides() || len(joins.Peek())+len(leaves.Peek())+len(notices.Peek()) > 0 {
			s.Fail(h.run(bind.Ticking, news))
		}
		if session.Decides() && h.fault == nil {
			for player, r := range requests.All() {
				s.Fail(h.grant(r, player, isLocal(player)))
			}
		}
	}
}

// grant runs a command's handler. What another machine has sent may be of any shape,
// so an error that it causes does not stop the match.
func (h *host) grant(r request, player int, local bool) error {
	run := h.program.commands[r.Name]
	if run == nil {
		return nil
	}
	data := new(bind.Data)
	data.SetParts(r.Parts)
	err := h.program.do(bind.Ticking, func(p *program) { p.invoke(run.Value(), p.Import(data), playerValue(player)) })
	if err != nil && !local {
		h.app.Outlet().Logger().Warn("a player's command failed", "player", player+1, "command", r.Name, "cause", asError(err).Error())
		return nil
	}
	return h.absorb(err)
}
