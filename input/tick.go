package input

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// Tick is the whole input of one tick. It is plain data: the same values give
// the same world, whether they came from devices, a file or the network.
type Tick struct {
	Players []Player
}

// Player is one player's share of a [Tick].
type Player struct {
	// Actions is in the order of [Map.TickActions]. A button uses X alone. Those
	// beyond its length read as zero.
	Actions  []geom.Vec2
	Pointer  geom.Vec2 // in the world
	Commands []Command // in the order of sending
}

// Command is a typed command in the form in which it is stored and sent. Games
// use [SenderOf] and [CommandsOf].
type Command struct {
	Type string // its name, as [SenderOf] describes
	JSON string
}

// CopyFrom makes t equal to src. They share nothing afterwards, and t's memory is
// reused.
func (t *Tick) CopyFrom(src *Tick) {
	t.Players = resize(t.Players, len(src.Players))
	for i, from := range src.Players {
		to := &t.Players[i]
		to.Actions = append(to.Actions[:0], from.Actions...)
		to.Commands = append(to.Commands[:0], from.Commands...)
		to.Pointer = from.Pointer
	}
}

func (t *Tick) value(player, index int) geom.Vec2 {
	if player < 0 || player >= len(t.Players) || index >= len(t.Players[player].Actions) {
		return geom.Vec2{}
	}
	return t.Players[player].Actions[index]
}

// State is the resource that holds the running tick's input, and that of the
// tick before, from which presses and releases follow.
type State struct {
	Now, Before Tick
}

// StableName leaves the name "State" free for a game's own use.
func (State) StableName() string { return "InputState" }

// Pointer returns a player's pointer in the world, or zero if there is no such
// player. Players count from 0.
func (s *State) Pointer(player int) geom.Vec2 {
	if player < 0 || player >= len(s.Now.Players) {
		return geom.Vec2{}
	}
	return s.Now.Players[player].Pointer
}

// advance makes the input of a tick.
func (m *Map) advance(s *State, tick uint64, d *Devices) {
	if m.file != nil {
		m.file.seek(tick)
	}
	s.Now.Players = resize(s.Now.Players, len(m.players))
	for player := range s.Now.Players {
		p := &s.Now.Players[player]
		p.Actions = resize(p.Actions, m.tickActions)
		p.Commands = p.Commands[:0]
		p.Pointer = geom.Vec2{}
		if m.file != nil {
			m.fromFile(p, player)
		} else {
			m.fromDevices(p, player, d)
		}
	}
	for _, c := range m.outbox {
		if c.player < len(s.Now.Players) {
			p := &s.Now.Players[c.player]
			p.Commands = append(p.Commands, c.Command)
		}
	}
	m.outbox = m.outbox[:0]
	if m.supply != nil {
		m.supply(tick, &s.Now)
	}
}

func (m *Map) fromFile(p *Player, player int) {
	for _, a := range m.actions {
		if !a.perFrame {
			p.Actions[a.index] = m.file.values[fileKey{player, a}]
		}
	}
	p.Pointer = m.file.values[fileKey{player: player}]
}

func (m *Map) fromDevices(p *Player, player int, d *Devices) {
	at, pointed := d.Pointer()
	for _, a := range m.actions {
		if a.perFrame {
			continue
		}
		e := m.players[player].latches[a.id].take()
		p.Actions[a.index] = e.value
		if e.byPointer && isDown(e.value) {
			at = e.at // a click counts where it was made
		}
	}
	if !pointed || player != m.keyboard {
		return
	}
	p.Pointer = at
	if m.lens.ToWorld != nil {
		p.Pointer = m.lens.ToWorld(at)
	}
}

// dropEdges drops the presses that wait for a tick.
func (m *Map) dropEdges() {
	for player := range m.players {
		for i := range m.players[player].latches {
			m.players[player].latches[i].dropEdges()
		}
	}
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
