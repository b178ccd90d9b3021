package ldtk

import (
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/tiled"
)

// numberEntities gives the entities their ids ahead of time, since one may refer to a later one.
func (b *builder) numberEntities() {
	b.entityDefs = map[int]*entityDef{}
	for i, def := range b.defs.Entities {
		b.entityDefs[def.UID] = &b.defs.Entities[i]
	}
	b.objectIDs = map[string]int{}
	id := 0
	for _, l := range slices.Backward(b.level.Layers) {
		if l.Type != entityLayer {
			continue
		}
		for _, e := range l.Entities {
			id++
			b.objectIDs[e.IID] = id
		}
	}
}

func (b *builder) addEntities(l *tiled.Layer, stored *layerJSON) error {
	l.Kind = tiled.ObjectLayer
	l.Color = color.NRGBA{R: 160, G: 160, B: 164, A: 255}
	for i := range stored.Entities {
		e := &stored.Entities[i]
		o, err := b.entity(e, stored.GridSize, l.Offset)
		if err != nil {
			return fmt.Errorf("entity %s at %v, %v: %w", e.Identifier, e.At[0], e.At[1], err)
		}
		l.Objects = append(l.Objects, o)
	}
	return nil
}

func (b *builder) entity(e *entityJSON, gridSize int, offset geom.Vec2) (o *tiled.Object, err error) {
	def := cmp.Or(b.entityDefs[e.Def], new(entityDef))
	size := image.Pt(cmp.Or(e.Width, def.Width), cmp.Or(e.Height, def.Height))
	if min(size.X, size.Y) < 0 || max(size.X, size.Y) > maxSide {
		return nil, fmt.Errorf("it is %d x %d px, and each side must be from 0 to %d", size.X, size.Y, maxSide)
	}
	pivot := geom.XY(e.Pivot[0], e.Pivot[1])
	b.entities++
	o = &tiled.Object{
		ID: b.entities, Name: e.IID, Class: e.Identifier, Visible: true, Opacity: 1, File: b.source,
		Position: geom.XY(e.At[0], e.At[1]).Sub(vecOf(size).Mul(pivot)), Size: vecOf(size),
	}
	o.Properties, err = b.properties(e.Fields, gridSize, offset)
	if err != nil {
		return nil, err
	}
	if _, taken := o.Properties.Get("tags"); !taken && len(e.Tags) > 0 {
		tags := tiled.Property{Name: "tags", Kind: "list"}
		for _, tag := range e.Tags {
			tags.Members = append(tags.Members, tiled.Property{Kind: "string", Value: tag})
		}
		o.Properties = append(o.Properties, tags)
	}
	if e.Tile == nil {
		return o, nil
	}
	s, err := b.sheetOf(e.Tile.Tileset)
	if s == nil {
		return o, err
	}
	o.GID, err = b.pictures.fitted(look{image: s.image, src: e.Tile.rect(), size: size, mode: def.RenderMode, borders: def.Borders, pivot: pivot})
	if o.GID != 0 {
		o.Shape = tiled.TileObject
	}
	return o, err
}

func (r *tileRect) rect() image.Rectangle {
	box := cmp.Or([4]int{r.X, r.Y, r.W, r.H}, r.Old)
	return image.Rect(0, 0, box[2], box[3]).Add(image.Pt(box[0], box[1]))
}

// fieldReader turns the fields of something on one grid into properties.
type fieldReader struct {
	*builder
	gridSize int
	offset   geom.Vec2
}

// properties leaves out the fields that are null.
func (b *builder) properties(fields []fieldJSON, gridSize int, offset geom.Vec2) (all tiled.Properties, err error) {
	r := fieldReader{b, gridSize, offset}
	for _, f := range fields {
		p, err := r.property(f.Type, f.Value)
		if err != nil {
			return nil, fmt.Errorf("field %q is of type %.40s, but its value is %.40s", f.Identifier, f.Type, strings.Join(strings.Fields(string(f.Value)), " "))
		}
		if p.Kind != "null" {
			p.Name = f.Identifier
			all = append(all, p)
		}
	}
	return all, nil
}

func (r fieldReader) property(typ string, value json.RawMessage) (tiled.Property, error) {
	if value == nil || string(value) == "null" {
		return tiled.Property{Kind: "null"}, nil
	}
	if item, isArray := strings.CutPrefix(typ, "Array<"); isArray && !strings.HasPrefix(item, "Array<") {
		return r.list(strings.TrimSuffix(item, ">"), value)
	}
	switch typ {
	case "Int":
		var n float64
		err := json.Unmarshal(value, &n)
		return tiled.Property{Kind: "int", Value: strconv.FormatFloat(n, 'f', 0, 64)}, err
	case "Float":
		var x float64
		err := json.Unmarshal(value, &x)
		return tiled.Property{Kind: "float", Value: strconv.FormatFloat(x, 'g', -1, 64)}, err
	case "Bool":
		var on bool
		err := json.Unmarshal(value, &on)
		return tiled.Property{Kind: "bool", Value: strconv.FormatBool(on)}, err
	case "Point":
		return r.point(value)
	case "Tile":
		return r.tile(value)
	case "EntityRef":
		return r.reference(value)
	}

	p := tiled.Property{Kind: "string"}
	err := json.Unmarshal(value, &p.Value)
	_, enum, isEnum := strings.Cut(typ, "Enum.")
	switch {
	case isEnum:
		p.Type = enum
	case typ == "Color":
		p.Kind = "color"
	case typ == "FilePath" && p.Value != "":
		p.Kind = "file"
		p.Value = asset.Resolve(r.file, p.Value)
	case err != nil && typ != "String" && typ != "Multilines":
		r.warn("a field has the unsupported type %.40q, and is kept as text", typ)
		return tiled.Property{Kind: "string", Value: string(value)}, nil
	}
	return p, err
}

func (r fieldReader) list(typ string, value json.RawMessage) (tiled.Property, error) {
	list := tiled.Property{Kind: "list"}
	var items []json.RawMessage
	if err := json.Unmarshal(value, &items); err != nil {
		return list, err
	}
	for _, item := range items {
		p, err := r.property(typ, item)
		if err != nil {
			return list, err
		}
		list.Members = append(list.Members, p)
	}
	return list, nil
}

func whole(name string, n int) tiled.Property {
	return tiled.Property{Name: name, Kind: "int", Value: strconv.Itoa(n)}
}

func number(name string, x float32) tiled.Property {
	return tiled.Property{Name: name, Kind: "float", Value: strconv.FormatFloat(float64(x), 'g', -1, 32)}
}

// point gives a cell, and its middle in the map's pixels.
func (r fieldReader) point(value json.RawMessage) (tiled.Property, error) {
	var cell struct{ CX, CY int }
	err := json.Unmarshal(value, &cell)
	middle := vecOf(image.Pt(cell.CX, cell.CY)).Add(geom.XY(0.5, 0.5)).Scale(float32(r.gridSize)).Add(r.offset)
	members := tiled.Properties{whole("cx", cell.CX), whole("cy", cell.CY), number("x", middle.X), number("y", middle.Y)}
	return tiled.Property{Kind: "point", Members: members}, err
}

func (r fieldReader) tile(value json.RawMessage) (tiled.Property, error) {
	var tile tileRect
	err := json.Unmarshal(value, &tile)
	members := tiled.Properties{whole("x", tile.X), whole("y", tile.Y), whole("width", tile.W), whole("height", tile.H)}
	if s := r.sheets[tile.Tileset]; s != nil && s.Path != "" {
		members = append(members, tiled.Property{Name: "image", Kind: "file", Value: asset.Resolve(r.file, s.Path)})
	}
	return tiled.Property{Kind: "class", Type: "Tile", Members: members}, err
}

// reference gives the object of an entity in this level. For one in another it gives the
// level's asset and the entity's name.
func (r fieldReader) reference(value json.RawMessage) (tiled.Property, error) {
	var to struct{ EntityIID, LevelIID string }
	err := json.Unmarshal(value, &to)
	if id, here := r.objectIDs[to.EntityIID]; here {
		return tiled.Property{Kind: "object", Type: "EntityRef", Value: strconv.Itoa(id)}, err
	}
	members := tiled.Properties{{Name: "name", Kind: "string", Value: to.EntityIID}}
	if name, known := r.nameOfLevel[to.LevelIID]; known {
		members = append(members, tiled.Property{Name: "level", Kind: "file", Value: filekind.Join(r.file, name)})
	}
	return tiled.Property{Kind: "class", Type: "EntityRef", Members: members}, err
}
