package ui

import (
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
)

// navigate moves the focus by the step or tab that no widget used.
func (c *Context) navigate(w *window) {
	n := len(w.items)
	at := w.focusIndex()
	if c.keyboard == w && c.now.back && !w.options.Menu {
		c.keyboard = nil
	}

	// A phone's keyboard takes room, and the field that it types into must stay in sight.
	if c.safeChanged && at >= 0 && w.focus == c.edit.id {
		w.reveal(w.items[at])
	}

	// Choose the item to focus.
	from := at
	switch {
	case n == 0:
		return
	case at < 0:
		at = w.successor()
	case w.refocused:
		from = -1
	case c.keyboard != w:
		return
	case c.now.tab != 0:
		at = (at + c.now.tab + n) % n
	case c.now.step != geom.Vec2{} && c.edit.id == 0:
		at = w.neighbour(at, c.now.step)
	default:
		return
	}
	it := w.items[at]
	w.focus = it.id
	if c.keyboard != w && !w.refocused {
		return
	}
	if from >= 0 && from != at {
		c.play(it.skin, focused)
	}

	// Tab into a field begins typing there.
	if c.now.tab != 0 && it.field {
		c.edit.pending = w.focus
	}
	w.reveal(it)
}

// successor returns the item that takes the focus from one that has gone. If most others
// have stayed, as when a potion is drunk, it is the one in its place. On a new page it is the first.
func (w *window) successor() int {
	at := slices.IndexFunc(w.formerItems, func(it item) bool { return it.id == w.focus })
	if at < 0 {
		return 0
	}
	shown := make(map[id]bool, len(w.items))
	for _, it := range w.items {
		shown[it.id] = true
	}
	stayed := 0
	for _, it := range w.formerItems {
		stayed += either(shown[it.id], 1, 0)
	}
	if 2*stayed < len(w.formerItems) {
		return 0
	}
	return min(at, len(w.items)-1)
}

// neighbour returns the item that lies next in a direction. It looks in the scrolling area
// that has the focus, and then in each one round that. Up and down wrap round.
func (w *window) neighbour(from int, direction geom.Vec2) int {
	here := w.items[from].rect
	for scope := w.items[from].area; ; scope = w.areas[scope].parent {
		if found := w.nearest(here, direction, scope, from); found >= 0 {
			return found
		}
		if scope == 0 {
			break
		}
		view := w.areas[scope].view
		here = geom.Rect{Min: view.Clamp(here.Min), Max: view.Clamp(here.Max)}
	}
	if direction.Y == 0 {
		return from
	}

	// To wrap, look again from beyond the far end.
	bounds := here
	for _, it := range w.items {
		bounds = bounds.Union(it.rect)
	}
	here.Min.Y = either(direction.Y > 0, bounds.Min.Y, bounds.Max.Y) - direction.Y
	here.Max.Y = here.Min.Y
	return max(w.nearest(here, direction, anyArea, -1), 0)
}

// anyArea has nearest take every item where it lies, in sight or not.
const anyArea = -1

// nearest returns the item within a scope that is nearest ahead of a box, or -1.
func (w *window) nearest(here geom.Rect, direction geom.Vec2, scope, except int) int {
	// A gap across the direction counts for more than one along it, so the focus keeps to
	// its column; sideways, it leaves its row only at the end of that. Among those in
	// line, the one whose start is nearest wins.
	const tieWeight = 1e-3
	acrossWeight := either[float32](direction.X != 0, 1000, 3)
	turn := func(r geom.Rect) geom.Rect { // so that the direction is down
		r = axis(direction.X != 0).rect(r)
		if direction.X+direction.Y < 0 {
			r.Min.Y, r.Max.Y = -r.Max.Y, -r.Min.Y
		}
		return r
	}
	here = turn(here)
	best := -1
	least := float32(math.Inf(1))
	for i, it := range w.items {
		if i == except || !w.reachable(it, scope) {
			continue
		}
		there := turn(it.rect)
		along := there.Min.Y - here.Max.Y
		across := max(there.Min.X-here.Max.X+1, here.Min.X-there.Max.X+1, 0) // one that only touches is not in line
		cost := along + acrossWeight*across + tieWeight*geom.Abs(there.Min.X-here.Min.X)
		if along > -0.5 && cost < least { // it may touch, give or take rounding
			best = i
			least = cost
		}
	}
	return best
}

// reachable reports whether an item is inside an area, and in sight in any that lie between.
func (w *window) reachable(it item, scope int) bool {
	for i := it.area; i != scope && scope != anyArea; i = w.areas[i].parent {
		if i == 0 || !w.areas[i].view.Contains(it.rect.Center()) {
			return false
		}
	}
	return true
}
