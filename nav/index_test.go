package nav_test

import (
	"container/heap"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/nav"
)

// ruins returns a grid of unit cells, several sectors across, with long walls and perhaps swamps.
func ruins(r *geom.Rand, side int, swamps bool) *nav.Grid {
	g, _ := nav.NewGrid(geom.Rect{Max: vec(float32(side), float32(side-7))}, vec(1, 1), nil)
	for range side * side / 130 {
		scribble(r, &g, nav.Wall)
		if swamps {
			scribble(r, &g, uint8(2+r.IntN(4)))
		}
	}
	return &g
}

// scribble gives a cost to a line of cells.
func scribble(r *geom.Rand, g *nav.Grid, cost uint8) {
	c := anyCell(r, g)
	across := r.IntN(2)
	for i := range r.IntN(36) {
		g.SetCost(nav.Cell{X: c.X + i*across, Y: c.Y + i*(1-across)}, cost)
	}
}

func anyCell(r *geom.Rand, g *nav.Grid) nav.Cell {
	width, height := g.Size()
	return nav.Cell{X: r.IntN(width), Y: r.IntN(height)}
}

func openCell(r *geom.Rand, g *nav.Grid) nav.Cell {
	for {
		if c := anyCell(r, g); g.Cost(c) != nav.Wall {
			return c
		}
	}
}

type visit struct {
	cell nav.Cell
	cost float64
}

type visits []visit

func (v visits) Len() int           { return len(v) }
func (v visits) Less(i, j int) bool { return v[i].cost < v[j].cost }
func (v visits) Swap(i, j int)      { v[i], v[j] = v[j], v[i] }
func (v *visits) Push(x any)        { *v = append(*v, x.(visit)) }
func (v *visits) Pop() any {
	last := (*v)[len(*v)-1]
	*v = (*v)[:len(*v)-1]
	return last
}

// dijkstra returns the cost of each cell that can be reached.
func dijkstra(g *nav.Grid, from nav.Cell) map[nav.Cell]float64 {
	best := map[nav.Cell]float64{}
	for open := (&visits{{from, 0}}); open.Len() > 0; {
		v := heap.Pop(open).(visit)
		if _, done := best[v.cell]; done {
			continue
		}
		best[v.cell] = v.cost
		for i := range 9 {
			next := nav.Cell{X: v.cell.X + i%3 - 1, Y: v.cell.Y + i/3 - 1}
			if _, done := best[next]; !done && !math.IsInf(stepCost(g, v.cell, next, false), 1) {
				heap.Push(open, visit{next, v.cost + stepCost(g, v.cell, next, false)})
			}
		}
	}
	return best
}

// shrunk returns the grid of the places where a block of cells fits, centred on that block.
func shrunk(g *nav.Grid, side int) *nav.Grid {
	width, height := g.Size()
	shift := float32(side-1) / 2
	out, _ := nav.NewGrid(geom.RectAt(vec(shift, shift), vec(float32(width), float32(height))), vec(1, 1), nil)
	for _, c := range cells(g) {
		var costs []uint8
		for i := range side * side {
			costs = append(costs, g.Cost(nav.Cell{X: c.X + i%side, Y: c.Y + i/side}))
		}
		out.SetCost(c, slices.Max(costs)*min(slices.Min(costs), 1))
	}
	return &out
}

func octile(a, b nav.Cell) int {
	dx, dy := max(a.X-b.X, b.X-a.X), max(a.Y-b.Y, b.Y-a.Y)
	return 70*max(dx, dy) + 29*min(dx, dy)
}

// expectNearest requires that no cell that can be reached is nearer to a goal than end.
func expectNearest(t *testing.T, reachable map[nav.Cell]float64, end, goal nav.Cell) {
	t.Helper()
	for c := range reachable {
		if octile(c, goal) < octile(end, goal) {
			t.Fatalf("the way to %v ends at %v, but %v is nearer", goal, end, c)
		}
	}
}

func TestLongPathsAgreeWithDijkstra(t *testing.T) {
	r := geom.NewRand(1)
	var finder nav.Finder
	for round := range 4 {
		g := ruins(&r, 130, round%2 == 0)
		from := openCell(&r, g)
		best := dijkstra(g, from)
		for range 30 {
			to := anyCell(&r, g)
			path, found := finder.AppendPath(nil, g, from, to)
			cost := 0.0
			for i := range path[1:] {
				cost += stepCost(g, path[i], path[i+1], false)
			}
			end := path[len(path)-1]
			if _, reachable := best[to]; found != reachable || cost > best[end]*1.0001 {
				t.Fatalf("from %v to %v: found is %v, at a cost of %v; the best is %v", from, to, found, cost, best[end])
			}
			expectNearest(t, best, end, to)
		}
	}
}

// allStages follows the stages of a way to its end.
func allStages(t *testing.T, finder *nav.Finder, ix *nav.Index, from, to geom.Vec2, radius float32) (route []geom.Vec2, outcome nav.Outcome, work int) {
	route = []geom.Vec2{from}
	for outcome = nav.Partway; outcome == nav.Partway; {
		var spent int
		route, outcome, spent = finder.AppendStage(route, ix, route[len(route)-1], to, radius)
		work += spent
		if len(route) > 2000 {
			t.Fatalf("the way from %v to %v has no end", from, to)
		}
	}
	return route, outcome, work
}

func TestStagesAgreeWithDijkstraForBodiesOfEachSize(t *testing.T) {
	r := geom.NewRand(2)
	var finder nav.Finder
	var walked, least, worst float64
	deadEnds := 0
	for round := range 9 {
		g := ruins(&r, 150, false)
		side := 1 + round%3
		radius := float32(side)/2 - 0.1
		var ix nav.Index
		ix.Update(g, g.Footprint(radius))
		model := shrunk(g, side)
		from := openCell(&r, model)
		best := dijkstra(model, from)
		for range 25 {
			to := openCell(&r, model)
			route, outcome, _ := allStages(t, &finder, &ix, model.Center(from), model.Center(to), radius)
			_, found := finder.AppendRoute(nil, g, model.Center(from), model.Center(to), radius)
			if _, reachable := best[to]; reachable != (outcome == nav.Reached) || reachable != found {
				t.Fatalf("round %d: from %v to %v gives %v and %v; reachable is %v", round, from, to, outcome, found, reachable)
			}
			length := 0.0
			for i, next := range route[1:] {
				length += float64(next.Dist(route[i]))
				if !g.Clear(route[i], next, radius) {
					t.Fatalf("round %d: the leg from %v to %v hits a wall", round, route[i], next)
				}
			}
			end := model.CellAt(route[len(route)-1])
			expectNearest(t, best, end, to)
			walked += length
			least += best[end]
			worst = max(worst, length/(best[end]+1))
			if !found {
				deadEnds++
			}
		}
	}
	if walked > 1.08*least || worst > 1.5 || deadEnds < 10 {
		t.Errorf("the ways are %.3f times the shortest, and at worst %.3f; %d dead ends", walked/least, worst, deadEnds)
	}
}

func TestAnIndexThatFollowsEditsAnswersAsANewOneDoes(t *testing.T) {
	r := geom.NewRand(3)
	var finder nav.Finder
	for _, radius := range []float32{0.3, 1.4} {
		g := ruins(&r, 100, true)
		var kept nav.Index
		for range 60 {
			scribble(&r, g, []uint8{nav.Wall, 1, 1, 7}[r.IntN(4)])
			var fresh nav.Index
			fresh.Update(g, g.Footprint(radius))
			kept.Update(g, g.Footprint(radius))
			for range 4 {
				from, to := g.Center(anyCell(&r, g)), g.Center(anyCell(&r, g))
				want, wantOutcome, wantWork := allStages(t, new(nav.Finder), &fresh, from, to, radius)
				got, outcome, work := allStages(t, &finder, &kept, from, to, radius)
				if !slices.Equal(got, want) || outcome != wantOutcome || work != wantWork {
					t.Fatalf("got %v, %v for %d; want %v, %v for %d", got, outcome, work, want, wantOutcome, wantWork)
				}
			}
		}
	}
}

func TestAGoalThatIsShutOffTakesNoFlood(t *testing.T) {
	g := open(t, 500)
	for i := range 9 {
		g.SetCost(nav.Cell{X: 400 + i%3, Y: 400 + i/3}, uint8(1-min(max(i-4, 4-i), 1)))
	}
	var ix nav.Index
	ix.Update(g, g.Footprint(0))
	_, outcome, work := allStages(t, new(nav.Finder), &ix, vec(1, 1), vec(401.5, 401.5), 0)
	if outcome != nav.DeadEnd || work > 10_000 {
		t.Errorf("outcome %v, for work of %d among 250,000 cells", outcome, work)
	}
}

func TestAFieldLeadsEveryBodyAboutAsCheaplyAsDijkstra(t *testing.T) {
	r := geom.NewRand(4)
	var field nav.Field // each round spreads over the directions of the last
	for round := range 6 {
		g := ruins(&r, 80, round >= 4)
		side := 1 + round%2
		radius := float32(side)/2 - 0.2
		model := shrunk(g, side)
		goal := openCell(&r, model)
		best := dijkstra(model, goal)
		var bodies []geom.Vec2
		for range 60 {
			bodies = append(bodies, model.Center(openCell(&r, model)))
		}
		var ix nav.Index
		ix.Update(g, g.Footprint(radius))
		for field.Begin(&ix, model.Center(goal), bodies); field.Spreading(); {
			if work := field.Spread(&ix, bodies, 300); work > 600 {
				t.Fatalf("a budget of 300 took %d", work)
			}
		}

		for _, at := range bodies {
			least, reachable := best[model.CellAt(at)]
			cost := 0.0
			for direction, ok := field.Direction(&ix, at); ok; direction, ok = field.Direction(&ix, at) {
				step := ix.Slide(at, direction.Scale(0.15), radius)
				at = at.Add(step)
				cost += 0.15 * float64(model.Cost(model.CellAt(at)))
				if cost > 5000 || !g.Clear(at, at, radius-0.16) {
					t.Fatalf("round %d: it is stuck, or in a wall, at %v", round, at)
				}
			}
			if reachable != (model.CellAt(at) == goal) || reachable && cost > 1.2*least+4 {
				t.Fatalf("round %d: it ended at %v for %v; %v costs %v", round, at, cost, goal, least)
			}
		}
	}
}

func TestAGoalInAWallTakesNoFlood(t *testing.T) {
	g := open(t, 500)
	for i := range 25 {
		g.SetCost(nav.Cell{X: 300 + i%5, Y: 300 + i/5}, nav.Wall)
	}
	// A flood would allocate an index, of several lists for each of a thousand sectors.
	var path []nav.Cell
	allocations := testing.AllocsPerRun(1, func() {
		path, _ = new(nav.Finder).AppendPath(path[:0], g, nav.Cell{X: 290, Y: 302}, nav.Cell{X: 302, Y: 302})
	})
	if end := path[len(path)-1]; end != (nav.Cell{X: 299, Y: 302}) || allocations > 30 {
		t.Errorf("the way ends at %v, after %v allocations", end, allocations)
	}
}

func TestBodiesOfSeveralSizesShareAFinder(t *testing.T) {
	r := geom.NewRand(1)
	g := ruins(&r, 60, false)
	var shared nav.Finder
	route := func(f *nav.Finder, from, to geom.Vec2, radius float32) []geom.Vec2 {
		legs, _ := f.AppendRoute(nil, g, from, to, radius*g.CellSize().X)
		return legs
	}
	for range 60 { // more sizes than it keeps
		scribble(&r, g, uint8(r.IntN(2)))
		from, to := g.Center(openCell(&r, g)), g.Center(anyCell(&r, g))
		radius := r.Range(0, 6)
		if got, want := route(&shared, from, to, radius), route(new(nav.Finder), from, to, radius); !slices.Equal(got, want) {
			t.Fatalf("for a radius of %v: %v, but a new finder gives %v", radius, got, want)
		}
	}

	g = open(t, 60)
	var legs []geom.Vec2
	if n := testing.AllocsPerRun(3, func() {
		legs, _ = shared.AppendRoute(legs[:0], g, vec(9, 9), vec(50, 40), 1)
		legs, _ = shared.AppendRoute(legs[:0], g, vec(9, 9), vec(50, 40), 2)
	}); n != 0 {
		t.Errorf("two sizes in turn take %v allocations", n)
	}
}

func TestARouteForAWideBodyTouchesNoWallAndIsFoundIfThereIsOne(t *testing.T) {
	r := geom.NewRand(5)
	var finder nav.Finder
	routes := 0
	for range 3000 {
		g, _ := nav.NewGrid(geom.Rect{Max: vec(160, 120)}, vec(8, 8), func(geom.Vec2) bool { return r.Float32() < 0.06 })
		side := 2 + r.IntN(2)
		radius := r.Range(float32(4*side-4)+0.2, float32(4*side))
		from, to := r.In(geom.Rect{Max: vec(160, 120)}), r.In(geom.Rect{Max: vec(160, 120)})
		if !g.Clear(from, from, radius+0.1) || !g.Clear(to, to, radius+0.1) {
			continue
		}

		// The model searches the places of a block of whole cells.
		block := func(p geom.Vec2) nav.Cell { return g.CellAt(p.Sub(vec(4, 4).Scale(float32(side - 1)))) }
		_, want := dijkstra(shrunk(&g, side), block(from))[block(to)]
		route, found := finder.AppendRoute(nil, &g, from, to, radius)
		if found != want {
			t.Fatalf("from %v to %v with radius %v: found is %v", from, to, radius, found)
		}
		at := from
		for _, next := range route {
			if hitsWall(&g, at, next, radius-0.1) {
				t.Fatalf("with radius %v, the leg from %v to %v of %v hits a wall", radius, at, next, route)
			}
			at = next
		}
		routes++
	}
	if routes < 300 {
		t.Fatalf("only %d routes were tried", routes)
	}
}

func TestAFootprintMadeByHandIsChecked(t *testing.T) {
	g, _ := nav.NewGrid(geom.Rect{Max: vec(40, 40)}, vec(1, 1), func(p geom.Vec2) bool { return p.X < 20 })
	for _, size := range []nav.Footprint{{}, {Width: 2}, {Height: 2}} {
		var ix nav.Index
		ix.Update(&g, size)
		if ix.Fits(vec(10, 10)) || !ix.Fits(vec(30, 10)) {
			t.Errorf("%v fits in the wall: %v; and in the open: %v", size, ix.Fits(vec(10, 10)), ix.Fits(vec(30, 10)))
		}
	}

	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, "a footprint of 1 x 200 cells") {
			t.Errorf("a tall footprint panicked with %q", message)
		}
	}()
	new(nav.Index).Update(&g, nav.Footprint{Width: 1, Height: 200})
}
