package script

import (
	"errors"
	"log/slog"
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/script/internal/bind"
)

var errNoNetwork = errors.New("call shoal.network first, at the top level")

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

// network is what the host keeps for a game that has called shoal.network.
type network struct {
	session *netplay.Session
	watched []string // the components whose changes are collected
	changes []change // since the last frame
}

type change struct {
	component string
	entity    ecs.Entity
}

type watcher struct {
	component string
	run       *lua.LFunction
}

// request is what shoal.send puts in a tick's input, in a game with a network.
type request struct {
	Name  string
	Parts []part
}

// notice is the message behind shoal.tell.
type notice struct {
	Name  string
	To    int
	Parts []part
}

func (notice) StableName() string { return "ScriptNotice" }

// Recipient is for package netplay.
func (n notice) Recipient() int { return n.To }

type (
	networkRules struct {
		Game                      string
		Players, Interval, Budget int
		Radius                    float32
		Linger                    float64
	}
	replicateOptions struct {
		OwnerOnly, Interpolated bool
		Step                    float64
	}
	shareOptions struct {
		Player             int
		Avatar, Everywhere bool
	}
)

func (p *program) networkAPI() []bind.Func {
	const playing = bind.Ticking | outside
	return []bind.Func{
		def("shoal.network(rules?)", bind.Loading,
			"Makes the game one for --serve and --join. Where the rules run, the events \"joined\" {player, name, back}\n"+
				"and \"left\" {player, for_good} then come, and commands are handled only there.", p.useNetwork),
		def("shoal.replicate(component, options?)", bind.Loading,
			"Sends a component of each shared entity to clients. It may have no table field. A step rounds its numbers.", p.replicate),
		def("shoal.on_change(component, handler: fun(e: shoal.Entity))", bind.Loading,
			"Calls a function in the frame after a replicated component has come, changed or gone.", p.onChange),
		def("Entity:share(options?)", bind.Ticking,
			"Sends this entity to the clients near it, or everywhere. It may be a player's, and the avatar that the player steers.", p.share),
		def("Entity:player(): integer?", playing, "Returns the player whose entity this is, if it is anyone's.", p.ownerOf),
		def("shoal.tell(event, data?, player?)", bind.Ticking, "Sends an event from the server to every player's machine, or to one's.", p.tellPlayers),
		def("shoal.player(): integer?", playing, "Returns who plays on this machine: nil on a dedicated server, and while joining.",
			func() lua.LValue { return playerValue(p.netSession().Player) }),
		def("shoal.player_name(player): string?", playing, "Returns a player's name, or nil if the seat is empty.", p.playerName),
		def("shoal.is_server()", playing, "Reports whether the rules run here: on a server, or alone.",
			func() bool { return p.netSession().Role != netplay.Client }),
	}
}

func (h *host) netSession() netplay.Session {
	if h.network == nil {
		return netplay.Session{}
	}
	return *h.network.session
}

func playerValue(player int) lua.LValue {
	if player < 0 {
		return lua.LNil
	}
	return lua.LNumber(player + 1)
}

func (p *program) useNetwork(r networkRules) error {
	if p.started && p.network == nil {
		return errors.New("a reload cannot add a network: start the game again")
	}
	err := p.app.Use(netplay.Plugin(netplay.Rules{
		Game: r.Game, Players: r.Players, Radius: r.Radius, Interval: r.Interval, Budget: r.Budget,
		Linger: time.Duration(geom.Int32(r.Linger*1000)) * time.Millisecond,
	}), netplay.Command[request](), netplay.Message[notice]())
	if err == nil && p.network == nil {
		p.network = &network{session: ecs.ReadResource[netplay.Session](p.world)}
		p.app.Add(app.Tick, "script.network", p.networkSystem, app.Before(Update))
		p.app.Add(app.Frame, "script.changes", p.changesSystem)
	}
	return err
}

func (p *program) replicate(component string, o replicateOptions) error {
	if p.network == nil {
		return errNoNetwork
	} else if len(p.versions[component]) > 1 {
		return errors.New("a reload cannot change the fields of a replicated component: start the game again")
	}
	options := []netplay.Option{netplay.Quantized(o.Step)}
	if o.OwnerOnly {
		options = append(options, netplay.OwnerOnly())
	}
	if o.Interpolated {
		options = append(options, netplay.Interpolated())
	}
	return netplay.ComponentNamed(component, options...)(p.app)
}

func (p *program) onChange(component string, run *lua.LFunction) error {
	n := p.network
	if n == nil {
		return errNoNetwork
	}
	if !slices.Contains(n.watched, component) {
		note := func(e ecs.Entity) { n.changes = append(n.changes, change{component, e}) }
		if err := netplay.OnChangeNamed(component, note)(p.app); err != nil {
			return err
		}
		n.watched = append(n.watched, component)
	}
	p.watchers = append(p.watchers, watcher{component, run})
	return nil
}

func (p *program) share(e bind.Living, o shareOptions) error {
	switch {
	case p.network == nil:
		return errNoNetwork
	case o.Player < 0 || o.Avatar && o.Player == 0:
		return errors.New("it needs a player, counted from 1")
	}
	ecs.StoreOf[netplay.Replicated](p.world).Set(e.Entity, netplay.Replicated{Everywhere: o.Everywhere})
	if owners := ecs.StoreOf[netplay.Owner](p.world); o.Player > 0 {
		owners.Set(e.Entity, netplay.Owner{Player: o.Player - 1})
	} else {
		owners.Remove(e.Entity)
	}
	if avatars := ecs.StoreOf[netplay.Avatar](p.world); o.Avatar {
		avatars.Set(e.Entity, netplay.Avatar{})
	} else {
		avatars.Remove(e.Entity)
	}
	p.Moves++
	return nil
}

func (p *program) ownerOf(e bind.Living) lua.LValue {
	if p.network != nil {
		if owner := ecs.ReaderOf[netplay.Owner](p.world).Get(e.Entity); owner != nil {
			return playerValue(owner.Player)
		}
	}
	return lua.LNil
}

func (p *program) playerName(player int) lua.LValue {
	if p.network != nil {
		if seats := ecs.ReadResource[netplay.Roster](p.world).Seats; player >= 1 && player <= len(seats) && seats[player-1].Taken {
			return lua.LString(seats[player-1].Name)
		}
	}
	return lua.LNil
}

func (p *program) tellPlayers(name string, data *bind.Table, player int) error {
	switch {
	case p.network == nil:
		return errNoNetwork
	case p.network.session.Role == netplay.Client:
		return errors.New("only the server can tell: a client asks with shoal.send")
	}
	err := p.checkSendable(name)
	if err == nil {
		ecs.SenderOf[notice](p.world).Send(notice{name, max(player, 0) - 1, flatten(nil, data)})
	}
	return err
}

// holdBack drops the events that a predicted system has sent while it repeated a tick.
func (h *host) holdBack(before int) {
	if h.network != nil && h.network.session.Again {
		h.memory.Mail = h.memory.Mail[:before]
	}
}

// networkSystem hands the scripts who has come and gone, what players ask, and what
// the server tells.
func (h *host) networkSystem(s *app.Setup) func() {
	w, session := s.World(), h.network.session
	joins, leaves, notices := ecs.ReceiverOf[netplay.Joined](s), ecs.ReceiverOf[netplay.Left](s), ecs.ReceiverOf[notice](s)
	requests, bindings := input.CommandsOf[request](s), ecs.ReadResource[input.Map](w)
	isLocal := func(player int) bool {
		return player == session.Player || session.Role <= netplay.Host && player < bindings.Players()
	}
	news := func(p *program, l *lua.LState) {
		for _, j := range joins.Read() {
			j.Player++
			p.callHandlers(l, "joined", bind.Show(p.Codec, j))
		}
		for _, left := range leaves.Read() {
			left.Player++
			p.callHandlers(l, "left", bind.Show(p.Codec, left))
		}
		for _, n := range notices.Read() {
			if session.Role != netplay.Dedicated && (n.To < 0 || isLocal(n.To)) {
				data, _ := unflatten(n.Parts)
				p.callHandlers(l, n.Name, p.CopyTable(data))
			}
		}
	}
	return func() {
		if s.Fail(h.run(bind.Ticking, news)); session.Role != netplay.Client && h.fault == nil {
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
	data, _ := unflatten(r.Parts)
	err := h.program.do(bind.Ticking, func(p *program, l *lua.LState) { p.invoke(l, run, p.CopyTable(data), playerValue(player)) })
	if err != nil && !local {
		slog.Warn("a player's command failed", "player", player+1, "command", r.Name, "cause", asError(err).Error())
		return nil
	}
	return h.absorb(err)
}

func (h *host) changesSystem(s *app.Setup) func() {
	s.World()
	body := func(p *program, l *lua.LState) {
		for _, c := range h.network.changes {
			for _, w := range p.watchers {
				if w.component == c.component {
					p.invoke(l, w.run, p.Entity(c.entity))
				}
			}
		}
	}
	return func() {
		if len(h.network.changes) > 0 {
			s.Fail(h.run(bind.Framing, body))
			h.network.changes = h.network.changes[:0]
		}
	}
}
