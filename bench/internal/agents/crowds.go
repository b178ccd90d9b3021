package agents

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/nav"
)

// CrowdRows returns the rows of crowds that find their way.
func CrowdRows() []harness.Row {
	return []harness.Row{
		{Name: "the worst tick when 3,000 walkers get one order in a 256 x 256 cave", Unit: "sort", Target: harness.AtMost(0.6), Measure: order(256, oneGoal)},
		{Name: "the same, to a room that is shut", Unit: "sort", Target: harness.AtMost(0.6), Measure: order(256, shutRoom)},
		{Name: "the same, each to a goal of its own", Unit: "sort", Target: harness.AtMost(1), Measure: order(256, ownGoals)},
		{Name: "until all of those are under way", Unit: "s", Target: harness.AtMost(2), Measure: untilUnderWay},
		{Name: "one order in a cave of ten times the cells", Unit: "sort", Measure: order(810, oneGoal)},
		{Name: "goals of their own in that cave", Unit: "sort", Measure: order(810, ownGoals)},
		{Name: "a tick of 20,000 walkers after a moving goal, while tiles are dug", Unit: "sort", Target: harness.AtMost(1), Measure: pursuit},
		{Name: "of 3,000, those round two walls in 1.5 times the free walk plus 20 s", Unit: "%", Target: harness.AtLeast(95), Measure: roundTwoWalls},
		{Name: "A* across a 256 x 256 grid, a quarter of it walls", Unit: "sort", Target: harness.AtMost(0.12), Measure: search},
	}
}

// goals says where the next walker is sent.
type goals func(l *level) geom.Vec2

func oneGoal(l *level) geom.Vec2  { return l.floor[len(l.floor)-1] }
func shutRoom(l *level) geom.Vec2 { return l.room }
func ownGoals(l *level) geom.Vec2 { return l.anywhere() }

// ordered gives the walkers of a cave an order, and plays 3 seconds. It returns the time of
// each tick, and the ticks until all had set out.
func ordered(side int, goal goals) (times []float64, underWay int, err error) {
	const count = 3000
	l, err := newCave(side)
	if err != nil {
		return nil, 0, err
	}
	defer l.Close()
	for range count {
		l.spawn(l.anywhere())
	}
	err = l.Step(10)
	for w := range l.walkers.All() {
		w.Walker.Goal = goal(l)
		w.Walker.Going = true
	}
	setOut := map[ecs.Entity]bool{}
	for range 180 {
		if len(setOut) < count {
			underWay++
		}
		start := time.Now()
		err = cmp.Or(err, l.Step(1))
		times = append(times, float64(time.Since(start)))
		for w := range l.walkers.All() {
			if *w.Velocity != (motion.Velocity{}) || !w.Walker.Going {
				setOut[w.Entity] = true
			}
		}
	}
	return times, underWay, err
}

// order plays the same ticks in several new games. The median time of each tick leaves out
// what the machine added to it, and the worst of those is the result.
func order(side int, goal goals) func() (harness.Result, error) {
	return func() (harness.Result, error) {
		sort := harness.Sort()
		ratios := map[int][]float64{}
		underWay := 0
		for range 5 {
			before := sort()
			times, ticks, err := ordered(side, goal)
			if err != nil {
				return harness.Result{}, err
			}
			floor := harness.Median([]float64{before, sort(), sort()})
			for tick, ns := range times {
				ratios[tick] = append(ratios[tick], ns/floor)
			}
			underWay = ticks
		}
		worst, at := 0.0, 0
		for tick := range len(ratios) {
			if ratio := harness.Median(ratios[tick]); ratio > worst {
				worst, at = ratio, tick
			}
		}
		note := fmt.Sprintf("tick %d; the last is %.2f; under way in %d ticks, of 180 played", at+1, harness.Median(ratios[len(ratios)-1]), underWay)
		return harness.Result{Value: worst, Note: note}, nil
	}
}

func untilUnderWay() (harness.Result, error) {
	_, ticks, err := ordered(256, ownGoals)
	return harness.Result{Value: float64(ticks) / 60}, err
}

// pursuit sends a horde after a walker that roams a cave, and digs a tile on every tick.
func pursuit() (harness.Result, error) {
	l, err := newCave(256)
	if err != nil {
		return harness.Result{}, err
	}
	defer l.Close()
	type runner struct {
		At       motion.Position
		Velocity motion.Velocity
		Walker   behavior.Walker
	}
	prey := ecs.BundleOf[runner](l.World()).Spawn(runner{At: motion.Position(l.anywhere()), Walker: behavior.Walker{Speed: 120}})
	for range 20_000 {
		l.spawn(l.anywhere())
	}
	tick := func() {
		hunted, _ := l.walkers.Get(prey)
		if !hunted.Walker.Going {
			hunted.Walker.Goal = l.anywhere()
			hunted.Walker.Going = true
		}
		for w := range l.walkers.All() {
			if w.Entity != prey {
				w.Walker.Goal = geom.Vec2(*hunted.At)
				w.Walker.Going = true
			}
		}
		err = cmp.Or(err, l.dig(), l.Step(1))
	}
	for range 600 {
		tick()
	}
	const ticks = 8
	result := harness.Paired(harness.Timed(ticks, func() {
		for range ticks {
			tick()
		}
	}), harness.Sort())
	return result, err
}

// roundTwoWalls sends a crowd under one wall and over another, with gaps of 16 cells.
func roundTwoWalls() (harness.Result, error) {
	const count = 3000
	l, err := newLevel(80, 45, func(x, y int) bool {
		return x == 0 || y == 0 || x == 79 || y == 44 || x/2 == 13 && y < 28 || x/2 == 26 && y > 16
	})
	if err != nil {
		return harness.Result{}, err
	}
	defer l.Close()
	start, goal := geom.Rect{Min: geom.XY(20, 20), Max: geom.XY(400, 440)}, geom.XY(1080, 500)
	for range count {
		l.spawn(l.rand.In(start))
	}
	if err := l.Step(1); err != nil {
		return harness.Result{}, err
	}
	for w := range l.walkers.All() {
		w.Walker.Goal = goal
		w.Walker.Going = true
	}

	// The free walk is from the middle of the crowd.
	at := start.Center()
	route, found := new(nav.Finder).AppendRoute(nil, ecs.ReaderOf[nav.Grid](l.World()).Get(l.tiles.Entity), at, goal, radius)
	if !found {
		return harness.Result{}, errors.New("there is no way round the walls")
	}
	var free float32
	for _, next := range route {
		free += next.Dist(at) / speed
		at = next
	}
	err = l.Step(int((1.5*free + 20) * 60))

	past, settled := 0, 0
	for w := range l.walkers.All() {
		if w.At.X > 54*tileSide {
			past++
		}
		if !w.Walker.Going {
			settled++
		}
	}
	return harness.Result{Value: 100 * float64(past) / count, Note: fmt.Sprintf("the free walk is %.0f s; %d have settled", free, settled)}, err
}
