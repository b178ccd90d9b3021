package behavior

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/nav"
)

// census is who walks where in one tick.
type census struct {
	gridChunks *ecs.Query[gridChunk]
	grids      *ecs.Reader[nav.Grid]
	navigable  *ecs.Reader[Navigable]

	notes   []note     // by entity index
	first   ecs.Entity // the first with a grid
	last    namedGrid  // the last that was looked up
	grounds []*ground
	groups  []*group // those past the length are spare
	large   []*group // scratch for flows.assign
	byGoal  map[groupKey]*group
	crowd   neighbors
	age     int // counts ticks, for ground.used
}

type gridChunk struct {
	Entities []ecs.Entity
	Grids    []nav.Grid `ecs:"read"`
}

type namedGrid struct {
	entity ecs.Entity
	grid   *nav.Grid
}

// note is what the census has found of one walker.
type note struct {
	ground *ground // nil if it goes straight
	group  *group
	radius float32 // that it keeps from walls
	size   float32 // its radius in a crowd, or 0 if it is in none
	lost   bool    // the grid that it names is gone
	waits  bool    // that grid is about to be made
	asks   bool    // it needs a search; set while it steers
}

// ground is a grid as walkers of one size find it.
type ground struct {
	nav.Index
	entity ecs.Entity
	size   nav.Footprint
	grid   *nav.Grid // good in the tick in which it is used
	cell   float32   // the shorter side of a cell
	used   int
}

// group is the walkers that are going to one cell of a ground.
type group struct {
	groupKey
	goal   geom.Vec2
	bodies []geom.Vec2 // where they are
	served bool        // a flow has been given to it
	field  *nav.Field  // nil if each finds its own way
}

type groupKey struct {
	ground *ground
	cell   nav.Cell
}

// keepFor is the ticks for which the index of a ground outlives its last walker.
const keepFor = 3600

func (c *census) init(s *app.Setup) {
	c.gridChunks = ecs.QueryOf[gridChunk](s)
	c.grids = ecs.ReaderOf[nav.Grid](s)
	c.navigable = ecs.ReaderOf[Navigable](s)
	c.byGoal = map[groupKey]*group{}
}

// take counts the walkers.
func (c *census) take(walkers *ecs.Query[walkerChunk]) {
	c.age++
	c.grounds = slices.DeleteFunc(c.grounds, func(g *ground) bool {
		g.grid = nil
		return c.age-g.used > keepFor || !c.grids.Has(g.entity)
	})
	c.first = ecs.Entity{}
	c.last = namedGrid{}
	for chunk := range c.gridChunks.Chunks() {
		c.first = chunk.Entities[0]
		break
	}
	c.groups = c.groups[:0]
	clear(c.byGoal)
	c.crowd.clear()
	for chunk := range walkers.Chunks() {
		c.read(&chunk)
	}
	c.crowd.build()
}

func (c *census) read(chunk *walkerChunk) {
	var last *group // that of the last walker, which is usually that of the next
	for i, e := range chunk.Entities {
		for len(c.notes) <= int(e.Index()) {
			c.notes = append(c.notes, note{})
		}
		w := &chunk.Walkers[i]
		n := &c.notes[e.Index()]
		at := geom.Vec2(chunk.At[i])
		*n = note{radius: w.Radius}
		if chunk.Collider != nil {
			n.measure(chunk, i)
		}
		if w.Going && !w.Flies {
			c.place(n, w, at)
		} else if i == 0 && !w.Flies {
			c.place(&note{radius: n.radius}, w, at) // so that an order finds its index ready
		}
		if n.size > 0 {
			c.crowd.add(w, at, n.size, chunk.Crowd[i].Group, cmp.Or(w.Grid, c.first))
		}
		if n.ground == nil {
			continue
		}
		if last == nil || last.ground != n.ground || last.goal != w.Goal {
			last = c.groupOf(n.ground, w.Goal)
		}
		n.group = last
		last.bodies = append(last.bodies, at)
	}
}

// measure takes a walker's sizes from its collider.
func (n *note) measure(chunk *walkerChunk, i int) {
	collider := &chunk.Collider[i]
	half := geom.XY(collider.Radius, collider.Radius)
	if !(collider.Radius > 0) {
		half = collider.Size.Scale(0.5)
	}
	if chunk.Scale != nil {
		half = half.Mul(geom.Vec2(chunk.Scale[i]))
	}
	x, y := geom.Abs(half.X), geom.Abs(half.Y)
	if n.radius == 0 && chunk.Body != nil {
		n.radius = max(x, y)
	}
	if chunk.Crowd != nil {
		n.size = (x + y) / 2
	}
}

// place notes the ground that a walker is on. Off the grid there are no walls.
func (c *census) place(n *note, w *Walker, at geom.Vec2) {
	entity := c.first
	if w.Grid != (ecs.Entity{}) {
		entity = w.Grid
	} else if entity == (ecs.Entity{}) {
		return
	}
	if c.last.entity != entity {
		c.last = namedGrid{entity, c.grids.Get(entity)}
	}
	grid := c.last.grid
	switch {
	case grid == nil:
		n.waits = c.navigable.Has(entity)
		n.lost = !n.waits
	case grid.Contains(at):
		size := grid.Footprint(n.radius)
		n.ground = c.groundOf(entity, grid, size)
		if point := grid.Footprint(0); size != point && !n.ground.Fits(at) {
			n.ground = c.groundOf(entity, grid, point) // it squeezes out of where it is
		}
	}
}

// groundOf finds a ground or adds it, and brings it up to date once a tick.
func (c *census) groundOf(entity ecs.Entity, grid *nav.Grid, size nav.Footprint) *ground {
	var g *ground
	for _, other := range c.grounds {
		if other.entity == entity && other.size == size {
			g = other
			break
		}
	}
	if g == nil {
		g = &ground{entity: entity, size: size}
		c.grounds = append(c.grounds, g)
	}
	if g.grid == nil {
		g.grid = grid
		g.cell = min(grid.CellSize().X, grid.CellSize().Y)
		g.used = c.age
		g.Update(grid, size)
	}
	return g
}

// groupOf finds a group, or adds it.
func (c *census) groupOf(on *ground, goal geom.Vec2) *group {
	key := groupKey{on, on.grid.CellAt(goal)}
	if g := c.byGoal[key]; g != nil {
		return g
	}
	c.groups = slices.Grow(c.groups, 1)[:len(c.groups)+1] // keeps the memory of an old one
	g := c.groups[len(c.groups)-1]
	if g == nil {
		g = new(group)
		c.groups[len(c.groups)-1] = g
	}
	*g = group{groupKey: key, goal: goal, bodies: g.bodies[:0]}
	c.byGoal[key] = g
	return g
}
