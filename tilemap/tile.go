package tilemap

import (
	"image"
	"math"
	"time"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/tiled"
)

// tile is a tile of the source, with what drawing and colliding need.
type tile struct {
	*tiled.Tile
	image *draw.Image
	src   geom.Rect
	// upright is where the tile lies, unflipped, from its cell's top left corner.
	upright patch
	// period is the length of its animation in milliseconds, or 0.
	period   int64
	solidity solidity
	parts    []part
}

// patch is a parallelogram that a tile is stretched over: the tile's top left
// corner goes to pos, its top edge runs along right, and its left edge along down.
type patch struct{ pos, right, down geom.Vec2 }

func patchAround(center, right, down geom.Vec2) patch {
	return patch{center.Sub(right.Add(down).Scale(0.5)), right, down}
}

// at returns the point that lies the fractions uv across and down.
func (p patch) at(uv geom.Vec2) geom.Vec2 {
	return p.pos.Add(p.right.Scale(uv.X)).Add(p.down.Scale(uv.Y))
}

func (p patch) center() geom.Vec2 { return p.at(geom.Vec2{X: 0.5, Y: 0.5}) }

func (p patch) bounds() geom.Rect {
	a, b := p.pos.Add(p.right), p.pos.Add(p.down)
	return boundsOf([]geom.Vec2{p.pos, a, b, a.Add(p.down)})
}

func boundsOf(points []geom.Vec2) (box geom.Rect) {
	for i, p := range points {
		if i == 0 {
			box = geom.Rect{Min: p, Max: p}
		}
		box = box.Union(geom.Rect{Min: p, Max: p})
	}
	return box
}

func vecOf(p image.Point) geom.Vec2 { return geom.Vec2{X: float32(p.X), Y: float32(p.Y)} }

// nearTiles is how many tile numbers may be looked up in a slice.
const nearTiles = 1 << 21

func (m *Map) addTiles() {
	m.reach = geom.Rect{Max: m.Source.Grid.Cell(0, 0).Size()}
	for _, set := range m.Source.Tilesets {
		tiles := make([]tile, len(set.Tiles))
		for i, source := range set.Tiles {
			gid := source.GID()
			if gid == 0 || m.Source.Tile(gid) != source {
				continue // its number belongs to the next tileset
			}
			tiles[i] = m.newTile(source)
			if gid >= nearTiles {
				m.far[gid] = &tiles[i]
				continue
			}
			m.near = append(m.near, make([]*tile, max(int(gid)+1-len(m.near), 0))...)
			m.near[gid] = &tiles[i]
		}
	}
}

func (m *Map) newTile(source *tiled.Tile) tile {
	t := tile{Tile: source, src: geom.Rect{Min: vecOf(source.Src.Min), Max: vecOf(source.Src.Max)}}
	cell, size := m.Source.Grid.Cell(0, 0).Size(), t.src.Size()
	if source.Tileset.FitGrid || source.Src.Empty() {
		size = cell
	}
	t.upright = t.fit(geom.RectAt(geom.Vec2{Y: cell.Y - size.Y}, size))
	t.solidity, t.parts = solidityOf(source.Properties), tileParts(source)
	for _, frame := range source.Frames {
		t.period += frame.Duration.Milliseconds()
	}
	for _, turn := range [...]tiled.GID{0, tiled.FlipDiagonal, tiled.Turn120} {
		m.reach = m.reach.Union(m.flip(t.upright, turn).bounds())
	}
	m.reachShapes(&t)
	m.solidTiles = m.solidTiles || t.solidity.solid || len(t.parts) > 0
	return t
}

// maxShapeReach bounds the cells that a probe visits, in pixels beyond the tiles' pictures.
const maxShapeReach = 1024

// reachShapes widens shapeReach to hold the shapes of t, however it is flipped.
func (m *Map) reachShapes(t *tile) {
	var points []geom.Vec2
	for _, part := range t.parts {
		for flags := range tiled.GID(16) {
			points = t.appendPlaced(points[:0], part.points, m.flip(t.upright, flags*tiled.Turn120))
			box, limit := boundsOf(points), m.reach.Grow(maxShapeReach)
			m.shapeReach = m.shapeReach.Union(geom.Rect{Min: limit.Clamp(box.Min), Max: limit.Clamp(box.Max)})
		}
	}
}

// tile returns the tile that gid names, or nil.
func (m *Map) tile(gid tiled.GID) *tile {
	if id := int(gid.Plain()); id < len(m.near) {
		return m.near[id]
	}
	return m.far[gid.Plain()]
}

// fit stretches the tile over a box, and applies its tileset's offset.
func (t *tile) fit(box geom.Rect) patch {
	size, scale := box.Size(), geom.Vec2{X: 1, Y: 1}
	if own := t.src.Size(); own.X > 0 && own.Y > 0 {
		if scale = (geom.Vec2{X: size.X / own.X, Y: size.Y / own.Y}); t.Tileset.KeepAspect {
			least := min(scale.X, scale.Y)
			scale, size = geom.Vec2{X: least, Y: least}, own.Scale(least)
		}
	}
	return patchAround(box.Center().Add(t.Tileset.Offset.Mul(scale)), geom.Vec2{X: size.X}, geom.Vec2{Y: size.Y})
}

// flip applies the flags of gid to an upright patch.
func (m *Map) flip(p patch, gid tiled.GID) patch {
	center, right, down := p.center(), p.right, p.down
	hexagonal := m.Source.Grid.Orientation == tiled.Hexagonal
	if gid&tiled.FlipDiagonal != 0 && !hexagonal {
		// The turned tile still stands on the same bottom left corner.
		shift := float32((down.Y - right.X) * 0.5)
		center, right, down = center.Add(geom.Vec2{X: shift, Y: shift}), geom.Vec2{Y: right.X}, geom.Vec2{X: down.Y}
	}
	if gid&tiled.FlipX != 0 {
		right.X, down.X = -right.X, -down.X
	}
	if gid&tiled.FlipY != 0 {
		right.Y, down.Y = -right.Y, -down.Y
	}
	if hexagonal {
		switch gid & (tiled.FlipDiagonal | tiled.Turn120) {
		case tiled.FlipDiagonal:
			right, down = right.Rotate(math.Pi/3), down.Rotate(math.Pi/3)
		case tiled.Turn120:
			right, down = right.Rotate(2*math.Pi/3), down.Rotate(2*math.Pi/3)
		case tiled.FlipDiagonal | tiled.Turn120:
			right, down = right.Scale(-1), down.Scale(-1)
		}
	}
	return patchAround(center, right, down)
}

// shown returns the tile whose picture t shows at a time, or nil.
func (m *Map) shown(t *tile, at time.Duration) *tile {
	if t.period == 0 {
		return t
	}
	left := max(at.Milliseconds(), 0) % t.period
	for _, frame := range t.Frames {
		if left -= frame.Duration.Milliseconds(); left < 0 {
			return m.tile(frame.Tile.GID())
		}
	}
	return t
}
