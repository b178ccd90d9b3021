package ui

import (
	"cmp"

	"github.com/shoal/shoal/geom"
)

// Align places a widget in room that is larger than it needs.
type Align uint8

// The alignments. Start is the left or the top.
const (
	// Auto fills a column's width, and centres in a row's height. Along a box it is Start.
	Auto Align = iota
	Start
	Center
	End
	// Stretch fills the room across a box. Along one, it widens the gaps.
	Stretch
)

// share returns the part of the spare room that goes before what is aligned.
func (a Align) share(auto float32) float32 {
	switch a {
	case Auto:
		return auto
	case Center:
		return 0.5
	case End:
		return 1
	}
	return 0
}

// fit says how a widget's width may differ from its natural one.
type fit uint8

const (
	filling fit = iota // a field or a slider: it takes a row's spare room too
	hugging            // a button: it fills a column, and keeps its width in a row
	elastic            // text: as hugging, but it gives way in a row that is too full
	boxed              // a box: as elastic, and it fills a row's height
	rigid              // a picture: it is never stretched unless that is asked for
)

// request is what a widget asks of a layout.
type request struct {
	Cell
	fit     fit
	natural geom.Vec2
}

func (q *request) size() geom.Vec2 {
	return geom.XY(cmp.Or(q.Width, q.natural.X), cmp.Or(q.Height, q.natural.Y))
}

// extent sums up what a layout's widgets asked for.
type extent struct {
	natural geom.Vec2
	count   int     // of cells along the layout; in a column, a row of them counts once
	growth  float32 // the sum of their Grow
	// In a row, the widths before any growth: of all cells, and of those that may give way.
	basis, elastic float32
}

// layout hands out the cells of a column or a row, in one pass. Growth and alignment
// depend on widgets that are yet to come, so they go by what the last frame asked for.
type layout struct {
	origin, room   geom.Vec2
	gap            float32
	horizontal     bool
	align, justify Align
	measures       bool // natural widths matter, so text must be measured

	known, found extent  // in the last frame, and so far in this
	pen          float32 // where the next cell starts along the layout, from origin
	spacing      float32 // gap, and what justify adds to it
	spare        float32 // the room along it that known leaves; negative if too full

	// A column's cells come in rows, of one cell unless Row or Grid has asked for more.
	indent     float32
	columns    []float32 // the widths of the row being filled
	grid       bool      // every row has those columns
	used       int
	x          float32
	top, depth float32 // of the row being filled
}

// start places the pen, once the fields above it are set.
func (l *layout) start() {
	gaps := float32(max(l.known.count-1, 0))
	l.spare = l.room.Y - l.known.natural.Y
	if l.horizontal {
		l.spare = l.room.X - l.known.basis - gaps*l.gap
	}
	l.spacing = l.gap
	if l.known.growth > 0 || l.spare <= 0 {
		return
	}
	l.pen = l.justify.share(0) * l.spare
	if l.justify == Stretch && gaps > 0 {
		l.spacing += l.spare / gaps
	}
}

func (l *layout) endRow() {
	l.used = 0
	if !l.grid {
		l.columns = l.columns[:0]
	}
}

// grown returns the part of the spare room that goes to a cell.
func (l *layout) grown(grow float32) float32 {
	if grow <= 0 || l.spare <= 0 {
		return 0
	}
	return l.spare * grow / max(l.known.growth, grow)
}

// peek returns the cell that a request would get next.
func (l *layout) peek(q *request) geom.Rect {
	if l.horizontal {
		return l.peekInRow(q)
	}
	size := q.size()
	at := geom.XY(l.indent, l.pen)
	room := l.room.X - l.indent
	if l.used > 0 {
		at = geom.XY(l.x, l.top)
	}
	if len(l.columns) > 0 {
		room = l.columns[l.used]
	} else {
		size.Y += l.grown(q.Grow)
	}
	align := cmp.Or(q.Align, l.align)
	if q.Width == 0 && (align == Stretch || align == Auto && q.fit != rigid) {
		size.X = room
	}
	size.X = min(size.X, room)
	at.X += align.share(0.5) * (room - size.X)
	return geom.RectAt(l.origin.Add(at), size)
}

// flex returns a cell's width in a row before growth, its growth, and whether it gives way.
// One that is told to grow starts from nothing, so equal shares make equal widths.
func (q *request) flex() (basis, grow float32, yields bool) {
	switch {
	case q.Width > 0 || q.Grow > 0:
		return q.Width, max(q.Grow, 0), false
	case q.fit == filling:
		return q.natural.X, 1, true
	}
	return q.natural.X, 0, q.fit == elastic || q.fit == boxed
}

func (l *layout) peekInRow(q *request) geom.Rect {
	width, grow, yields := q.flex()
	if yields && l.spare < 0 && l.known.elastic > 0 {
		width *= max(1+l.spare/l.known.elastic, 0)
	}
	size := geom.XY(width+l.grown(grow), q.size().Y)
	room := max(l.room.Y, size.Y)
	align := cmp.Or(q.Align, l.align)
	if q.Height == 0 && (align == Stretch || align == Auto && q.fit == boxed) {
		size.Y = room
	}
	return geom.RectAt(l.origin.Add(geom.XY(l.pen, align.share(either[float32](q.fit == boxed, 0, 0.5))*(room-size.Y))), size)
}

// advance moves past the cell that a request was given.
func (l *layout) advance(q *request, cell geom.Rect) {
	size := q.size()
	found := &l.found
	gap := either(found.count > 0, l.gap, 0)
	if l.horizontal {
		basis, grow, yields := q.flex()
		found.count++
		found.growth += grow
		found.basis += basis
		found.elastic += either(yields, basis, 0)
		found.natural = geom.XY(found.natural.X+gap+size.X, max(found.natural.Y, size.Y))
		l.pen += cell.Size().X + l.spacing
		return
	}

	// A row is as deep as its deepest cell.
	if l.used == 0 {
		found.count++
		found.natural.Y += gap
		l.top = l.pen
		l.x = l.indent
		l.depth = 0
	}
	found.natural.Y += max(size.Y-l.depth, 0)
	l.depth = max(l.depth, size.Y)
	l.pen = l.top + max(l.depth, cell.Size().Y) + l.spacing
	across := float32(max(len(l.columns), 1))
	found.natural.X = max(found.natural.X, l.indent+across*size.X+(across-1)*l.gap)
	if len(l.columns) == 0 {
		found.growth += max(q.Grow, 0)
		return
	}
	l.x += l.columns[l.used] + l.gap
	l.used++
	if l.used == len(l.columns) {
		l.endRow()
	}
}

// split divides the next row of a column, as [Context.Row] describes.
func (l *layout) split(widths []float32) {
	l.grid = false
	l.endRow()
	whole := l.room.X - l.indent - l.gap*float32(len(widths)-1)
	spare := whole
	flexible := float32(0)
	for _, w := range widths {
		if w <= 0 {
			w = 0
			flexible++
		} else if w <= 1 {
			w *= whole
		}
		spare -= w
		l.columns = append(l.columns, w)
	}
	for i, w := range l.columns {
		if w == 0 {
			l.columns[i] = max(spare, 0) / flexible
		}
	}
}
