package tilemap

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/tiled"
)

// Auto-tiling keeps no state: a cell's terrain is read from its tile.
//
// In an edge or a mixed set, a cell has one terrain, the last of those on its tile, and
// joins the neighbours that have the same or a later one. In a corner set the corners have
// the terrains, and painting a cell sets its four.

// loneProperty names the terrain of a tile that is for a cell with no like neighbour. The
// editor cannot mark that tile, since the terrain reaches none of its edges.
const loneProperty = "terrain"

// pattern is the terrain at each edge and corner of a tile, clockwise from the top edge.
type pattern = [8]uint8

// directions returns the steps to a cell's neighbours, in the order of a pattern.
func directions() [8]image.Point {
	return [...]image.Point{{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}
}

// brushes are the terrain sets of a map.
type brushes struct {
	sets   []*brush
	byTile map[tiled.GID]*brush // the first set that has the tile
}

// brush is one terrain set.
type brush struct {
	tiled.TerrainSet
	tiles  []brushTile
	byTile map[tiled.GID]brushTile
	byLook map[look][]brushTile
}

type look struct {
	around  pattern
	terrain uint8 // the last of those around, or that of a lone cell
}

type brushTile struct {
	look
	gid    tiled.GID
	weight uint64
}

// surface is a layer to paint on.
type surface struct {
	area image.Rectangle
	at   func(x, y int) tiled.GID
	set  func(x, y int, gid tiled.GID)
}

// cached returns the surface with a memory of the last 8 x 8 cells. To fit one cell's neighbours
// reads each of the 25 round it several times.
func (s surface) cached() surface {
	var cache [8][8]struct {
		cell  image.Point
		gid   tiled.GID
		known bool
	}
	at := func(x, y int) tiled.GID {
		entry := &cache[y&7][x&7]
		if !entry.known || entry.cell != image.Pt(x, y) {
			entry.cell = image.Pt(x, y)
			entry.gid = s.at(x, y)
			entry.known = true
		}
		return entry.gid
	}
	set := func(x, y int, gid tiled.GID) {
		if at(x, y) != gid {
			s.set(x, y, gid)
			cache[y&7][x&7].gid = gid
		}
	}
	return surface{s.area, at, set}
}

func newBrushes(source *tiled.Map) *brushes {
	all := &brushes{byTile: map[tiled.GID]*brush{}}
	for _, tileset := range source.Tilesets {
		for _, set := range tileset.TerrainSets {
			b := &brush{TerrainSet: set, byTile: map[tiled.GID]brushTile{}, byLook: map[look][]brushTile{}}
			all.sets = append(all.sets, b)
			for _, t := range set.Tiles {
				all.add(b, tileset.Tile(t.ID), t.Around, slices.Max(t.Around[:]))
			}
			for _, t := range tileset.Tiles {
				name := t.Properties.String(loneProperty, "")
				if i := slices.Index(set.Terrains, name); i >= 0 && name != "" && set.Kind != tiled.CornerTerrain {
					all.add(b, t, pattern{}, uint8(i+1))
				}
			}
		}
	}
	return all
}

func (bs *brushes) add(b *brush, t *tiled.Tile, around pattern, terrain uint8) {
	if t == nil || terrain == 0 {
		return
	}
	weight := geom.Int32(geom.Clamp(t.Probability, 0, 1e6) * 1000)
	tile := brushTile{look{around, terrain}, t.GID(), uint64(max(weight, 0))}
	b.tiles = append(b.tiles, tile)
	b.byTile[tile.gid] = tile
	b.byLook[tile.look] = append(b.byLook[tile.look], tile)
	if bs.byTile[tile.gid] == nil {
		bs.byTile[tile.gid] = b
	}
}

// find returns the first set that has tiles of a terrain, and the terrain's number in it.
func (bs *brushes) find(name string) (*brush, uint8, error) {
	var known []string
	for _, b := range bs.sets {
		terrain := uint8(slices.Index(b.Terrains, name) + 1)
		if terrain > 0 && slices.ContainsFunc(b.tiles, func(t brushTile) bool { return b.shows(t, terrain) }) {
			return b, terrain, nil
		}
		known = append(known, b.Terrains...)
	}
	if slices.Contains(known, name) {
		return nil, 0, fmt.Errorf("terrain %q has no tiles", name)
	}
	return nil, 0, fmt.Errorf("there is no terrain %q%s", name, suggest.Hint(name, known))
}

// shows reports whether a tile can be that of a cell which is painted with a terrain.
func (b *brush) shows(t brushTile, terrain uint8) bool {
	return t.terrain == terrain || b.Kind == tiled.CornerTerrain && slices.Contains(t.around[:], terrain)
}

// paint gives cells a terrain, or with "" empties them, and fits the tiles around.
func (bs *brushes) paint(s surface, name string, cells []image.Point) error {
	var b *brush
	var terrain uint8
	if name != "" {
		var err error
		b, terrain, err = bs.find(name)
		if err != nil {
			return err
		}
	}

	s = s.cached()

	// Give each cell its terrain, by any tile that has it. Corners need no second pass.
	for _, cell := range cells {
		was := bs.byTile[s.at(cell.X, cell.Y).Plain()]
		if was != nil && was != b && was.Kind == tiled.CornerTerrain {
			was.paintCorners(s, cell, 0)
		}
		switch {
		case b == nil:
			s.set(cell.X, cell.Y, 0)
		case b.Kind == tiled.CornerTerrain:
			b.paintCorners(s, cell, terrain)
		case b.terrainAt(s, cell) != terrain:
			first := slices.IndexFunc(b.tiles, func(t brushTile) bool { return t.terrain == terrain })
			s.set(cell.X, cell.Y, b.tiles[first].gid)
		}
	}

	// Fit each of them and their neighbours, once.
	var fitted tiled.Cells
	for _, cell := range cells {
		for i := range 9 {
			at := cell.Add(image.Pt(i%3-1, i/3-1))
			if !at.In(s.area) || fitted.At(at.X, at.Y) != 0 {
				continue
			}
			if len(cells) > 1 { // one cell's neighbours are all different
				fitted.Set(at.X, at.Y, 1)
			}
			set := b
			if set == nil || set.terrainAt(s, at) == 0 {
				set = bs.byTile[s.at(at.X, at.Y).Plain()]
			}
			if set != nil && set.Kind != tiled.CornerTerrain {
				set.fit(s, at)
			}
		}
	}
	return nil
}

func (b *brush) terrainAt(s surface, cell image.Point) uint8 {
	return b.byTile[s.at(cell.X, cell.Y).Plain()].terrain
}

// fit gives a cell of an edge or a mixed set the tile that joins its neighbours.
func (b *brush) fit(s surface, cell image.Point) {
	own := b.terrainAt(s, cell)
	var want pattern
	for i, step := range directions() {
		switch at := cell.Add(step); {
		case at.In(s.area):
			want[i] = min(b.terrainAt(s, at), own)
		case b.Kind == tiled.MixedTerrain:
			want[i] = own // a wall goes on beyond the map, where a road ends
		}
	}
	for corner := 1; corner < len(want); corner += 2 {
		want[corner] = min(want[corner], want[corner-1], want[(corner+1)%len(want)])
		if b.Kind == tiled.EdgeTerrain {
			want[corner] = 0
		}
	}
	candidates := b.byLook[look{want, own}]
	if candidates == nil {
		candidates = b.tiles
	}
	gid, _ := choose(candidates, cell, func(t *brushTile) int {
		if t.terrain != own {
			return math.MaxInt
		}
		return mismatch(t.around, want, own)
	})
	s.set(cell.X, cell.Y, gid)
}

// mismatch ranks how badly a tile fits. Each weight is more than all the lesser can add up to.
func mismatch(has, want pattern, own uint8) (cost int) {
	const wrongEdge, wrongCorner, wrongGround = 45, 9, 1
	for i := range has {
		switch {
		case has[i] == want[i]:
		case has[i] != own && want[i] != own:
			cost += wrongGround
		case i%2 == 1:
			cost += wrongCorner
		default:
			cost += wrongEdge
		}
	}
	return cost
}

// paintCorners gives the four corners of a cell a terrain, or with 0 none, in each tile
// that meets there.
func (b *brush) paintCorners(s surface, cell image.Point, terrain uint8) {
	for i := range 9 {
		offset := image.Pt(i%3-1, i/3-1)
		at := cell.Add(offset)
		neighbour := offset != image.Point{}
		old := s.at(at.X, at.Y)
		present, inSet := b.byTile[old.Plain()]
		if !at.In(s.area) || neighbour && old != 0 && !inSet {
			continue
		}
		want := present.around
		for corner, step := range directions() {
			if corner%2 == 1 && step.X*offset.X <= 0 && step.Y*offset.Y <= 0 { // it faces the cell
				want[corner] = terrain
			}
		}
		gid, cost := choose(b.tiles, at, func(t *brushTile) int { return mismatch(t.around, want, terrain) })
		switch {
		case want == pattern{}:
			s.set(at.X, at.Y, 0)
		case cost == 0 || !neighbour || inSet && cost < mismatch(present.around, want, terrain):
			s.set(at.X, at.Y, gid)
		}
	}
}

// choose returns a tile of the least cost. Among several, the cell's place decides, in
// proportion to their probabilities: so the order of painting does not show.
func choose(tiles []brushTile, cell image.Point, costOf func(*brushTile) int) (gid tiled.GID, least int) {
	var dice schema.Digest
	dice.Add(uint64(uint32(cell.X))<<32 | uint64(uint32(cell.Y)))
	least = math.MaxInt
	var total uint64
	for i := range tiles {
		t := &tiles[i]
		cost := costOf(t)
		switch {
		case cost < least:
			least = cost
			gid = t.gid
			total = t.weight
		case cost == least && cost < math.MaxInt && t.weight > 0:
			total += t.weight
			dice.Add(total)
			if uint64(dice)%total < t.weight {
				gid = t.gid
			}
		}
	}
	return gid, least
}

// Paint gives cells a terrain, by its name in a tileset or a [Grid], or with "" empties
// them. It chooses their tiles, and those of their neighbours, so that they join. It fails
// as [Level.SetTile] does, and for a staggered or hexagonal map.
func (l Level) Paint(layer, terrain string, cells ...image.Point) error {
	in, found, err := l.editable(layer, cells...)
	if err != nil {
		return err
	}
	m := l.Map
	if o := m.Source.Grid.Orientation; o != tiled.Orthogonal && o != tiled.Isometric {
		return fmt.Errorf("%s: terrains can be painted only on an orthogonal or isometric map", m.Source.Path)
	}
	s := surface{
		area: m.editableArea(),
		at:   func(x, y int) tiled.GID { return in.edits.tileAt(found, x, y) },
		set:  func(x, y int, gid tiled.GID) { in.set(m, found, image.Pt(x, y), gid) },
	}
	if err := m.brushes.paint(s, terrain, cells); err != nil {
		return fmt.Errorf("%s: %w", m.Source.Path, err)
	}
	return nil
}

// Terrain returns the name of the terrain in a cell, or "". Of several on its tile, it is
// the last in their set.
func (l Level) Terrain(layer string, x, y int) string {
	gid := l.Tile(layer, x, y).Plain()
	b := l.Map.brushes.byTile[gid]
	if b == nil || int(b.byTile[gid].terrain) > len(b.Terrains) {
		return ""
	}
	return b.Terrains[b.byTile[gid].terrain-1]
}
