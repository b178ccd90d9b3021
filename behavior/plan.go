package behavior

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/nav"
)

// plan is the first legs of the route of a walker that finds its own way.
type plan struct {
	legs        [6]geom.Vec2 // the point at which each ends
	next, count uint8        // the leg that it is on, and how many there are
	deadEnd     bool         // the last leg is as near the goal as can be
	goal        geom.Vec2    // that it was made for
	rest        float32      // the time until it may be made again, unless it runs out

	// A long way is planned in stages. Until it is at the end of one, each new plan leads
	// there, or two ways that are about as good could send it to and fro.
	partway bool
	via     geom.Vec2
	shut    bool // a wall has been seen on this leg
}

const (
	replanEvery = 0.25 // seconds
	// planAhead is the cells before the end of its legs at which a walker asks for more.
	planAhead = 2
)

func (k *walk) goalMoved() bool {
	return k.plan.goal != k.Goal && k.ground.grid.CellAt(k.plan.goal) != k.group.cell
}

// needsSearch chooses what a walker follows in this tick, and reports whether it lacks a plan.
func (k *walk) needsSearch() bool {
	if !k.Going || k.ground == nil || k.followsField() {
		return false
	}
	p := &k.plan
	if p.next >= p.count || int(p.count) > len(p.legs) {
		*p = plan{}
		return true
	}
	stride := float32(k.Speed * k.step)
	k.nextLeg(stride)
	target := p.legs[p.next]
	if k.looks && !k.ground.Clear(k.at, target, 0) {
		p.shut = true
	}

	// Plan at once if its legs run out short of the goal. For anything else, wait until the
	// plan has had its time.
	moved := k.goalMoved()
	short := p.next+1 == p.count && target != p.goal && (moved || !p.deadEnd)
	left := k.at.Dist(target)
	return short && left <= stride || p.rest == 0 && (moved || p.shut || short && left <= planAhead*k.ground.cell)
}

// nextLeg goes on to the next leg at the end of this one, or sooner if the way is clear.
func (k *walk) nextLeg(stride float32) {
	p := &k.plan
	if p.next+1 == p.count {
		return
	}
	left := k.at.Dist(p.legs[p.next])
	next := p.legs[p.next+1]
	switch {
	case left <= stride/8:
	case left <= stride+2*k.size && k.ground.Clear(k.at, next, 0):
	case k.size > 0 && k.looks && k.ground.Direct(k.at, next, 0): // a crowd cannot all touch one point
	default:
		return
	}
	p.next++
}

// alongPlan returns the velocity along the plan's leg. Without one, it waits.
func (k *walk) alongPlan() geom.Vec2 {
	p := &k.plan
	if p.count == 0 {
		return geom.Vec2{}
	}
	target := p.legs[p.next]
	last := false
	if p.next+1 == p.count {
		moved := k.goalMoved()
		last = p.deadEnd && !moved
		if target == p.goal && (!moved || k.ground.Clear(k.at, k.Goal, 0)) {
			target = k.Goal // the last leg follows the goal as it moves
			last = true
		}
	}
	velocity := k.toward(target, last)

	// It does not step into a new wall, even while it waits for its search. But a goal may
	// be nearer to a wall than the grid allows.
	on := k.ground
	if on.Open(k.at.Add(velocity.Scale(k.step))) || !on.Open(k.at) {
		return velocity
	}
	if wide := on.size != on.grid.Footprint(0); wide && last && k.at.Dist(target) < 2*on.cell {
		return velocity
	}
	p.shut = true
	return geom.Vec2{}
}

// replan gives a walker a new plan, and returns the work that it took.
func (p *walkSystem) replan(k *walk) (work int) {
	old := &k.plan
	outcome := nav.DeadEnd
	atVia := old.legs[old.next] == old.via && k.at.Dist(old.via) <= max(planAhead*k.ground.cell, k.Speed*k.step)
	if old.partway && !atVia && !k.goalMoved() {
		p.route, outcome, work = p.finder.AppendStage(p.route[:0], &k.ground.Index, k.at, old.via, k.radius)
	}
	if outcome == nav.DeadEnd {
		var more int
		p.route, outcome, more = p.finder.AppendStage(p.route[:0], &k.ground.Index, k.at, k.Goal, k.radius)
		work += more
	} else {
		outcome = nav.Partway
	}

	k.plan = plan{goal: k.Goal, rest: replanEvery, partway: outcome == nav.Partway, via: p.route[len(p.route)-1]}
	k.plan.count = uint8(copy(k.plan.legs[:], p.route))
	k.plan.deadEnd = outcome == nav.DeadEnd && int(k.plan.count) == len(p.route)
	return work
}
