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
	upright placement
	// period is the length of its animation in milliseconds, or 0.
	period   int64
	solidity solidity
	parts    []part
}

// placement is a parallelogram that a tile is stretched over: the tile's top left
// corner goes to pos, its top edge runs along right, and its left edge along down.
type placement struct{ pos, right, down geom.Vec2 }

func placementAround(center, right, down geom.Vec2) placement {
	return placement{center.Sub(right.Add(down).Scale(0.5)), right, down}
}

// at returns the point that lies the fractions uv across and down.
func (p placement) at(uv geom.Vec2) geom.Vec2 {
	return p.pos.Add(p.right.Scale(uv.X)).Add(p.down.Scale(uv.Y))
}

func (p placement) center() geom.Vec2 { return p.at(geom.Vec2{X: 0.5, Y: 0.5}) }

func (p placement) bounds() geom.Rect {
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

// maxDenseGID is how many tile numbers may be looked up in a slice.
const maxDenseGID = 1 << 21

func (m *Map) addTiles() {
	m.tileExtent = geom.Rect{Max: m.Source.Grid.Cell(0, 0).Size()}
	for _, set := range m.Source.Tilesets {
		tiles := make([]tile, len(set.Tiles))
		for i, source := range set.Tiles {
			gid := source.GID()
			if gid == 0 || m.Source.Tile(gid) != source {
				continue // its number belongs to the next tileset
			}
			tiles[i] = m.newTile(source)
			if gid >= maxDenseGID {
				m.sparseTiles[gid] = &tiles[i]
				continue
			}
			m.denseTiles = append(m.denseTiles, make([]*tile, max(int(gid)+1-len(m.denseTiles), 0))...)
			m.denseTiles[gid] = &tiles[i]
		}
	}
}

func (m *Map) newTile(source *tiled.Tile) tile {
	t := tile{Tile: source, src: geom.Rect{Min: vecOf(source.Src.Min), Max: vecOf(source.Src.Max)}}
	cell := m.Source.Grid.Cell(0, 0).Size()
	size := t.src.Size()
	if source.Tileset.FitGrid || source.Src.Empty() {
		size = cell
	}
	t.upright = t.fit(geom.RectAt(geom.Vec2{Y: cell.Y - size.Y}, size))
	t.solidity = solidityOf(source.Properties)
	t.parts = tileParts(source)
	for _, frame := range source.Frames {
		t.period += frame.Duration.Milliseconds()
	}
	// The other flags mirror a tile within one of these three boxes.
	for _, turn := range [...]tiled.GID{0, tiled.FlipDiagonal, tiled.Turn120} {
		m.tileExtent = m.tileExtent.Union(m.flip(t.upright, turn).bounds())
	}
	m.growShapeExtent(&t)
	m.solidTiles = m.solidTiles || t.solidity.solid || len(t.parts) > 0
	return t
}

// maxShapeExtent bounds the cells that a point query visits, in pixels beyond the tiles' pictures.
const maxShapeExtent = 1024

// growShapeExtent widens shapeExtent to hold the shapes of t, however it is flipped.
func (m *Map) growShapeExtent(t *tile) {
	var points []geom.Vec2
	for _, part := range t.parts {
		for flags := range tiled.GID(16) { // every combination: Turn120 is the lowest of the four flags
			points = t.appendPlaced(points[:0], part.points, m.flip(t.upright, flags*tiled.Turn120))
			box := boundsOf(points)
			limit := m.tileExtent.Grow(maxShapeExtent)
			m.shapeExtent = m.shapeExtent.Union(geom.Rect{Min: limit.Clamp(box.Min), Max: limit.Clamp(box.Max)})
		}
	}
}

// tile returns the tile that gid names, or nil.
func (m *Map) tile(gid tiled.GID) *tile {
	if id := int(gid.Plain()); id < len(m.denseTiles) {
		return m.denseTiles[id]
	}
	return m.sparseTiles[gid.Plain()]
}

// cellTile returns the tile that a cell of a layer shows when it holds gid, or nil.
func (m *Map) cellTile(l *layer, gid tiled.GID) *tile {
	if l.Base == 0 {
		return m.tile(gid)
	}
	return m.valueTile(l.Base, gid)
}

func (m *Map) valueTile(base, value tiled.GID) *tile {
	if t := m.tile(base + value.Plain()); t != nil && t.Tileset.First == base+1 {
		return t
	}
	return nil
}

// fit stretches the tile over a box, and applies its tileset's offset.
func (t *tile) fit(box geom.Rect) placement {
	size := box.Size()
	scale := geom.Vec2{X: 1, Y: 1}
	if own := t.src.Size(); own.X > 0 && own.Y > 0 {
		scale = geom.Vec2{X: size.X / own.X, Y: size.Y / own.Y}
		if t.Tileset.KeepAspect {
			uniform := min(scale.X, scale.Y)
			scale = geom.Vec2{X: uniform, Y: uniform}
			size = own.Scale(uniform)
		}
	}
	return placementAround(box.Center().Add(t.Tileset.Offset.Mul(scale)), geom.Vec2{X: size.X}, geom.Vec2{Y: size.Y})
}

// flip applies the flags of gid to an upright placement.
func (m *Map) flip(p placement, gid tiled.GID) placement {
	center := p.center()
	right, down := p.right, p.down
	hexagonal := m.Source.Grid.Orientation == tiled.Hexagonal
	if gid&tiled.FlipDiagonal != 0 && !hexagonal {
		// The turned tile still stands on the same bottom left corner.
		shift := float32((down.Y - right.X) * 0.5)
		center = center.Add(geom.Vec2{X: shift, Y: shift})
		right, down = geom.Vec2{Y: right.X}, geom.Vec2{X: down.Y}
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
	return placementAround(center, right, down)
}

// frameAt returns the tile whose picture t shows at a time, or nil.
func (m *Map) frameAt(t *tile, at time.Duration) *tile {
	if t.period == 0 {
		return t
	}
	left := max(at.Milliseconds(), 0) % t.period
	for _, frame := range t.Frames {
		left -= frame.Duration.Milliseconds()
		if left < 0 {
			return m.tile(frame.Tile.GID())
		}
	}
	return t
}
