package netplay

import (
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/netplay/internal/delta"
)

// An update is a delta against its base: the newest update that the client has acknowledged, or
// that went on the ordered stream. It has an entry for each slot that has changed since then, so it
// makes up for any that were lost between the two. Both ends hold only the newest state of a slot,
// and an undo log from which they get its state at the base.

// maxUndo bounds the changes and cells in a client's log. It is more than a full window of the
// largest updates that go as datagrams would leave, at a hundred cells for an entry of four bytes.
const maxUndo = 1 << 25

// slotState is what a slot holds. The zero value is an empty one.
type slotState struct {
	filled bool
	entity ecs.Entity // the server's; zero for resources
	values
}

// undoLog holds what slots were before the recent updates changed them.
type undoLog struct {
	changes []slotChange // oldest first
	cells   []delta.Cell // theirs, end to end
	oldest  []int32      // by slot: 1 + the index of its first change, or 0
}

type slotChange struct {
	update, slot int
	filled       bool
	entity       ecs.Entity
	has          kindSet
	from, to     int // in cells
}

// add keeps a copy of what a slot was before an update.
func (u *undoLog) add(update, slot int, was slotState) {
	from := len(u.cells)
	u.cells = append(u.cells, was.cells...)
	u.changes = append(u.changes, slotChange{update, slot, was.filled, was.entity, was.has, from, len(u.cells)})
	u.oldest = grown(u.oldest, slot+1)
	if u.oldest[slot] == 0 {
		u.oldest[slot] = int32(len(u.changes))
	}
}

// rebase forgets the changes of the updates up to a base.
func (u *undoLog) rebase(base int) {
	n := 0
	for n < len(u.changes) && u.changes[n].update <= base {
		u.oldest[u.changes[n].slot] = 0
		n++
	}
	if n == 0 {
		return
	}
	cells := u.changes[n-1].to
	u.cells = slices.Delete(u.cells, 0, cells)
	u.changes = slices.Delete(u.changes, 0, n)
	for i := len(u.changes) - 1; i >= 0; i-- {
		c := &u.changes[i]
		c.from -= cells
		c.to -= cells
		u.oldest[c.slot] = int32(i + 1)
	}
}

// atBase returns what a slot was at the base, if it has changed since. The cells must not be written.
func (u *undoLog) atBase(slot int) (was slotState, changed bool) {
	if slot >= len(u.oldest) || u.oldest[slot] == 0 {
		return slotState{}, false
	}
	c := &u.changes[u.oldest[slot]-1]
	return slotState{c.filled, c.entity, values{c.has, u.cells[c.from:c.to:c.to]}}, true
}
