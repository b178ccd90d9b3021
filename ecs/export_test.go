package ecs

// AgeFreeIDs makes the next use of each free index its last, as four billion
// spawns would.
func (w *World) AgeFreeIDs() {
	for i, e := range w.ids.free {
		w.ids.free[i] = entityAt(e.Index(), lastGeneration)
	}
}
