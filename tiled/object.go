package tiled

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/geom"
)

// object reads an object of a layer or, if inLayer is false, a shape of a tile.
func (r *reader) object(e *element, inLayer bool) *Object {
	o := r.applyTemplate(e, inLayer, r.mapTile)
	o.ID = r.int(e, "id", 0)
	o.File = e.file
	o.Line = e.line
	tile := r.m.Tile(o.GID)
	if tile == nil || !inLayer {
		return &o
	}
	// A tile object inherits from its tile what it does not set.
	if o.Class == "" {
		o.Class = tile.Class
	}
	if o.Size.X == 0 {
		o.Size.X = float32(tile.Src.Dx())
	}
	if o.Size.Y == 0 {
		o.Size.Y = float32(tile.Src.Dy())
	}
	o.Properties = o.Properties.inherit(tile.Properties)
	return &o
}

func (r *reader) mapTile(gid GID) *Tile { return r.m.Tile(gid) }

// applyTemplate returns the object of e's template, with what e overrides. find looks a
// GID up in the numbering of e's file; the result's GID is in the numbering of the map.
// needTile is false for the shapes of tiles, which are read before the map has all its tilesets.
func (r *reader) applyTemplate(e *element, needTile bool, find func(GID) *Tile) Object {
	o := Object{Visible: true, Opacity: 1}
	if name := e.str("template", ""); name != "" {
		o = r.template(e.at("template"), name, needTile)
	}
	o.Name = e.str("name", o.Name)
	if class := e.class(); class != "" {
		o.Class = class
	}
	o.Position = r.vec(e, "x", "y", o.Position)
	o.Size = r.vec(e, "width", "height", o.Size)
	if e.has("rotation") {
		o.Rotation = float32(float64(r.float(e, "rotation", 0)) * (math.Pi / 180))
	}
	o.Visible = r.bool(e, "visible", o.Visible)
	o.Opacity = geom.Clamp(r.float(e, "opacity", o.Opacity), 0, 1)
	o.Properties = r.properties(e).inherit(o.Properties)
	r.shape(e, &o)
	if gid := attrValue(r, e, "gid", 0, "a tile number", parseGID); gid.Plain() != 0 {
		o.Shape = TileObject
		if !needTile {
			return o
		}
		if tile := find(gid); tile != nil {
			o.GID = tile.GID() | gid.Flags()
		} else {
			r.fail(e.at("gid"), "an object has tile %d, which is in no tileset", gid.Plain())
		}
	}
	return o
}

func parseGID(text string) (GID, error) {
	v, err := parseWhole(text)
	if err != nil || v < 0 || v > math.MaxUint32 {
		return 0, errValue
	}
	return GID(v), nil
}

func (r *reader) shape(e *element, o *Object) {
	for _, c := range e.children {
		switch c.name {
		case "ellipse":
			o.Shape = Ellipse
		case "capsule":
			o.Shape = Capsule
		case "point":
			o.Shape = Point
		case "polygon":
			o.Shape = Polygon
			o.Points = r.points(c)
		case "polyline":
			o.Shape = Polyline
			o.Points = r.points(c)
		case "text":
			o.Shape = TextBox
			o.Text = r.text(c)
		case "properties":
		default:
			r.warn(c, "the shape <%s> is not supported, and is read as a rectangle", c.name)
		}
	}
}

func (r *reader) points(e *element) (points []geom.Vec2) {
	for pair := range strings.FieldsSeq(e.str("points", "")) {
		first, second, _ := strings.Cut(pair, ",")
		x, errX := parseFloat(first)
		y, errY := parseFloat(second)
		if errX != nil || errY != nil {
			r.fail(e, "a %s has %s where a point belongs", e.name, quote(pair))
			return nil
		}
		points = append(points, geom.Vec2{X: x, Y: y})
	}
	return points
}

func (r *reader) text(e *element) *Text {
	return &Text{
		Value:     string(e.text),
		Font:      e.str("fontfamily", "sans-serif"),
		Size:      r.int(e, "pixelsize", 16),
		Color:     r.color(e, "color", color.NRGBA{A: 255}),
		Wrap:      r.bool(e, "wrap", false),
		Bold:      r.bool(e, "bold", false),
		Italic:    r.bool(e, "italic", false),
		Underline: r.bool(e, "underline", false),
		Strikeout: r.bool(e, "strikeout", false),
		AlignX:    e.str("halign", "left"),
		AlignY:    e.str("valign", "top"),
	}
}

type templateKey struct {
	path     string
	needTile bool
}

// template returns the object of the template that from names.
func (r *reader) template(from *element, name string, needTile bool) Object {
	key := templateKey{asset.Resolve(from.file, name), needTile}
	if o, ok := r.templates[key]; ok {
		return o
	}
	if i := slices.Index(r.openTemplates, key.path); i >= 0 {
		r.fail(from, "templates form a circle: %s -> %s", strings.Join(r.openTemplates[i:], " -> "), key.path)
	} else if len(r.openTemplates) >= maxDepth {
		r.fail(from, "templates are nested more than %d deep", maxDepth)
	}
	root := r.open(from, "template", name)
	if root == nil {
		return Object{}
	}
	e := root.child("object")
	if e == nil {
		r.fail(root, "the template has no object")
		return Object{}
	}
	r.openTemplates = append(r.openTemplates, key.path)
	o := r.applyTemplate(e, needTile, func(gid GID) *Tile { return r.templateTile(root, gid) })
	r.openTemplates = r.openTemplates[:len(r.openTemplates)-1]
	r.templates[key] = o
	return o
}

// templateTile finds a tile by a template's own numbering. If the map lacks
// the template's tileset, it gains it.
func (r *reader) templateTile(template *element, gid GID) *Tile {
	e := template.child("tileset")
	if e == nil {
		return nil
	}
	id := int(gid.Plain()) - r.intIn(e, "firstgid", 1, 1, maxGID)
	path := asset.Resolve(e.file, e.str("source", ""))
	first := GID(1)
	for _, s := range r.m.Tilesets {
		if s.Path == path {
			return s.Tile(id)
		}
		first = max(first, s.end())
	}
	return r.addTileset(e, first).Tile(id)
}
