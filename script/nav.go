package script

import (
	"errors"
	"fmt"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/nav"
	"github.com/shoal/shoal/script/internal/bind"
)

func (p *program) navAPI() []bind.Func {
	return []bind.Func{
		def("shoal.map.route(map, x1, y1, x2, y2, radius?)", bind.Always,
			"Returns the points to head for in turn, round the walls of a Navigable map or another entity's grid, and\n"+
				"whether they reach the goal.", in6out3(p.route)),
		def("shoal.nav.grid(e, x, y, width, height, cell)", bind.Ticking,
			"Gives an entity a grid for walkers, which covers a box with open cells of a size.", p.addNavGrid),
		def("shoal.nav.cost(e, x, y)", bind.Always,
			"Returns the cost of the cell at a point of an entity's grid: 0 for a wall, or outside it.", in3out2(p.costAt)),
		def("shoal.nav.set_cost(e, x, y, cost)", bind.Ticking,
			"Sets the cost of the cell at a point: 0 for a wall, 1 for open ground, and up to 255.", in4out1(p.setCostAt)),
	}
}

var errNoGrid = errors.New("the map has no grid: give it Navigable, and ask from the next tick on; or call shoal.nav.grid")

func (p *program) route(m bind.Living, x1, y1, x2, y2, radius float32) ([]geom.Vec2, bool, error) {
	grid := ecs.ReaderOf[nav.Grid](p.world).Get(m.Entity)
	if grid == nil {
		return nil, false, errNoGrid
	}
	p.VM.Charge(10_000)
	var reached bool
	p.points, reached = p.finder.AppendRoute(p.points[:0], grid, geom.XY(x1, y1), geom.XY(x2, y2), radius)
	return p.points, reached, nil
}

func (p *program) addNavGrid(e bind.Living, x, y, width, height, cell float32) error {
	grid, err := nav.NewGrid(geom.RectAt(geom.XY(x, y), geom.XY(width, height)), geom.XY(cell, cell), nil)
	if err != nil {
		return err
	}
	columns, rows := grid.Size()
	p.VM.Charge(columns * rows)
	ecs.StoreOf[nav.Grid](p.world).Set(e.Entity, grid)
	return nil
}

func (p *program) costAt(e bind.Living, x, y float32) (int, error) {
	grid := ecs.ReaderOf[nav.Grid](p.world).Get(e.Entity)
	if grid == nil {
		return 0, errNoGrid
	}
	return int(grid.Cost(grid.CellAt(geom.XY(x, y)))), nil
}

func (p *program) setCostAt(e bind.Living, x, y float32, cost int) error {
	grid := ecs.StoreOf[nav.Grid](p.world).Get(e.Entity)
	if grid == nil {
		return errNoGrid
	}
	if cost < 0 || cost > 255 {
		return fmt.Errorf("a cost is from 0 to 255, not %d", cost)
	}
	grid.SetCost(grid.CellAt(geom.XY(x, y)), uint8(cost))
	return nil
}
