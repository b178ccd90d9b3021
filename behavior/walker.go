package behavior

import (
	"cmp"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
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
// It goes round the walls of a [nav.Grid], if there is one. With a collision.Crowd it
// also goes round jams, passes those who come the other way, and settles beside those who
// have reached its goal before it.
type Walker struct {
	// Speed is in units a second. Below zero it backs away.
	Speed float32 `default:"100"`
	// Acceleration is the most that its velocity changes in a second. If none is given it
	// starts, turns and stops at once.
	Acceleration float32 `default:"inf"`
	// Radius is how far it keeps its centre from walls. It takes no gap that is too narrow
	// for that. With zero, one that has a Body goes by the size of its Collider.
	Radius float32
	// Grid is the entity whose grid it walks on. With none, it takes the first.
	Grid ecs.Entity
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
	pace pace

	filled   bool `default:"filled"`
	homeless bool // Home waits for the first tick
}

// WalkerPlugin adds the system [Walk], which steers each [Walker], and
// motion.Plugin. Using it again does nothing.
func WalkerPlugin(a *app.App) error {
	if !a.Has(Walk) {
		ecs.Register[Walker](a.World())
		ecs.Register[Navigable](a.World())
		ecs.Register[nav.Grid](a.World())
		ecs.ResourceOf[flows](a.World())
		declareSets(a)
		a.Configure(tilemap.Refresh) // empty in a game without maps
		a.Add(app.PreTick, "behavior.survey", buildGrids, app.After(tilemap.Refresh), app.Needs[Navigable]())
		a.Add(app.Tick, Walk, walkAll, app.After(thinking), app.Needs[Walker]())
		online.Share[Walker](a.World(), online.Acts)
	}
	return motion.Plugin(a)
}

// DeriveDefaults notes whether a Home was given. The world calls it.
func (w *Walker) DeriveDefaults() {
	if schema.Omitted(&w.Home.X, &w.Home.Y) {
		w.homeless = true
	}
}

// fill fills in what a walker has not been given, and returns its home.
func (w *Walker) fill(at geom.Vec2) geom.Vec2 {
	if !w.filled {
		*w = ecs.WithDefaults(*w)
	}
	if w.homeless {
		w.Home = cmp.Or(w.Home, at)
		w.homeless = false
	}
	return w.Home
}
