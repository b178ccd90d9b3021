package netplay

import (
	"github.com/shoal/shoal/ecs"
)

// Children have the server's order on a client. Each is sent with the sibling before it, so
// that one which comes or goes changes only its neighbour.

// forgetSiblings starts a pass over the server's entities.
func (r *relations) forgetSiblings() {
	clear(r.before)
	clear(r.listed)
}

// siblingBefore returns the replicated child of parent that comes before e, if any.
func (r *relations) siblingBefore(e, parent ecs.Entity) ecs.Entity {
	if parent == (ecs.Entity{}) {
		return ecs.Entity{}
	}
	if !r.listed[parent] {
		r.listed[parent] = true
		var last ecs.Entity
		for child := range r.tree.Children(parent) {
			if r.replicated.Has(child) {
				r.before[child] = last
				last = child
			}
		}
	}
	return r.before[e]
}

// after returns the child of parent that a client's entity should follow, if any.
func (r *relations) after(e, parent ecs.Entity) ecs.Entity {
	if l := r.linked.Get(e); l != nil && r.tree.Parent(l.After) == parent {
		return l.After
	}
	return ecs.Entity{}
}

// isInOrder reports whether each child of a client's entity is right behind the sibling
// that it should follow, but for the client's own.
func (r *relations) isInOrder(parent ecs.Entity) bool {
	var last ecs.Entity
	for child := range r.tree.Children(parent) {
		if after := r.after(child, parent); after != last && after != (ecs.Entity{}) {
			return false
		}
		if r.linked.Has(child) {
			last = child
		}
	}
	return true
}

// orderChildren puts the children of a client's entity in the server's order. One whose
// sibling is out of sight starts a run of its own, and runs keep the order that they have.
func (r *relations) orderChildren(parent ecs.Entity) {
	if r.isInOrder(parent) {
		return
	}
	var firsts []ecs.Entity
	next := map[ecs.Entity]ecs.Entity{}
	for child := range r.tree.Children(parent) {
		if after := r.after(child, parent); after == (ecs.Entity{}) {
			firsts = append(firsts, child)
		} else {
			next[after] = child
		}
	}
	for _, first := range firsts {
		for child := first; child != (ecs.Entity{}); child = next[child] {
			r.tree.Detach(child)
			r.tree.Attach(child, parent)
		}
	}
}
