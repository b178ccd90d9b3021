package input

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// seat is one local player.
type seat struct {
	routes  []route
	latches []latch // by action id
}

// route is a binding that is in force for a player, less the controls that a
// higher context, or another player's hold on the keyboard, hides.
type route struct {
	action *action
	binding
	waiting bool // the button was already held when the route came to be
}

// levels is the state of the devices as actions see it: it steps through a
// frame's events one by one, and leaves out the presses that were taken. Row 0
// also serves the keyboard, mouse and touch screen.
type levels struct {
	value [MaxPads][controlCount]float32
	muted [MaxPads][controlCount]bool
	wheel [4]float32 // part of a notch in each direction, not yet a press
}

// dragTaken reports whether c is a drag of a finger whose touch was taken.
func (l *levels) dragTaken(c Control) bool {
	return c >= DragLeft && c <= DragDown && l.muted[0][Touch]
}

// reroute works out each player's routes from the bindings and the stack.
func (m *Map) reroute(stack []Layer) error {
	if !m.stale && slices.Equal(stack, m.stack) {
		return nil
	}
	for _, l := range stack {
		if err := m.checkContext(l.Context); err != nil {
			return err
		}
	}
	m.stack, m.stale = append(m.stack[:0], stack...), false
	for player := range m.seats {
		old, routes := m.seats[player].routes, m.routesFor(player)
		for i, r := range routes {
			carried := slices.Contains(old, r)
			routes[i].waiting = !carried && !r.action.axis && m.level(player, r.controls[0]) > 0
		}
		m.seats[player].routes = routes
	}
	return nil
}

func (m *Map) routesFor(player int) []route {
	var routes []route
	for _, l := range slices.Backward(append([]Layer{{}}, m.stack...)) {
		if l.P != 0 && l.P != player+1 {
			continue
		}
		above := routes
		for _, a := range m.actions {
			list, own := m.listFor(Slot{Action: a.name, Context: l.Context, P: player + 1})
			for _, b := range list {
				routes = append(routes, route{action: a, binding: visible(b, above, own || player == m.keyboard)})
			}
		}
		if l.Opaque {
			break
		}
	}
	return routes
}

func visible(b binding, above []route, keyboard bool) binding {
	for i, c := range b.controls {
		hidden := slices.ContainsFunc(above, func(r route) bool {
			return r.mods&^b.mods == 0 && slices.Contains(r.controls[:], c)
		})
		if hidden || !keyboard && !c.IsPad() {
			b.controls[i] = 0
		}
	}
	return b
}

// level returns a control's value on the devices that a player holds.
func (m *Map) level(player int, c Control) float32 {
	if !c.IsPad() {
		return m.levels.value[0][c]
	}
	var most float32
	for slot := range MaxPads {
		if m.holder(slot) == player {
			most = max(most, m.levels.value[slot][c])
		}
	}
	return most
}

// read returns what a route gives at the present levels. The wheel has no level
// on an axis: it arrives as an impulse.
func (m *Map) read(player int, r *route) geom.Vec2 {
	var parts [4]float32
	for i, c := range r.controls {
		if !r.action.axis || !c.isWheel() {
			parts[i] = m.level(player, c)
		}
	}
	v := geom.Vec2{X: parts[0]}
	if r.action.axis {
		v = join(parts)
	}
	v = deaden(v, r.action.deadZone)
	r.waiting = r.waiting && v.X > 0
	if r.waiting || modifiers(&m.levels.value[0])&r.mods != r.mods {
		return geom.Vec2{}
	}
	return v
}

// join is the inverse of split.
func join(parts [4]float32) geom.Vec2 {
	return geom.Vec2{X: parts[1] - parts[0], Y: parts[3] - parts[2]}
}

// deaden applies a round dead zone, and limits the length to 1.
func deaden(v geom.Vec2, zone float32) geom.Vec2 {
	length := v.Len()
	if length <= zone {
		return geom.Vec2{}
	}
	return v.Unit().Scale(min((length-zone)/(1-zone), 1))
}

// settle gives each action the value that the present levels make. The cause is
// the event that changed them, if any.
func (m *Map) settle(cause Event) {
	for player := range m.seats {
		s := &m.seats[player]
		for i := range s.routes {
			r := &s.routes[i]
			l, v := &s.latches[r.action.id], m.read(player, r)
			if r.action.axis {
				l.sum = l.sum.Add(v)
			} else {
				l.sum.X = max(l.sum.X, v.X)
			}
		}
		for i := range s.latches {
			l := &s.latches[i]
			v := l.sum.Limit(1)
			if v == (geom.Vec2{}) {
				v = l.scripted
			}
			l.set(v, cause)
			l.sum = geom.Vec2{}
		}
	}
}

// follow steps through a frame's events, so that no press is lost however short,
// and then takes the devices' exact state.
func (m *Map) follow(d *Devices) {
	for player := range m.seats {
		for i := range m.seats[player].latches {
			m.seats[player].latches[i].beginFrame()
		}
	}
	for _, e := range d.events {
		m.apply(e, d)
	}
	for slot := range MaxPads {
		for c := KeyA; int(c) < controlCount; c++ {
			v, muted := *d.cell(slot, c), &m.levels.muted[slot][c]
			if *muted = *muted && v > defaultDeadZone; *muted || m.levels.dragTaken(c) {
				v = 0
			}
			m.levels.value[slot][c] = v
		}
	}
	m.settle(Event{})
}

func (m *Map) apply(e Event, d *Devices) {
	value, muted := &m.levels.value[e.Pad][e.Control], &m.levels.muted[e.Pad][e.Control]
	switch {
	case e.Kind == Release:
		if *value = *d.cell(e.Pad, e.Control); *value >= pressPoint || *muted {
			*value = 0
		}
	case e.Kind == Press && e.Taken:
		*value, *muted = 0, true
	case e.Taken || m.levels.dragTaken(e.Control):
		return
	case e.Kind == Press:
		if *value, *muted = *d.cell(e.Pad, e.Control), false; *value < pressPoint {
			*value = 1 // let go again within the frame
		}
	case e.Kind == Scroll:
		m.scroll(e)
	case e.Kind == Scripted && e.Player < len(m.seats):
		m.seats[e.Player].latches[m.lookup(e.Action).id].scripted = e.Amount
	default:
		return
	}
	m.settle(e)
}

// scroll gives axes the exact turn, and buttons a tap for each whole notch.
func (m *Map) scroll(e Event) {
	turn := split(e.Amount)
	for player := range m.seats {
		s := &m.seats[player]
		for _, r := range s.routes {
			var parts [4]float32
			for i, c := range r.controls {
				if c.isWheel() && r.action.axis && e.Mods&r.mods == r.mods {
					parts[i] = turn[c-WheelLeft]
				}
			}
			s.latches[r.action.id].push(join(parts))
		}
	}
	for i, part := range turn {
		left := &m.levels.wheel[i]
		for *left = min(*left+part, maxEdges/2); *left >= 1; *left-- {
			for _, level := range [...]float32{1, 0} {
				m.levels.value[0][WheelLeft+Control(i)] = level
				m.settle(e)
			}
		}
	}
}
