package ldtk

import (
	"fmt"
	"image"
	"image/draw"
	"slices"
	"strconv"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/imagefile"
	"github.com/shoal/shoal/tiled"
)

// sheet is a tileset of the project. Its image is read when a level uses it.
type sheet struct {
	*tilesetDef
	first         tiled.GID
	columns, rows int
	image         *tiled.Image
	set           *tiled.Tileset
}

// numberTiles gives each tileset, and then each int grid, its tile numbers. They are the
// same in every level. Those of the first tileset are LDtk's own, plus 1.
func (b *builder) numberTiles() error {
	b.sheets = map[int]*sheet{}
	b.layerDefs = map[int]*layerDef{}
	b.bases = map[int]tiled.GID{}
	used := 0
	for i := range b.defs.Tilesets {
		def := &b.defs.Tilesets[i]
		lengths := []int{def.TileSize - 1, def.Width, def.Height, def.Spacing, def.Padding}
		if slices.Min(lengths) < 0 || slices.Max(lengths) > imagefile.MaxSide {
			return fmt.Errorf("tileset %q has a size, spacing or padding that is not from 0 to %d px", def.Identifier, imagefile.MaxSide)
		}
		s := &sheet{tilesetDef: def, first: tiled.GID(used + 1)}
		s.columns = ceilDiv(max(def.Width-2*def.Padding, 0), def.TileSize+def.Spacing)
		s.rows = ceilDiv(max(def.Height-2*def.Padding, 0), def.TileSize+def.Spacing)
		b.sheets[def.UID] = s
		used += s.columns * s.rows
	}
	for i := range b.defs.Layers {
		def := &b.defs.Layers[i]
		b.layerDefs[def.UID] = def
		used++ // so that no base is zero
		b.bases[def.UID] = tiled.GID(used)
		used += min(highestValue(def), maxTiles)
	}
	if used > maxTiles {
		return fmt.Errorf("the tilesets and int grids together are past the limit of %d tiles", maxTiles)
	}
	b.rules = rulesOf(b.defs.Layers)
	b.pictures = newPictures(tiled.GID(used + 1))
	return nil
}

// sheetOf returns a tileset with its image, or nil if it has no file.
func (b *builder) sheetOf(uid int) (s *sheet, err error) {
	s = b.sheets[uid]
	switch {
	case s == nil:
		return nil, fmt.Errorf("the project has no tileset %d", uid)
	case s.Path == "":
		return nil, nil
	case s.image != nil:
		return s, nil
	}
	s.image, err = b.image(s.Path)
	if err != nil {
		return nil, fmt.Errorf("tileset %q: %w", s.Identifier, err)
	}
	return s, nil
}

// cut adds the tiles of a sheet to the map, unless it has them.
func (b *builder) cut(s *sheet) error {
	if s.set != nil {
		return nil
	}
	step := s.TileSize + s.Spacing
	img := s.image
	needed := image.Rect(0, 0, s.Padding+s.columns*step-s.Spacing, s.Padding+s.rows*step-s.Spacing)
	if err := imagefile.CheckSize(needed.Size()); err != nil {
		return fmt.Errorf("tileset %q: %w", s.Identifier, err)
	}
	if !needed.In(img.Pixels.Bounds()) { // the editor counts a part of a tile as a tile
		padded := image.NewNRGBA(needed)
		draw.Draw(padded, needed, img.Pixels, image.Point{}, draw.Src)
		img = &tiled.Image{Path: img.Path, Pixels: padded}
	}
	// A map stands a tile on the foot of its cell, and a level hangs it from the top.
	s.set = &tiled.Tileset{Name: s.Identifier, First: s.first, Image: img, Offset: geom.XY(0, float32(s.TileSize-b.cell))}
	tiles := make([]tiled.Tile, s.columns*s.rows)
	for id := range tiles {
		corner := image.Pt(s.Padding+id%s.columns*step, s.Padding+id/s.columns*step)
		tiles[id] = tiled.Tile{ID: id, Tileset: s.set, Image: img, Src: image.Rect(0, 0, s.TileSize, s.TileSize).Add(corner), Probability: 1}
		s.set.Tiles = append(s.set.Tiles, &tiles[id])
	}
	s.describeTiles()
	b.m.Tilesets = append(b.m.Tilesets, s.set)
	return nil
}

// describeTiles makes properties of the tiles' tags and custom data.
func (s *sheet) describeTiles() {
	whole := []*tiled.Object{{Size: vecOf(image.Pt(s.TileSize, s.TileSize)), Visible: true, Opacity: 1}}
	for _, tag := range s.Tags {
		name := tag.Name
		if c := collisionNamed(name); c != "" {
			name = string(c)
		}
		for _, id := range tag.Tiles {
			t := s.set.Tile(id)
			if t == nil {
				continue
			}
			t.Properties = append(t.Properties, flag(name))
			if collisionNamed(name) != "" {
				t.Shapes = whole
			}
		}
	}
	for _, data := range s.Data {
		if t := s.set.Tile(data.Tile); t != nil {
			t.Properties = append(t.Properties, tiled.Property{Name: "data", Kind: "string", Value: data.Text})
		}
	}
}

// gidOf returns the number of a placed tile, with its flips.
func (s *sheet) gidOf(t tileJSON) (tiled.GID, bool) {
	step := s.TileSize + s.Spacing
	at := image.Pt(int(t.Src[0])-s.Padding, int(t.Src[1])-s.Padding)
	if !at.In(image.Rect(0, 0, s.columns*step, s.rows*step)) {
		return 0, false
	}
	gid := s.first + tiled.GID(at.Y/step*s.columns+at.X/step)
	if t.Flips&1 != 0 {
		gid |= tiled.FlipX
	}
	if t.Flips&2 != 0 {
		gid |= tiled.FlipY
	}
	return gid, true
}

// maxStacked is the most layers of cells that one layer of a level becomes.
const maxStacked = 16

// addTiles fills l and the layers that it needs in front. Tiles that are stacked in a cell go
// to "Name 2", "Name 3" and so on. One that is off the grid or translucent becomes an object of
// "Name loose", and so does any that lies over such a one. That keeps the order of the editor.
func (b *builder) addTiles(l *tiled.Layer, stored *layerJSON, def *layerDef) error {
	if stored.Tileset == nil {
		return nil
	}
	s, err := b.sheetOf(*stored.Tileset)
	if err != nil {
		return err
	}
	placed := slices.Concat(stored.AutoTiles, stored.Tiles)
	if s == nil {
		if len(placed) > 0 {
			b.warn("layer %q uses a tileset that has no image file, and is left empty", l.Name)
		}
		return nil
	}
	if err := b.cut(s); err != nil {
		return err
	}

	stack := []*tiled.Layer{l}
	var loose []*tiled.Object
	var heights tiled.Cells // how many layers of the stack each cell has used
	strays := 0
	for _, t := range placed {
		gid, exists := s.gidOf(t)
		if !exists {
			strays++
			continue
		}
		box := tileBox(t, s.TileSize, stored.GridSize, def)
		if !box.Overlaps(image.Rectangle{Max: b.m.Size}.Sub(image.Pt(int(l.Offset.X), int(l.Offset.Y)))) {
			continue // the editor masks what a rule puts outside the level
		}
		under := image.Rect(max(box.Min.X, 0)/b.cell, max(box.Min.Y, 0)/b.cell, ceilDiv(box.Max.X, b.cell), ceilDiv(box.Max.Y, b.cell))
		if err := b.charge(under.Dx() * under.Dy()); err != nil {
			return err
		}
		height := highest(&heights, under)
		onGrid := box.Min == under.Min.Mul(b.cell) && under.Min.In(b.m.Area)
		if !onGrid || t.Alpha.lacking > 0 || height >= maxStacked {
			fill(&heights, under, maxStacked)
			loose = append(loose, &tiled.Object{
				Shape: tiled.TileObject, GID: gid, Position: vecOf(box.Min).Sub(s.set.Offset), Size: vecOf(box.Size()),
				Visible: true, Opacity: 1 - t.Alpha.lacking, File: b.source,
			})
			continue
		}
		if int(height) == len(stack) {
			stack = append(stack, b.addInFront(l, strconv.Itoa(len(stack)+1), tiled.TileLayer))
		}
		stack[height].Cells.Set(under.Min.X, under.Min.Y, gid)
		fill(&heights, under, height+1)
	}
	if loose != nil {
		b.addInFront(l, "loose", tiled.ObjectLayer).Objects = loose
	}
	if strays > 0 {
		b.warn("layer %q has %d tiles that are not in tileset %q, which are left out", l.Name, strays, s.Identifier)
	}
	return nil
}

// tileBox returns what a tile covers. One that is not the size of its cell lies by the layer's pivot.
func tileBox(t tileJSON, size, gridSize int, def *layerDef) image.Rectangle {
	slack := func(pivot float32, flipped bool) int {
		pivot = geom.Clamp(pivot, 0, 1)
		if flipped {
			pivot = 1 - pivot
		}
		return int(pivot * float32(gridSize-size))
	}
	corner := image.Pt(int(t.At[0])+slack(def.TilePivotX, t.Flips&1 != 0), int(t.At[1])+slack(def.TilePivotY, t.Flips&2 != 0))
	return image.Rect(0, 0, size, size).Add(corner)
}

func highest(cells *tiled.Cells, area image.Rectangle) (most tiled.GID) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			most = max(most, cells.At(x, y))
		}
	}
	return most
}

func fill(cells *tiled.Cells, area image.Rectangle, gid tiled.GID) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			cells.Set(x, y, gid)
		}
	}
}
