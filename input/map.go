package input

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/suggest"
)

// MaxPlayers is the most players on one machine.
const MaxPlayers = 8

const defaultDeadZone = 0.2

// Map holds the actions, their bindings and which player has which device, and makes
// each tick's input from them. It lives outside the simulation: use it while
// setting up and from per-frame systems, never from a tick. It is not safe for
// concurrent use.
type Map struct {
	actions     []*action
	tickActions int      // how many of them reach ticks
	contexts    []string // declared, apart from the base one
	bound       map[Slot][]binding
	defaults    map[Slot][]binding
	stale       bool // the routes must be worked out again

	players   []localPlayer
	keyboard  int          // the player at the keyboard, mouse and touch screen
	padPlayer [MaxPads]int // the player who holds each pad, plus one; 0 to go by slot
	levels    levels
	stack     []Layer // as last routed
	capture   capture
	driven    []driven

	devices   *Devices // for the names of controls
	described map[Slot]description

	toWorld func(screen geom.Vec2) geom.Vec2 // nil if the two are the same
	file    *inputFile
	notices []string // the command types declared with Notice
	outbox  []addressed

	sources [originCount]Source
	latest  Tick
	history Source   // during Resimulate
	spare   State    // what a partial pass uses in place of the world's
	only    []string // scratch for its list of systems
}

type action struct {
	name     string
	axis     bool
	perFrame bool
	deadZone float32
	id       int       // in Map.actions
	index    int       // in Player.Actions, unless perFrame
	driven   geom.Vec2 // by Map.Drive
}

// Slot names one list of bindings.
type Slot struct {
	Action  string
	Context string // empty for the base context
	// P is the N of "pN" in a file: 1 for the first player. A player's own list
	// replaces the one with P 0, which serves all the others.
	P int
}

// Option adjusts an action as it is declared. The zero value changes nothing.
type Option struct{ apply func(*action) }

// DeadZone sets how far a stick or trigger moves, from 0 to below 1, before it
// counts. The default is 0.2. The travel beyond it is stretched to start from 0.
func DeadZone(travel float32) Option { return Option{func(a *action) { a.deadZone = travel }} }

// PerFrame keeps an action out of the ticks, and so out of hashes, recordings
// and the network. It suits the camera and menus. Read it with [FrameActionOf].
func PerFrame() Option { return Option{func(a *action) { a.perFrame = true }} }

func newMap() *Map {
	m := &Map{bound: map[Slot][]binding{}, defaults: map[Slot][]binding{}, devices: new(Devices), described: map[Slot]description{}}
	m.SetPlayers(1)
	return m
}

// define declares an action, or gives a declared one new bindings and options.
func (m *Map) define(name string, axis bool, list string, options []Option) error {
	if err := checkName(name); err != nil {
		return err
	}

	// Work on a copy, so that an error changes nothing.
	a := action{name: name, axis: axis, deadZone: defaultDeadZone, id: len(m.actions), index: m.tickActions}
	old := m.lookup(name)
	if old != nil {
		a = *old
	}
	for _, option := range options {
		if option.apply != nil {
			option.apply(&a)
		}
	}
	switch {
	case !(a.deadZone >= 0 && a.deadZone < 1):
		return fmt.Errorf("a dead zone is from 0 to below 1, not %v", a.deadZone)
	case old != nil && (old.axis != axis || old.perFrame != a.perFrame):
		return fmt.Errorf("it is already declared as another kind of action")
	}
	bindings, err := parseBindings(list, &a)
	if err != nil {
		return err
	}
	if old != nil {
		*old = a
	} else {
		m.add(&a)
	}
	m.bound[Slot{Action: name}] = bindings
	m.defaults[Slot{Action: name}] = bindings
	m.stale = true
	return nil
}

func (m *Map) add(a *action) {
	m.actions = append(m.actions, a)
	if !a.perFrame {
		m.tickActions++
	}
	for i := range m.players {
		m.players[i].latches = append(m.players[i].latches, latch{})
	}
}

// checkName refuses what could not be written in a file.
func checkName(name string) error {
	if name == "" || name == pointerAction || isPlayerWord(name) ||
		strings.ContainsFunc(name, isBlank) || strings.ContainsAny(name, "#/[]") {
		return fmt.Errorf(`a name is one word without # / [ ], other than "pointer" and "p1", "p2" and so on`)
	}
	return nil
}

func (m *Map) lookup(name string) *action {
	for _, a := range m.actions {
		if a.name == name {
			return a
		}
	}
	return nil
}

// find is lookup with an error, whose hint also considers the names in also.
func (m *Map) find(name string, also ...string) (*action, error) {
	if a := m.lookup(name); a != nil {
		return a, nil
	}
	return nil, fmt.Errorf("unknown action %q%s", name, suggest.Hint(name, append(m.Actions(), also...)))
}

func (m *Map) checkContext(name string) error {
	if name == "" || slices.Contains(m.contexts, name) {
		return nil
	}
	return fmt.Errorf("unknown context %q%s", name, suggest.Hint(name, m.contexts))
}

// Actions returns the names of all actions, in the order of their declaration.
func (m *Map) Actions() []string {
	names := make([]string, len(m.actions))
	for i, a := range m.actions {
		names[i] = a.name
	}
	return names
}

// TickActions returns the names of the values in [Player.Actions], in order. A
// recording or a handshake keeps it, to notice when a game's actions change.
func (m *Map) TickActions() []string {
	return slices.DeleteFunc(m.Actions(), func(name string) bool { return m.lookup(name).perFrame })
}

// Players returns the number of players on this machine.
func (m *Map) Players() int { return len(m.players) }

// SetPlayers sets the number of players on this machine; it starts at 1. A lone
// player holds every gamepad. Among several, the pad in slot i goes to player i
// until [Map.AssignPad] says otherwise. It panics unless n is from 1 to MaxPlayers.
func (m *Map) SetPlayers(n int) {
	if n < 1 || n > MaxPlayers {
		panic(fmt.Sprintf("input: SetPlayers(%d): a machine has from 1 to %d players", n, MaxPlayers))
	}
	for len(m.players) < n {
		m.players = append(m.players, localPlayer{latches: make([]latch, len(m.actions))})
	}
	m.players = m.players[:n]
	m.stale = true
}

// AssignPad gives the gamepad in a slot, now or later, to a player, counted from
// 0. It panics unless the slot is from 0 to MaxPads-1.
func (m *Map) AssignPad(slot, player int) {
	if slot < 0 || slot >= MaxPads {
		panic(fmt.Sprintf("input: AssignPad: slot %d is not from 0 to %d", slot, MaxPads-1))
	}
	m.padPlayer[slot] = player + 1
}

// AssignKeyboard gives the keyboard, mouse and touch screen to a player, counted
// from 0. Other players still get the keys in their own lists of bindings.
func (m *Map) AssignKeyboard(player int) {
	m.keyboard = player
	m.stale = true
}

// padOwner returns the player who has the gamepad in a slot.
func (m *Map) padOwner(slot int) int {
	switch {
	case m.padPlayer[slot] != 0:
		return m.padPlayer[slot] - 1
	case len(m.players) == 1:
		return 0
	}
	return slot
}

// Fires reports whether an event presses or releases an action in the base
// context, for any player, and the direction that it stands for: (1, 0) for a
// button. It lets a menu take an event and still follow the player's bindings.
func (m *Map) Fires(e Event, action string) (direction geom.Vec2, ok bool) {
	if e.Kind == Scripted {
		return e.Amount, e.Action == action
	}
	if e.Kind != Press && e.Kind != Release {
		return geom.Vec2{}, false
	}
	for p := range len(m.players) + 1 {
		for _, b := range m.bound[Slot{Action: action, P: p}] {
			i := slices.Index(b.controls[:], e.Control)
			switch {
			case i < 0 || e.Kind == Press && e.Mods&b.mods != b.mods:
			case b.isAxis():
				return [...]geom.Vec2{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}}[i], true
			default:
				return geom.Vec2{X: 1}, true
			}
		}
	}
	return geom.Vec2{}, false
}
