package input

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Source makes or changes the input of a tick, just before the tick's systems read it.
// It gets what the sources before it have made, and may read, change or replace that.
// It must not keep in, but may [Tick.CopyFrom] it.
type Source func(tick uint64, in *Tick)

// Origin is the place of a [Source] in the order in which a live tick asks them. A tick
// that is run again asks none of them: see [Resimulate].
type Origin uint8

// The origins, first to last.
const (
	fromDevices   Origin = iota // the local players' actions, pointers and commands
	fromFile                    // [Play]: replaces their actions and pointers
	FromGame                    // [Map.Supply]: a bot, or a test
	FromNetwork                 // sends the local input, and adds the other players
	FromRecording               // replaces it all

	originCount
)

// SetSource gives an origin its source, in place of any that it had. Nil removes it.
func (m *Map) SetSource(o Origin, source Source) { m.sources[o] = source }

// Supply sets the game's own source, [FromGame]. Just before a tick runs, f gets the
// input that this machine's devices or input file made, and may read, change or replace
// it. The result is what goes to a server, and into a recording. A nil f ends that.
func (m *Map) Supply(f func(tick uint64, in *Tick)) { m.SetSource(FromGame, f) }

// Latest returns the input that the latest live tick began with, whatever has happened
// to [State] since. Do not change it. It is good until the next tick.
func (m *Map) Latest() *Tick { return &m.latest }

// Resimulate is [app.App.Resimulate] with history as the only source. History must fill
// in the whole of each tick's input.
//
// A partial pass has no snapshot to tell it what was held before its first tick, so
// history is asked for the tick before that one too. It leaves [State] as it was.
func Resimulate(a *app.App, r app.Resimulation, history Source) error {
	w := a.World()
	mustBeInstalled(w)
	m := ecs.ResourceOf[Map](w)
	m.history = history
	defer func() { m.history = nil }()
	if len(r.Only) > 0 {
		m.only = append(m.only[:0], BeginTick)
		m.only = append(m.only, r.Only...)
		r.Only = m.only

		// Work in the spare state, and swap the live one back afterwards.
		state := ecs.ResourceOf[State](w)
		m.spare, *state = *state, m.spare
		defer func() { m.spare, *state = *state, m.spare }()
		first := ecs.ReadResource[app.Clock](w).Tick - uint64(r.Ticks)
		history(first-1, &state.Now)
	}
	return a.Resimulate(r)
}

// fill makes the input of a tick, from the sources of its pass.
func (m *Map) fill(pass app.Pass, tick uint64, in *Tick) {
	switch {
	case pass == app.LivePass:
		for _, source := range m.sources {
			if source != nil {
				source(tick, in)
			}
		}
		m.latest.CopyFrom(in)
	case m.history != nil:
		m.history(tick, in)
	default:
		in.CopyFrom(&m.latest)
	}
}

// deviceSource returns the first source, which starts each tick's input afresh.
func (m *Map) deviceSource(d *Devices) Source {
	return func(_ uint64, in *Tick) {
		in.Players = resize(in.Players, len(m.players))
		for player := range in.Players {
			p := &in.Players[player]
			p.Actions = resize(p.Actions, m.tickActions)
			p.Commands = p.Commands[:0]
			p.Pointer = geom.Vec2{}
			m.takeActions(p, player, d)
		}
		for _, c := range m.outbox {
			if c.player < len(in.Players) {
				p := &in.Players[c.player]
				p.Commands = append(p.Commands, c.Command)
			}
		}
		m.outbox = m.outbox[:0]
	}
}

// fileSource is the source of an input file.
func (m *Map) fileSource(tick uint64, in *Tick) {
	m.file.seek(tick)
	for player := range in.Players {
		p := &in.Players[player]
		for _, a := range m.actions {
			if !a.perFrame {
				p.Actions[a.index] = m.file.values[fileKey{player, a}]
			}
		}
		p.Pointer = m.file.values[fileKey{player: player}]
	}
}

// takeActions gives a player the actions and the pointer that wait for a tick.
func (m *Map) takeActions(p *Player, player int, d *Devices) {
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
	if m.toWorld != nil {
		p.Pointer = m.toWorld(at)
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

// SetScreenToWorld says how a point of the logical screen becomes the point of the
// world that a tick gets as its pointer. With nil, which is the default, the two are
// the same. render.Plugin sets it to Canvas.ToWorld; a game with a projection of its
// own, such as an isometric one, replaces that afterwards.
func (m *Map) SetScreenToWorld(toWorld func(screen geom.Vec2) geom.Vec2) { m.toWorld = toWorld }
