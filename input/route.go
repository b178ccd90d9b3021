package input

import "slices"

// localPlayer is one local player.
type localPlayer struct {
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
	m.stack = append(m.stack[:0], stack...)
	m.stale = false
	for player := range m.players {
		old := m.players[player].routes
		routes := m.routesFor(player)
		// A button that is held as its route appears must be released before it fires.
		for i, r := range routes {
			carried := slices.Contains(old, r)
			routes[i].waiting = !carried && !r.action.axis && m.level(player, r.controls[0]) > 0
		}
		m.players[player].routes = routes
	}
	return nil
}

// routesFor walks the stack from its top down to the base context.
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

// visible returns b without the controls that a route above it uses and, unless the
// player has the keyboard, without all that are not a gamepad's.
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
