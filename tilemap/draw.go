package tilemap

import (
	"image"
	"slices"
	"strings"
	"time"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/tiled"
)

// DrawOptions say how a map is drawn outside a world. The zero value draws it
// as the editor does at rest, without shapes.
type DrawOptions struct {
	// Time is how far the tiles' animations have run.
	Time time.Duration
	// Scroll is how far the middle of the view is from the map's parallax origin.
	Scroll geom.Vec2
	// Hide names layers and groups to leave out, in any letter case.
	Hide []string
	// Shapes also draws the objects that are not tiles: outlines and text.
	Shapes bool
}

// Draw adds what is visible of the map to a list, in the map's own pixels.
func (m *Map) Draw(list *draw.List, o DrawOptions) { m.draw(list, o, nil) }

func (m *Map) draw(list *draw.List, o DrawOptions, offsets []rowOffsets) {
	p := painter{Map: m, time: o.Time, shapes: o.Shapes, area: m.Source.Area, filter: m.filter}
	if o.Shapes {
		p.fonts = render.NewFonts(nil)
	}
	for i := range m.layers {
		if l := &m.layers[i]; l.Visible && !isNamed(l.Layer, o.Hide) {
			view := list.Visible()
			if offsets != nil {
				p.rowOffsets = offsets[i]
				view = view.Grow(2)
			}
			p.paint(list, view, l, l.shift(o.Scroll))
		}
	}
}

// isNamed reports whether a layer, or a group above it, has one of the names.
func isNamed(l *tiled.Layer, names []string) bool {
	if l == nil {
		return false
	}
	named := slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, l.Name) })
	return named || isNamed(l.Parent, names)
}

// shift returns how far a layer is moved by its offset and its parallax.
func (l *layer) shift(scroll geom.Vec2) geom.Vec2 {
	return l.Offset.Add(scroll.Sub(scroll.Mul(l.Parallax)))
}

// painter turns layers into quads.
type painter struct {
	*Map
	edits  edits
	area   image.Rectangle
	time   time.Duration
	shapes bool
	filter draw.Filter
	// fonts is nil to leave out text.
	fonts *render.Fonts
	// inWorld leaves out the objects that are entities.
	inWorld bool
	// sorter, if not nil, takes the quads in place of the list.
	sorter *render.Canvas
	// shadedAs is the entity whose material the sorter draws with.
	shadedAs ecs.Entity

	// The layer being painted, what moves it, and the part of it that shows.
	list       *draw.List
	layer      *layer
	shift      geom.Vec2
	rowOffsets rowOffsets
	view       geom.Rect

	// chunk is the one at chunkAt; it may be scratch.
	chunk   *tileChunk
	chunkAt image.Point
	scratch tileChunk
	outline []geom.Vec2
}

// paint draws the part of a layer that shows in view, when the layer is moved by shift.
func (p *painter) paint(list *draw.List, view geom.Rect, l *layer, shift geom.Vec2) {
	p.upload.Do(p.makeImages)
	p.list = list
	p.layer = l
	p.shift = shift
	p.view = view.Move(shift.Scale(-1))
	switch l.Kind {
	case tiled.TileLayer:
		p.tileLayer()
	case tiled.ObjectLayer:
		p.objectLayer()
	case tiled.ImageLayer:
		p.imageLayer()
	}
}

// quad draws a tile at a placement in the layer.
func (p *painter) quad(t *tile, at placement, tint draw.Color) {
	t = p.frameAt(t, p.time)
	if t == nil || t.image == nil {
		return
	}
	q := draw.Quad{
		Image: t.image, Src: t.src,
		Pos: at.pos.Add(p.shift), Right: at.right, Down: at.down,
		Tint: tint, Blend: p.layer.blend, Filter: p.filter,
	}
	if p.sorter != nil {
		p.sorter.SortedAs(p.shadedAs, p.layer.renderLayer, q.Bounds().Max.Y, q)
	} else {
		p.list.Quad(q)
	}
}

func (p *painter) objectLayer() {
	for _, o := range p.layer.objects {
		if !o.bounds.Grow(pointRadius).Overlaps(p.view) || p.inWorld && p.layer.spawns(o.Object) {
			continue
		}
		switch t := p.tile(o.GID); {
		case t != nil:
			p.quad(t, p.objectPlacement(o.Object, t), p.layer.tint.Fade(o.Opacity))
		case o.Text != nil && p.fonts != nil && p.sorter == nil:
			p.text(o.Object)
		case p.shapes:
			p.shape(o.Object)
		}
	}
}

// text draws a text object in the built-in font.
func (p *painter) text(o *tiled.Object) {
	t := o.Text
	style := render.TextStyle{Size: float32(t.Size), Color: colorOf(t.Color).Fade(p.layer.Opacity * o.Opacity)}
	switch t.AlignX {
	case "center":
		style.Align = render.AlignCenter
		style.Anchor.X = 0.5
	case "right":
		style.Align = render.AlignRight
		style.Anchor.X = 1
	}
	switch t.AlignY {
	case "center":
		style.Anchor.Y = 0.5
	case "bottom":
		style.Anchor.Y = 1
	}
	if t.Wrap {
		style.Width = o.Size.X
	}
	if t.Bold {
		style.Font = render.BoldFont
	}
	at := p.Source.Grid.Project(o.Position).Add(p.shift)
	p.list.Push()
	p.list.Transform(geom.Rotation(o.Rotation).Then(geom.Translation(at)))
	p.fonts.Draw(p.list, t.Value, o.Size.Mul(style.Anchor), style)
	p.list.Pop()
}

// pointRadius is that of the dot which stands for an object with no extent.
const pointRadius = 4

func (p *painter) shape(o *tiled.Object) {
	p.outline = p.appendOutline(p.outline[:0], o)
	for i := range p.outline {
		p.outline[i] = p.outline[i].Add(p.shift)
	}
	color := colorOf(p.layer.Color).Fade(p.layer.Opacity * o.Opacity)
	switch box := boundsOf(p.outline); {
	case box.Min == box.Max:
		p.list.Circle(box.Min, pointRadius, draw.Fill(color))
	case o.Shape == tiled.Polyline:
		p.list.Path(p.outline, draw.Stroke(color, 2))
	default:
		p.list.Polygon(p.outline, draw.Fill(color.Fade(0.2)))
		p.list.Polygon(p.outline, draw.Stroke(color, 2))
	}
}

// maxRepeats bounds the copies of a repeated image along one axis.
const maxRepeats = 1 << 11

func (p *painter) imageLayer() {
	l := p.layer
	if l.image == nil {
		return
	}
	size := l.image.Size()
	copies := func(repeat bool, lo, hi, side float32) (first, last int) {
		if !repeat {
			return 0, 0
		}
		first = floorDiv(lo, side)
		return first, min(floorDiv(hi, side), first+maxRepeats)
	}
	x0, x1 := copies(l.RepeatX, p.view.Min.X, p.view.Max.X, size.X)
	y0, y1 := copies(l.RepeatY, p.view.Min.Y, p.view.Max.Y, size.Y)
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			if box := geom.RectAt(vecOf(image.Pt(x, y)).Mul(size), size); box.Overlaps(p.view) {
				q := draw.QuadOf(l.image, l.image.Bounds(), box.Move(p.shift))
				q.Tint = l.tint
				q.Blend = l.blend
				q.Filter = p.filter
				p.list.Quad(q)
			}
		}
	}
}

// floorDiv returns a/b rounded down, and clamped so that sums of it cannot overflow.
func floorDiv(a, b float32) int {
	return int(geom.Int32(geom.Clamp(geom.Floor(a/b), -1<<28, 1<<28)))
}
