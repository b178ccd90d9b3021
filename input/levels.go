package input

import "github.com/shoal/shoal/geom"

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

// level returns a control's value on the devices that a player holds.
func (m *Map) level(player int, c Control) float32 {
	if !c.IsPad() {
		return m.levels.value[0][c]
	}
	var level float32
	for slot := range MaxPads {
		if m.padOwner(slot) == player {
			level = max(level, m.levels.value[slot][c])
		}
	}
	return level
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
	v = applyDeadZone(v, r.action.deadZone)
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

// applyDeadZone applies a round dead zone, and limits the length to 1.
func applyDeadZone(v geom.Vec2, zone float32) geom.Vec2 {
	length := v.Len()
	if length <= zone {
		return geom.Vec2{}
	}
	return v.Unit().Scale(min((length-zone)/(1-zone), 1))
}

// updateActions gives each action the value that the present levels make. The cause is
// the event that changed them, if any.
func (m *Map) updateActions(cause Event) {
	for player := range m.players {
		s := &m.players[player]
		for i := range s.routes {
			r := &s.routes[i]
			s.latches[r.action.id].add(r.action, m.read(player, r))
		}
		if player == m.keyboard {
			for _, a := range m.actions {
				s.latches[a.id].add(a, a.driven)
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

// applyFrame steps through a frame's events, so that no press is lost however short,
// and then takes the devices' exact state.
func (m *Map) applyFrame(d *Devices) {
	for player := range m.players {
		for i := range m.players[player].latches {
			m.players[player].latches[i].beginFrame()
		}
	}
	for _, e := range d.events {
		m.applyEvent(e, d)
	}
	m.applyDriven()

	// A control whose press was taken stays muted until it is back in the dead zone.
	for slot := range MaxPads {
		for c := KeyA; int(c) < controlCount; c++ {
			v := *d.cell(slot, c)
			muted := &m.levels.muted[slot][c]
			*muted = *muted && v > defaultDeadZone
			if *muted || m.levels.dragTaken(c) {
				v = 0
			}
			m.levels.value[slot][c] = v
		}
	}
	m.updateActions(Event{})
}

// applyEvent moves the levels on by one event. The devices hold the state at the end of
// the frame, so their value is used only if it agrees with the event.
func (m *Map) applyEvent(e Event, d *Devices) {
	value := &m.levels.value[e.Pad][e.Control]
	muted := &m.levels.muted[e.Pad][e.Control]
	switch {
	case e.Kind == Release:
		*value = *d.cell(e.Pad, e.Control)
		if *value >= pressPoint || *muted {
			*value = 0
		}
	case e.Kind == Press && e.Taken:
		*value = 0
		*muted = true
	case e.Taken || m.levels.dragTaken(e.Control):
		return
	case e.Kind == Press:
		*value = *d.cell(e.Pad, e.Control)
		*muted = false
		if *value < pressPoint {
			*value = 1 // let go again within the frame
		}
	case e.Kind == Scroll:
		m.scroll(e)
	case e.Kind == Scripted && e.Player < len(m.players):
		m.players[e.Player].latches[m.lookup(e.Action).id].scripted = e.Amount
	default:
		return
	}
	m.updateActions(e)
}

// scroll gives axes the exact turn, and buttons a tap for each whole notch.
func (m *Map) scroll(e Event) {
	turn := split(e.Amount)
	for player := range m.players {
		s := &m.players[player]
		for _, r := range s.routes {
			var parts [4]float32
			for i, c := range r.controls {
				if c.isWheel() && r.action.axis && e.Mods&r.mods == r.mods {
					parts[i] = turn[c-WheelLeft]
				}
			}
			s.latches[r.action.id].addImpulse(join(parts))
		}
	}
	for i, part := range turn {
		// A tap is two edges, so more than maxEdges/2 notches could not be queued.
		notches := &m.levels.wheel[i]
		*notches = min(*notches+part, maxEdges/2)
		for ; *notches >= 1; *notches-- {
			for _, level := range [...]float32{1, 0} {
				m.levels.value[0][WheelLeft+Control(i)] = level
				m.updateActions(e)
			}
		}
	}
}
