package behavior

import (
	"fmt"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/nav"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

// buildGrids makes the system that gives each Navigable map its grid, and keeps that in
// step with its tiles.
func buildGrids(s *app.Setup) func() {
	if !ecs.HasResource[asset.Store](s) {
		return func() {} // there can be no maps
	}
	levels := tilemap.ReadLevels(s)
	grids := ecs.StoreOf[nav.Grid](s)
	bare := ecs.NodesOf[struct{ Entity ecs.Entity }](s, ecs.With[Navigable](), ecs.Without[nav.Grid]())
	surveyed := ecs.NodesOf[struct{ Entity ecs.Entity }](s, ecs.With[Navigable](), ecs.With[nav.Grid]())
	return func() {
		for n := range surveyed.All() {
			if level, ok := levels.Get(n.Entity); ok {
				s.Fail(followEdits(grids, level))
			}
		}
		for n := range bare.All() {
			level, ok := levels.Get(n.Entity)
			if !ok {
				s.Fail(fmt.Errorf("entity %v is Navigable, but is no tile map", n.Entity))
				continue
			}
			grid, err := gridOf(level)
			s.Fail(err)
			grids.Set(n.Entity, grid)
		}
	}
}

// followEdits changes a map's grid where the last tick changed the map.
func followEdits(grids *ecs.Store[nav.Grid], level tilemap.Level) (err error) {
	changes, all := level.Changes()
	if all {
		*grids.Get(level.Entity), err = gridOf(level)
		return err
	}
	for _, c := range changes {
		grid := grids.Get(level.Entity)
		if level.Map.Source.Infinite && !grid.Contains(c.Bounds.Center()) {
			if err := enlarge(grid, level); err != nil {
				return err
			}
		}
		resurvey(grid, level, c.Bounds)
	}
	return nil
}

// enlarge makes a grid cover an infinite map that has grown. Its cells keep their costs.
func enlarge(grid *nav.Grid, level tilemap.Level) error {
	larger, err := gridOf(level)
	if err != nil {
		return err
	}
	width, height := grid.Size()
	for i := range width * height {
		cell := nav.Cell{X: i % width, Y: i / width}
		larger.SetCost(larger.CellAt(grid.Center(cell)), grid.Cost(cell))
	}
	*grid = larger
	return nil
}

func gridOf(level tilemap.Level) (nav.Grid, error) {
	cell := level.Cell(0, 0).Size()
	if level.Map.Source.Grid.Orientation != tiled.Orthogonal {
		cell = cell.Scale(0.5) // its cells are not boxes, so follow them more finely
	}
	return nav.NewGrid(level.Extent(), cell, func(p geom.Vec2) bool { return blocks(level, p) })
}

// blocks reports whether a point of the world is in a wall of a level.
func blocks(level tilemap.Level, p geom.Vec2) bool {
	return level.Solid(level.CellAt(p)) || level.SolidAt(p)
}

// resurvey brings up to date the cells of a grid whose centres are in a box. One that stays
// open keeps its cost.
func resurvey(grid *nav.Grid, level tilemap.Level, box geom.Rect) {
	width, height := grid.Size()
	from, to := grid.CellAt(box.Min), grid.CellAt(box.Max)
	for y := max(from.Y, 0); y <= min(to.Y, height-1); y++ {
		for x := max(from.X, 0); x <= min(to.X, width-1); x++ {
			cell := nav.Cell{X: x, Y: y}
			switch center := grid.Center(cell); {
			case box.Clamp(center) != center:
			case blocks(level, center):
				grid.SetCost(cell, nav.Wall)
			case grid.Cost(cell) == nav.Wall:
				grid.SetCost(cell, 1)
			}
		}
	}
}
