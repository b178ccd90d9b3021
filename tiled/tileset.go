package tiled

import (
	"image"
	"slices"
	"time"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/chunked"
)

const maxGID = int(^flagBits)

func (s *Tileset) search(id int) (int, bool) {
	return slices.BinarySearchFunc(s.Tiles, id, func(t *Tile, id int) int { return t.ID - id })
}

// end returns the first GID after the tileset's.
func (s *Tileset) end() GID {
	if len(s.Tiles) == 0 {
		return s.First + 1
	}
	return s.Tiles[len(s.Tiles)-1].GID() + 1
}

// addTileset adds the tileset that e holds or names.
func (r *reader) addTileset(e *element, first GID) *Tileset {
	s := &Tileset{First: first}
	body := e
	if source := e.str("source", ""); source != "" {
		body = r.open(e.at("source"), "tileset", source)
		if body == nil {
			return s
		}
		s.Path = body.file
	}
	r.tileset(body, s)
	if int64(s.end()) > int64(maxGID)+1 {
		r.fail(e, "tileset %q has tile numbers past the limit of %d", s.Name, maxGID)
	}
	r.m.Tilesets = append(r.m.Tilesets, s)
	return s
}

// tileset reads a tileset's settings and tiles into s.
func (r *reader) tileset(e *element, s *Tileset) {
	s.Name = e.str("name", "")
	s.Class = e.str("class", "")
	s.Properties = r.properties(e)
	s.FitGrid = r.choice(e, "tilerendersize", "tile", "grid") == 1
	s.KeepAspect = r.choice(e, "fillmode", "stretch", "preserve-aspect-fit") == 1
	s.Anchor = r.anchor(e)
	if offset := e.child("tileoffset"); offset != nil {
		s.Offset.X = float32(r.intIn(offset, "x", 0, -maxTileSize, maxTileSize))
		s.Offset.Y = float32(r.intIn(offset, "y", 0, -maxTileSize, maxTileSize))
	}
	if grid := e.child("grid"); grid != nil && grid.str("orientation", "") == "isometric" {
		s.Isometric = true
		s.GridSize = image.Pt(r.intIn(grid, "width", 0, 1, maxTileSize), r.intIn(grid, "height", 0, 1, maxTileSize))
	}
	s.Image = r.image(e.child("image"))
	if s.Image != nil {
		size := image.Pt(r.intIn(e, "tilewidth", 0, 1, maxTileSize), r.intIn(e, "tileheight", 0, 1, maxTileSize))
		r.cut(e, s, size, r.intIn(e, "margin", 0, 0, maxTileSize), r.intIn(e, "spacing", 0, 0, maxTileSize))
		if count := r.int(e, "tilecount", len(s.Tiles)); count != len(s.Tiles) {
			r.warn(e.at("tilecount"), "tileset %q declares %d tiles, but its image holds %d", s.Name, count, len(s.Tiles))
		}
	}
	// Every tile must exist before any is read, since an animation may show a later one.
	r.addListed(e, s)
	for t := range e.all("tile") {
		if tile := s.Tile(r.int(t, "id", 0)); tile != nil && r.err == nil {
			r.tile(t, tile)
		}
	}
	r.terrainSets(e, s)
}

// anchor reads a tileset's object alignment. Its nine values run row by row over a 3 x 3 grid.
func (r *reader) anchor(e *element) geom.Vec2 {
	i := r.choice(e, "objectalignment", "unspecified", "topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright")
	switch {
	case i > 0:
		return geom.Vec2{X: float32((i-1)%3) / 2, Y: float32((i-1)/3) / 2}
	case r.m.Grid.Orientation == Isometric:
		return geom.Vec2{X: 0.5, Y: 1}
	}
	return geom.Vec2{Y: 1}
}

// cut divides a sheet into tiles. As in the editor, the image decides how many
// there are, and the margin is needed only at the top and on the left.
func (r *reader) cut(e *element, s *Tileset, size image.Point, margin, spacing int) {
	sheet := s.Image.Pixels.Bounds()
	columns := max(sheet.Dx()-margin+spacing, 0) / (size.X + spacing)
	rows := max(sheet.Dy()-margin+spacing, 0) / (size.Y + spacing)
	if !r.countTiles(e, columns*rows) {
		return
	}
	tiles := make([]Tile, columns*rows)
	s.Tiles = make([]*Tile, len(tiles))
	for id := range tiles {
		column, row := id%columns, id/columns
		at := image.Pt(margin+column*(size.X+spacing), margin+row*(size.Y+spacing))
		tiles[id] = Tile{ID: id, Tileset: s, Image: s.Image, Src: image.Rectangle{at, at.Add(size)}, Probability: 1}
		s.Tiles[id] = &tiles[id]
	}
}

// countTiles counts n more tiles against the limit, and reports whether to go on.
func (r *reader) countTiles(e *element, n int) bool {
	r.tiles += n
	if r.tiles > maxTiles {
		r.fail(e, "the tilesets together are past the limit of %d tiles", maxTiles)
	}
	return r.err == nil
}

// addListed adds the tiles that are listed, but are not on a sheet.
func (r *reader) addListed(e *element, s *Tileset) {
	var ids []int
	for t := range e.all("tile") {
		if id := r.intIn(t, "id", -1, 0, maxGID); id >= len(s.Tiles) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	if !r.countTiles(e, len(ids)) {
		return
	}
	for _, id := range ids {
		s.Tiles = append(s.Tiles, &Tile{ID: id, Tileset: s, Probability: 1})
	}
}

// tile reads what a tileset says of one tile: its class, properties, picture, shapes and animation.
func (r *reader) tile(e *element, t *Tile) {
	if class := e.class(); class != "" {
		t.Class = class
	}
	t.Probability = r.float(e, "probability", t.Probability)
	t.Properties = r.properties(e).inherit(t.Properties)
	if picture := r.image(e.child("image")); picture != nil {
		whole := picture.Pixels.Bounds()
		at := image.Pt(r.intIn(e, "x", 0, 0, whole.Dx()), r.intIn(e, "y", 0, 0, whole.Dy()))
		size := image.Pt(
			r.intIn(e, "width", whole.Dx(), 0, chunked.MaxCoordinate),
			r.intIn(e, "height", whole.Dy(), 0, chunked.MaxCoordinate),
		)
		t.Image = picture
		t.Src = image.Rectangle{at, at.Add(size)}.Intersect(whole)
	}
	for group := range e.all("objectgroup") {
		for o := range group.all("object") {
			if shape := r.object(o, false); shape.Shape != TileObject {
				t.Shapes = append(t.Shapes, shape)
			}
		}
	}
	for animation := range e.all("animation") {
		for f := range animation.all("frame") {
			id := r.int(f, "tileid", 0)
			milliseconds := r.intIn(f, "duration", 0, 0, 1<<30)
			frame := Frame{Tile: t.Tileset.Tile(id), Duration: time.Duration(milliseconds) * time.Millisecond}
			if frame.Tile == nil {
				r.fail(f, "the animation of tile %d shows tile %d, which is not in tileset %q", t.ID, id, t.Tileset.Name)
				return
			}
			t.Frames = append(t.Frames, frame)
		}
	}
}
