package behavior

import (
	"cmp"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/nav"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/tilemap"
)

// Navigable marks the entity of a tile map as the one that walkers find their way
// on. The plugin gives it a [nav.Grid], with a wall for each cell that is solid.
// That grid follows each edit of the map from the next tick on. Change its other
// cells as you like; remove it to have it made again.
type Navigable struct{}

// Walker is the component that steers an entity's motion.Velocity towards a goal.
// If an entity has a [nav.Grid], it goes round the walls of the first one.
type Walker struct {
	// Speed is in units a second.
	Speed float32 `default:"100"`
	// Acceleration is the most that its velocity changes in a second. With zero it
	// starts, turns and stops at once.
	Acceleration float32
	// Radius is how far it keeps its centre from walls, where there is room.
	Radius float32
	// Flies makes it ignore the grid.
	Flies bool
	// Home is where [Wander] and [GoHome] lead. If none is given, it is where the
	// entity is on its first tick.
	Home geom.Vec2 `default:"derived"`

	// Goal is where it heads while Going, and may change on every tick. The plugin
	// clears Going when it is there, or as near as it can get.
	Goal  geom.Vec2
	Going bool
	// Blocked says that it last stopped short, with no way to the goal.
	Blocked bool

	led  uint8 // ticks until it stops, if a leaf steers it: see lead
	plan plan

	filled   bool `default:"filled"`
	homeless bool // Home waits for the first tick
}

// plan is the first legs of a route.
type plan struct {
	legs        [6]geom.Vec2 // the point at which each ends
	next, count uint8        // the leg that it is on, and how many there are
	deadEnd     bool         // the last leg is as near the goal as can be
	goal        geom.Vec2    // that it was made for
	rest        float32      // the time until a goal that moves may be planned for again
}

const (
	replanEvery = 0.25   // seconds
	searchLimit = 40_000 // cells
)

// WalkerPlugin adds the system [Walk], which steers each [Walker], and
// motion.Plugin. Using it again does nothing.
func WalkerPlugin(a *app.App) error {
	if !a.Has(Walk) {
		ecs.Register[Walker](a.World())
		ecs.Register[Navigable](a.World())
		ecs.Register[nav.Grid](a.World())
		declareSets(a)
		a.Configure(tilemap.Refresh) // empty in a game without maps
		a.Add(app.PreTick, "behavior.survey", buildGrids, app.After(tilemap.Refresh))
		a.Add(app.Tick, Walk, walk, app.After(thinking))
		online.Share[Walker](a.World(), online.Acts)
	}
	return motion.Plugin(a)
}

type walkerChunk struct {
	At      []motion.Position `ecs:"read"`
	Vel     []motion.Velocity
	Walkers []Walker
}

// walkSystem is the system [Walk].
type walkSystem struct {
	grid   *nav.Grid // nil if there is none
	finder nav.Finder
	route  []geom.Vec2
	step   float32
}

func walk(s *app.Setup) func() {
	p := &walkSystem{finder: nav.Finder{Limit: searchLimit}, step: ecs.ReadResource[app.Clock](s).Step}
	q := ecs.QueryOf[walkerChunk](s, ecs.Without[online.Replica]())
	grids := ecs.QueryOf[struct {
		Grids []nav.Grid `ecs:"read"`
	}](s)
	return func() {
		p.grid = nil
		for c := range grids.Chunks() {
			p.grid = &c.Grids[0]
			break
		}
		for c := range q.Chunks() {
			for i := range c.Walkers {
				c.Vel[i] = motion.Velocity(p.steer(&c.Walkers[i], geom.Vec2(c.At[i]), geom.Vec2(c.Vel[i])))
			}
		}
	}
}

// DeriveDefaults notes whether a Home was given. The world calls it.
func (w *Walker) DeriveDefaults() {
	if schema.Omitted(&w.Home.X, &w.Home.Y) {
		w.homeless = true
	}
}

// settle fills in what a walker has not been given, and returns its home.
func (w *Walker) settle(at geom.Vec2) geom.Vec2 {
	if !w.filled {
		*w = ecs.WithDefaults(*w)
	}
	if w.homeless {
		w.Home = cmp.Or(w.Home, at)
		w.homeless = false
	}
	return w.Home
}

// steer returns a walker's new velocity.
func (p *walkSystem) steer(w *Walker, at, velocity geom.Vec2) geom.Vec2 {
	w.settle(at)
	if w.led > 0 {
		w.led--
		w.Going = w.Going && w.led > 0
	}
	var wanted geom.Vec2
	if w.Going {
		wanted = p.desiredVelocity(w, at)
	}
	// A dead end is remembered for a while, or asking again would search on every tick.
	ticks.Down(&w.plan.rest, p.step)
	if !w.Going && (!w.Blocked || w.plan.rest == 0) {
		w.plan = plan{}
	}
	if w.Acceleration <= 0 {
		return wanted
	}
	return velocity.Add(wanted.Sub(velocity).Limit(float32(w.Acceleration * p.step)))
}

// desiredVelocity returns the velocity that a walker would like, and notes when it has arrived.
func (p *walkSystem) desiredVelocity(w *Walker, at geom.Vec2) geom.Vec2 {
	speed := w.Speed
	stride := float32(speed * p.step)
	target := w.Goal
	last := true
	w.Blocked = false
	if p.grid != nil && !w.Flies {
		target, last = p.nextLeg(w, at, stride)
	}
	way := target.Sub(at)
	distance := way.Len()
	if last && !(distance > stride/8) { // an eighth of a tick's way is near enough
		w.Going = false
		w.Blocked = target != w.Goal
		return geom.Vec2{}
	}
	if last && w.Acceleration > 0 {
		speed = min(speed, geom.Sqrt(w.Acceleration*distance)) // leaves room to brake
	}
	return way.Unit().Scale(min(speed, distance/p.step))
}

// nextLeg returns the point to head for, and whether the walk ends there.
func (p *walkSystem) nextLeg(w *Walker, at geom.Vec2, stride float32) (target geom.Vec2, last bool) {
	plan := &w.plan
	goalMoved := p.grid.CellAt(plan.goal) != p.grid.CellAt(w.Goal)

	// Go on to the next leg at the end of this one, or a tick early if the way is clear.
	if next := plan.next + 1; next < plan.count {
		left := plan.legs[plan.next].Sub(at).Len()
		if left <= stride/8 || left <= stride && p.grid.Clear(at, plan.legs[next], 0) {
			plan.next = next
		}
	}
	target = plan.legs[plan.next]
	final := plan.next+1 == plan.count

	// Plan at once if there is no plan, or its legs run out short of the goal. For a goal
	// that has moved or a way that is shut, wait until the plan has had its time.
	runOut := final && target != plan.goal && (goalMoved || !plan.deadEnd) && target.Sub(at).Len() <= stride
	if plan.count == 0 || runOut || plan.rest == 0 && (goalMoved || !p.grid.Clear(at, target, 0)) {
		p.replan(w, at)
		target = plan.legs[0]
		final = plan.count == 1
		goalMoved = false
	}

	// The last leg follows the goal as it moves.
	if final && target == plan.goal {
		return w.Goal, true
	}
	return target, final && plan.deadEnd && !goalMoved
}

func (p *walkSystem) replan(w *Walker, at geom.Vec2) {
	var found bool
	p.route, found = p.finder.AppendRoute(p.route[:0], p.grid, at, w.Goal, w.Radius)
	if len(p.route) == 0 { // it is off the grid, where there are no walls
		p.route = append(p.route, w.Goal)
		found = true
	}
	w.plan = plan{goal: w.Goal, rest: replanEvery}
	w.plan.count = uint8(copy(w.plan.legs[:], p.route))
	w.plan.deadEnd = !found && int(w.plan.count) == len(p.route)
}
