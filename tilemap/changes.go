package tilemap

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/tiled"
)

// Change is an edit of a cell that gave or took a tile that collides.
type Change struct {
	// X and Y are the cell.
	X, Y int32
	// Bounds is the box, in the world, around the cell and the shapes of both its tiles.
	Bounds geom.Rect
}

// Changes returns the edits of the last tick that may have changed what collides, in the
// order made, so that what is derived from a map can follow it. All reports that the whole
// map was replaced, as by a hot reload. The result is that of the last run of [Refresh],
// and is valid until the next.
func (l Level) Changes() (changes []Change, all bool) {
	if in := l.levels.reader.Get(l.Entity); in != nil {
		return in.changed, in.renewed
	}
	return nil, false
}

// noteChange records that a cell of a layer has changed between two tiles.
func (in *Instance) noteChange(m *Map, l *layer, x, y int, tiles ...tiled.GID) {
	box := m.Source.Grid.Cell(x, y)
	box = box.Union(box.Move(l.Offset))
	var corners [roundCorners + 4]geom.Vec2
	for _, gid := range tiles {
		t := m.cellTile(l, gid)
		if t == nil {
			continue
		}
		for _, p := range t.parts {
			placed := t.appendPlaced(corners[:0], p.points, m.cellPlacement(t, gid, x, y))
			box = box.Union(boundsOf(placed).Move(l.Offset))
		}
	}
	in.changing = append(in.changing, Change{int32(x), int32(y), box.Move(in.origin)})
}

// publishChanges begins a tick: what was changing has changed.
func (in *Instance) publishChanges() {
	in.changed, in.changing = in.changing, in.changed[:0]
	in.renewed = in.renewing
	in.renewing = false
}
