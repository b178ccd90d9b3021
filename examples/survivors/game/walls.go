package game

import (
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/nav"
	"github.com/shoal/shoal/render"
)

// blockSide is that of a block of wall, and of a cell of the horde's grid. An ogre fits in one.
const blockSide = 50

// ruins returns the walls on the moor: a court with four gates, and long walls further out.
func ruins() (walls []geom.Rect) {
	// One quarter, in blocks. The others are that turned about the middle.
	quarter := [...]geom.Rect{
		{Min: geom.XY(3, -8), Max: geom.XY(8, -7)},
		{Min: geom.XY(7, -7), Max: geom.XY(8, -3)},
		{Min: geom.XY(-7, -17), Max: geom.XY(9, -16)},
		{Min: geom.XY(16, -28), Max: geom.XY(17, -14)},
	}
	for _, wall := range quarter {
		for range 4 {
			walls = append(walls, geom.Rect{Min: wall.Min.Scale(blockSide), Max: wall.Max.Scale(blockSide)})
			wall = geom.Rect{Min: geom.XY(-wall.Max.Y, wall.Min.X), Max: geom.XY(-wall.Min.Y, wall.Max.X)}
		}
	}
	return walls
}

// nearAny reports whether a point is within a distance of one of the walls.
func nearAny(walls []geom.Rect, at geom.Vec2, distance float32) bool {
	for _, wall := range walls {
		if wall.Grow(distance).Contains(at) {
			return true
		}
	}
	return false
}

// raiseWalls builds the walls, and the grid on which the horde finds its way round them.
func raiseWalls(w *ecs.World) error {
	type barrier struct {
		At    motion.Position
		Shape collision.Collider
	}
	type block struct {
		At     motion.Position
		Sprite render.Sprite
	}
	walls := ruins()
	for _, wall := range walls {
		size := wall.Size()
		ecs.BundleOf[barrier](w).Spawn(barrier{motion.Position(wall.Center()), collision.Box(size.X, size.Y).On(stoneLayer, collision.All)})
		for y := wall.Min.Y + blockSide/2; y < wall.Max.Y; y += blockSide {
			for x := wall.Min.X + blockSide/2; x < wall.Max.X; x += blockSide {
				sprite := render.Sprite{Image: asset.IDOf("wall"), Origin: geom.XY(0, 12), Layer: actorLevel, YSort: true}
				ecs.BundleOf[block](w).Spawn(block{motion.Position{X: x, Y: y}, sprite})
			}
		}
	}

	moor := geom.RectAround(geom.Vec2{}, geom.XY(moorSide, moorSide)).Grow(blockSide)
	grid, err := nav.NewGrid(moor, geom.XY(blockSide, blockSide), func(p geom.Vec2) bool { return nearAny(walls, p, 0) })
	type ground struct{ Grid nav.Grid }
	ecs.BundleOf[ground](w).Spawn(ground{grid})
	return err
}
