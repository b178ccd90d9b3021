package behavior

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/nav"
)

const (
	// A group gets a field if that is less work than a search each: if it has minGroup
	// walkers, and one for every cellsPerWalker cells of its grid.
	minGroup       = 8
	cellsPerWalker = 4096
	// maxFlows and maxFlowCells bound the memory of the fields, at 6 bytes a cell. The
	// largest groups get them.
	maxFlows     = 16
	maxFlowCells = 1 << 24
	// goalDrift is how many cells a goal may move in a tick, and keep its field.
	goalDrift = 8
	// The cells that all waves together may cross in a tick: while walkers wait for one,
	// and while they only freshen fields that are in use.
	firstWaveBudget = 14_000
	laterWaveBudget = 8_000
	// waveEvery is the seconds between waves to a goal that stays, for new walls and jams.
	waveEvery = 0.25
)

// flows is the resource that holds the walkers' work in progress.
type flows struct {
	all  []flow
	turn int32 // the place in the query of the walker whose search is next
}

// StableName names the resource in saves.
func (flows) StableName() string { return "behavior.Flows" }

// flow is the field of one group.
type flow struct {
	field nav.Field
	grid  ecs.Entity
	size  nav.Footprint
	goal  geom.Vec2 // of the group
	moved bool      // the goal has left the cell from which the last wave began
	first bool      // no wave has ended yet
	rest  float32   // the time until the next wave

	group *group `ecs:"-"` // only within a tick
}

// advance gives fields to the large groups, moves their waves on, and returns its work.
func (f *flows) advance(c *census, step float32) (work int) {
	f.assign(c)

	// Begin the waves that are due. On a large grid that is work too, so some may wait.
	budget := laterWaveBudget
	spreading := 0
	for i := range f.all {
		fl := &f.all[i]
		g := fl.group
		if fl.first {
			budget = firstWaveBudget
		}
		ticks.Down(&fl.rest, step)
		if !fl.field.Spreading() && (fl.moved || fl.rest == 0) && work < budget {
			work += fl.field.Begin(&g.ground.Index, g.goal, g.bodies)
			fl.moved = false
		}
		if fl.field.Spreading() {
			spreading++
		}
	}

	// They share the budget evenly, and what one leaves goes to the rest.
	if spreading > 0 {
		c.addJams()
	}
	for i := range f.all {
		fl := &f.all[i]
		g := fl.group
		fl.group = nil
		if fl.field.Spreading() {
			work += fl.field.Spread(&g.ground.Index, g.bodies, max(budget-work, 0)/spreading+1)
			spreading--
			fl.first = fl.first && fl.field.Spreading()
			fl.rest = waveEvery
		}
		if fl.field.Fits(&g.ground.Index) {
			g.field = &fl.field
		}
	}
	return work
}

// assign pairs flows with groups. It drops those that no walker follows.
func (f *flows) assign(c *census) {
	// A flow stays with a group that has its goal, however few are left.
	for i := range f.all {
		fl := &f.all[i]
		fl.group = nil
		for _, on := range c.grounds {
			if on.grid == nil || on.entity != fl.grid || on.size != fl.size {
				continue
			}
			if g := c.byGoal[groupKey{on, on.grid.CellAt(fl.goal)}]; g != nil && !g.served {
				fl.serve(g)
			}
		}
	}

	// Any other large group takes over one whose goal was near its own.
	c.large = c.large[:0]
	for _, g := range c.groups {
		if !g.served && len(g.bodies) >= max(minGroup, g.ground.cells()/cellsPerWalker) {
			c.large = append(c.large, g)
		}
	}
	slices.SortStableFunc(c.large, func(a, b *group) int { return cmp.Compare(len(b.bodies), len(a.bodies)) })
	for _, g := range c.large {
		for i := range f.all {
			fl := &f.all[i]
			if fl.group == nil && fl.grid == g.ground.entity && fl.size == g.ground.size && fl.goal.Dist(g.goal) <= goalDrift*g.ground.cell {
				fl.serve(g)
				fl.moved = true
				break
			}
		}
	}
	f.all = slices.DeleteFunc(f.all, func(fl flow) bool { return fl.group == nil })

	// Or it gets a new one: if need be, that of a group of less than half its size.
	for _, g := range c.large {
		if g.served {
			continue
		}
		if f.full(g) {
			smallest := slices.MinFunc(f.all, func(a, b flow) int { return cmp.Compare(len(a.group.bodies), len(b.group.bodies)) }).group
			if 2*len(smallest.bodies) >= len(g.bodies) {
				break
			}
			f.all = slices.DeleteFunc(f.all, func(fl flow) bool { return fl.group == smallest })
		}
		f.all = append(f.all, flow{grid: g.ground.entity, size: g.ground.size, first: true})
		f.all[len(f.all)-1].serve(g)
	}
}

func (fl *flow) serve(g *group) {
	if !fl.field.Fits(&g.ground.Index) { // it is new, or its grid has been replaced
		*fl = flow{grid: fl.grid, size: fl.size, first: true}
	}
	fl.group = g
	fl.goal = g.goal
	g.served = true
}

// full reports whether there is no room for another group's field.
func (f *flows) full(g *group) bool {
	cells := g.ground.cells()
	for i := range f.all {
		cells += f.all[i].group.ground.cells()
	}
	return len(f.all) >= maxFlows || len(f.all) > 0 && cells > maxFlowCells
}

func (g *ground) cells() int {
	width, height := g.grid.Size()
	return width * height
}

// addJams tells the grounds where crowds are thick, and above all where they are held up.
func (c *census) addJams() {
	for _, on := range c.grounds {
		if on.grid == nil {
			continue
		}
		on.ClearJams()
		for i := range c.crowd.members {
			if m := &c.crowd.members[i]; m.grid == on.entity {
				on.AddJam(c.crowd.centers[i], m.jam)
			}
		}
	}
}
