package tilemap

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/shoal/shoal/tiled"
)

// Terrain is a kind of ground in a [Grid], whose tiles are chosen to fit their neighbours.
// With only a Name and a Mark, it is a terrain of the Tiled tileset.
//
// On a plain sheet, its tiles are in the order of the sum of the neighbours that they join.
// Of 16 tiles, those are 1 above, 2 right, 4 below and 8 left. Of 47, they are 1, 2, 4 and
// on to 128, clockwise from above, and a corner counts only with both its sides.
type Terrain struct {
	Name string
	// Mark is the number that stands for the terrain in the grid. Zero means its first tile.
	Mark tiled.GID
	// First is the first of Count tiles that follow each other: 16 or 47.
	First tiled.GID
	Count int
	// Tiles lists the 16 or 47 tiles instead, for a sheet in another order.
	Tiles []tiled.GID
	// Solid makes those tiles collide.
	Solid bool
}

func (t Terrain) mark() tiled.GID {
	if t.Mark == 0 && len(t.Tiles) > 0 {
		return t.Tiles[0]
	}
	return cmp.Or(t.Mark, t.First)
}

// addTerrain gives the tileset a terrain set for the tiles of a plain sheet.
func (b *gridBuilder) addTerrain(t Terrain) error {
	count := max(len(t.Tiles), t.Count)
	switch {
	case t.Name == "":
		return errors.New("it needs a name")
	case count == 0 && t.First == 0 && !t.Solid:
		return nil // it is the tileset's
	case count != 16 && count != 47 || t.Tiles != nil && len(t.Tiles) != count:
		return fmt.Errorf("it needs 16 or 47 tiles, not %d", count)
	}
	tiles := t.Tiles
	for len(tiles) < count {
		tiles = append(tiles, t.First+tiled.GID(len(tiles)))
	}
	set := tiled.TerrainSet{Name: t.Name, Terrains: []string{t.Name}}
	if count == 16 {
		set.Kind = tiled.EdgeTerrain
	}
	for i, around := range joinings(set.Kind) {
		tile := b.source.Tile(tiles[i])
		switch {
		case tile == nil:
			return b.noTile(tiles[i])
		case tiles[i].Flags() != 0:
			return fmt.Errorf("tile %d is flipped, which a terrain's cannot be", tiles[i].Plain())
		case i == 0:
			tile.Properties = append(tiled.Properties{{Name: loneProperty, Kind: "string", Value: t.Name}}, tile.Properties...)
		default:
			set.Tiles = append(set.Tiles, tiled.TerrainTile{ID: tile.ID, Around: around})
		}
	}
	b.set.TerrainSets = append(b.set.TerrainSets, set)
	if t.Solid {
		return b.makeSolid(tiles)
	}
	return nil
}

// joinings returns the 16 or 47 ways in which a cell can join its neighbours, in order.
func joinings(kind tiled.TerrainKind) (all []pattern) {
	for sum := range 256 {
		var p pattern
		for i := range p {
			p[i] = uint8(sum >> i & 1)
		}
		possible := true
		for corner := 1; corner < len(p); corner += 2 {
			if p[corner] == 1 && (kind == tiled.EdgeTerrain || p[corner-1] == 0 || p[(corner+1)%len(p)] == 0) {
				possible = false
			}
		}
		if possible {
			all = append(all, p)
		}
	}
	return all
}
