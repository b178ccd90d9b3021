package tiled

import (
	"image"
	"image/color"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/chunked"
)

func defaultStyle() Style {
	return Style{
		Visible:  true,
		Opacity:  1,
		Tint:     color.NRGBA{R: 255, G: 255, B: 255, A: 255},
		Parallax: geom.Vec2{X: 1, Y: 1},
		Blend:    "normal",
	}
}

// layers reads the layers of a map or of a group.
func (r *reader) layers(owner *element, parent *Layer) {
	for _, e := range owner.children {
		if r.err != nil {
			return
		}
		switch e.name {
		case "layer":
			r.tileLayer(e, r.layer(e, TileLayer, parent))
		case "objectgroup":
			r.objectLayer(e, r.layer(e, ObjectLayer, parent))
		case "imagelayer":
			l := r.layer(e, ImageLayer, parent)
			l.Image = r.image(e.child("image"))
			l.RepeatX = r.bool(e, "repeatx", false)
			l.RepeatY = r.bool(e, "repeaty", false)
			if !e.has("offsetx") && !e.has("offsety") { // as before Tiled 0.15
				l.Offset = l.Offset.Add(r.vec(e, "x", "y", geom.Vec2{}))
			}
		case "group":
			r.layers(e, r.layer(e, GroupLayer, parent))
		case "properties", "tileset", "editorsettings":
		default:
			r.warn(e, "<%s> is not supported, and is left out", e.name)
		}
	}
}

// layer adds a layer with what all kinds have in common.
func (r *reader) layer(e *element, kind LayerKind, parent *Layer) *Layer {
	s := defaultStyle()
	tint := r.color(e, "tintcolor", s.Tint)
	if text := e.str("tintcolor", ""); text != "" && text[0] != '#' {
		r.warn(e.at("tintcolor"), "the tint %s lacks its #, and is ignored, as in the editor", quote(text))
		tint = s.Tint
	}
	// Combine the layer's own style with that of its group.
	if parent != nil {
		s = parent.Style
	}
	s.Visible = r.bool(e, "visible", true) && s.Visible
	s.Opacity *= geom.Clamp(r.float(e, "opacity", 1), 0, 1)
	s.Offset = s.Offset.Add(r.vec(e, "offsetx", "offsety", geom.Vec2{}))
	s.Parallax = s.Parallax.Mul(r.vec(e, "parallaxx", "parallaxy", geom.Vec2{X: 1, Y: 1}))
	s.Blend = e.str("mode", s.Blend)
	times := func(a, b uint8) uint8 { return uint8((int(a)*int(b) + 127) / 255) }
	s.Tint = color.NRGBA{
		R: times(s.Tint.R, tint.R), G: times(s.Tint.G, tint.G), B: times(s.Tint.B, tint.B), A: times(s.Tint.A, tint.A),
	}

	l := &Layer{
		ID:         r.int(e, "id", 0),
		Name:       e.str("name", ""),
		Class:      e.str("class", ""),
		Kind:       kind,
		Parent:     parent,
		Style:      s,
		Properties: r.properties(e),
	}
	r.m.Layers = append(r.m.Layers, l)
	return l
}

func (r *reader) objectLayer(e *element, l *Layer) {
	l.TopDown = r.choice(e, "draworder", "topdown", "index") == 0
	l.Color = r.color(e, "color", color.NRGBA{R: 160, G: 160, B: 164, A: 255})
	for o := range e.all("object") {
		l.Objects = append(l.Objects, r.object(o, true))
	}
}

func (r *reader) tileLayer(e *element, l *Layer) {
	found := false
	for data := range e.all("data") {
		found = true
		if r.m.Infinite && isBlank(data.text) || data.child("chunk") != nil {
			for chunk := range data.all("chunk") {
				r.cells(l, data, chunk, r.area(chunk, image.Point{}))
			}
		} else {
			r.cells(l, data, data, r.area(e, r.m.Area.Size()))
		}
	}
	if !found && !r.m.Infinite {
		r.fail(e, "layer %q has no data", l.Name)
	}
}

// area reads the cells that a map, a layer or a chunk declares.
func (r *reader) area(e *element, size image.Point) image.Rectangle {
	var at image.Point
	if e.name != "map" {
		at.X = r.intIn(e, "x", 0, -chunked.MaxCoordinate, chunked.MaxCoordinate)
		at.Y = r.intIn(e, "y", 0, -chunked.MaxCoordinate, chunked.MaxCoordinate)
	}
	size.X = r.intIn(e, "width", size.X, 0, chunked.MaxCoordinate)
	size.Y = r.intIn(e, "height", size.Y, 0, chunked.MaxCoordinate)
	if int64(size.X)*int64(size.Y) > maxCells {
		r.fail(e.at("width"), "%s of %d x %d tiles is past the limit of %d tiles (16384 x 16384)", e.name, size.X, size.Y, maxCells)
		return image.Rectangle{}
	}
	area := image.Rectangle{at, at.Add(size)}
	if max(area.Max.X, area.Max.Y) > chunked.MaxCoordinate {
		r.fail(e, "%s reaches past the limit of %d tiles from the origin", e.name, chunked.MaxCoordinate)
	}
	return area
}
