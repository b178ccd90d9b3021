package tiled

import "strings"

// TerrainKind says which parts of a tile a [TerrainSet] colours.
type TerrainKind uint8

// The kinds of terrain set.
const (
	MixedTerrain TerrainKind = iota
	CornerTerrain
	EdgeTerrain
)

// TerrainSet says which tiles of a tileset fit side by side. Files call it a Wang set.
type TerrainSet struct {
	Name string
	Kind TerrainKind
	// Terrains are the names of its terrains, which are numbered from 1.
	Terrains []string
	Tiles    []TerrainTile
}

// TerrainTile is a tile of a [TerrainSet].
type TerrainTile struct {
	// ID is the tile's, in its tileset.
	ID int
	// Around is the terrain, or 0, at each edge and corner, clockwise from the top edge.
	Around [8]uint8
}

// maxTerrains is the editor's limit for one set.
const maxTerrains = 254

// terrainSets reads a tileset's terrain sets. It skips those from before Tiled 1.5, which
// have other elements.
func (r *reader) terrainSets(e *element, s *Tileset) {
	for list := range e.all("wangsets") {
		for set := range list.all("wangset") {
			if set.child("wangcolor") != nil {
				s.TerrainSets = append(s.TerrainSets, r.terrainSet(set, s))
			}
		}
	}
}

func (r *reader) terrainSet(e *element, s *Tileset) TerrainSet {
	set := TerrainSet{Name: e.str("name", ""), Kind: TerrainKind(r.choice(e, "type", "mixed", "corner", "edge"))}
	for terrain := range e.all("wangcolor") {
		set.Terrains = append(set.Terrains, terrain.str("name", ""))
	}
	for t := range e.all("wangtile") {
		around, ok := parseWangID(t.str("wangid", ""), min(len(set.Terrains), maxTerrains))
		id := r.int(t, "tileid", 0)
		switch {
		case !ok:
			r.warn(t, "tile %d of terrain set %q needs eight numbers from 0 to %d, and is left out", id, set.Name, len(set.Terrains))
		case s.Tile(id) != nil: // the editor keeps the tiles of an image that has shrunk
			set.Tiles = append(set.Tiles, TerrainTile{id, around})
		}
	}
	return set
}

func parseWangID(text string, terrains int) (around [8]uint8, ok bool) {
	fields := strings.Split(text, ",")
	if len(fields) != len(around) {
		return around, false
	}
	for i, field := range fields {
		n, err := parseWhole(strings.TrimSpace(field))
		if err != nil || n < 0 || int(n) > terrains {
			return around, false
		}
		around[i] = uint8(n)
	}
	return around, true
}
