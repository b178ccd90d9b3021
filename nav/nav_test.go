package nav_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/nav"
)

func vec(x, y float32) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

func Example() {
	rows := []string{
		"..#..",
		"..#..",
		".....",
	}
	grid, err := nav.NewGrid(geom.Rect{Max: vec(50, 30)}, vec(10, 10), func(p geom.Vec2) bool {
		return rows[int(p.Y/10)][int(p.X/10)] == '#'
	})
	if err != nil {
		panic(err)
	}
	var finder nav.Finder
	route, found := finder.AppendRoute(nil, &grid, vec(5, 5), vec(45, 5), 4)
	fmt.Println(route, found)
	// Output: [{15 25} {35 25} {45 5}] true
}

func randomGrid(r *geom.Rand, weighted bool) *nav.Grid {
	walls := r.Range(0, 0.45)
	area := geom.RectAt(vec(-40, 24), vec(float32(8+8*r.IntN(14)), float32(8+8*r.IntN(14))))
	g, _ := nav.NewGrid(area, vec(8, 8), func(geom.Vec2) bool { return r.Float32() < walls })
	for _, c := range cells(&g) {
		if weighted && g.Cost(c) != nav.Wall && r.IntN(3) == 0 {
			g.SetCost(c, uint8(1+r.IntN(255)))
		}
	}
	return &g
}

func cells(g *nav.Grid) (all []nav.Cell) {
	width, height := g.Size()
	for i := range width * height {
		all = append(all, nav.Cell{X: i % width, Y: i / width})
	}
	return all
}

// stepCost is infinite for a step that is not allowed.
func stepCost(g *nav.Grid, a, b nav.Cell, fourWay bool) float64 {
	dx, dy := math.Abs(float64(a.X-b.X)), math.Abs(float64(a.Y-b.Y))
	corner := g.Cost(nav.Cell{X: a.X, Y: b.Y}) == nav.Wall || g.Cost(nav.Cell{X: b.X, Y: a.Y}) == nav.Wall
	if max(dx, dy) != 1 || g.Cost(b) == nav.Wall || dx == dy && (fourWay || corner) {
		return math.Inf(1)
	}
	return math.Hypot(dx, dy) * float64(g.Cost(b))
}

// bruteForce relaxes every step until nothing improves.
func bruteForce(g *nav.Grid, from nav.Cell, fourWay bool) map[nav.Cell]float64 {
	best := map[nav.Cell]float64{from: 0}
	for improved := true; improved; {
		improved = false
		for _, a := range cells(g) {
			spent, reached := best[a]
			for i := 0; reached && i < 9; i++ {
				b := nav.Cell{X: a.X + i%3 - 1, Y: a.Y + i/3 - 1}
				cost := spent + stepCost(g, a, b, fourWay)
				if old, ok := best[b]; !math.IsInf(cost, 1) && (!ok || cost < old-1e-9) {
					best[b], improved = cost, true
				}
			}
		}
	}
	return best
}

func TestPathsAreAsCheapAsBruteForceFinds(t *testing.T) {
	r := geom.NewRand(1)
	var finder nav.Finder
	for round := range 400 {
		g := randomGrid(&r, round%2 == 0)
		finder.FourWay = round%3 == 0
		all := cells(g)
		from := all[r.IntN(len(all))]
		best := bruteForce(g, from, finder.FourWay)
		for range 12 {
			to := all[r.IntN(len(all))]
			path, found := finder.AppendPath(nil, g, from, to)
			if _, reachable := best[to]; found != reachable || path[0] != from || found != (path[len(path)-1] == to) {
				t.Fatalf("round %d: from %v to %v gave %v, %v; reachable is %v", round, from, to, path, found, reachable)
			}
			cost := 0.0
			for i := range path[1:] {
				cost += stepCost(g, path[i], path[i+1], finder.FourWay)
			}
			if least := best[path[len(path)-1]]; cost > least*1.0001 {
				t.Fatalf("round %d: %v costs %v, and the best %v", round, path, cost, least)
			}
		}
	}
}

// hitsWall tests a sliding square against every wall, the border included.
func hitsWall(g *nav.Grid, a, b geom.Vec2, radius float32) bool {
	width, height := g.Size()
	for i := range (width + 2) * (height + 2) {
		c := nav.Cell{X: i%(width+2) - 1, Y: i/(width+2) - 1}
		box := geom.RectAround(g.Center(c), vec(8, 8)).Grow(radius)
		if _, hit := (geom.Ray{Origin: a, Dir: b.Sub(a)}).HitRect(box, 1); hit && g.Cost(c) == nav.Wall {
			return true
		}
	}
	return false
}

func TestClearAgreesWithTestingEveryWall(t *testing.T) {
	r, clear := geom.NewRand(2), 0
	for range 6000 {
		g := randomGrid(&r, false)
		all := cells(g)
		a := g.Center(all[r.IntN(len(all))]).Add(vec(r.Range(-4, 4), r.Range(-4, 4)))
		b, radius := a.Add(vec(r.Range(-30, 30), r.Range(-30, 30)*float32(r.IntN(2)))), r.Range(0, 6)*float32(r.IntN(2))
		if g.Clear(a, b, radius) {
			if clear++; hitsWall(g, a, b, radius-0.1) {
				t.Fatalf("%v to %v with radius %v is called clear, but hits a wall", a, b, radius)
			}
		} else if !hitsWall(g, a, b, radius+0.1) {
			t.Fatalf("%v to %v with radius %v is called blocked, but is clear", a, b, radius)
		}
	}
	if clear < 500 {
		t.Fatalf("only %d of the ways were clear", clear)
	}
}

func TestEveryLegOfARouteIsClearAndNoLongerThanThePath(t *testing.T) {
	r := geom.NewRand(3)
	var finder nav.Finder
	for round := range 2000 {
		g := randomGrid(&r, round%4 == 0)
		finder.FourWay = round%5 == 0
		all := cells(g)
		start, goal := all[r.IntN(len(all))], all[r.IntN(len(all))]
		if g.Cost(start) == nav.Wall {
			continue
		}
		at, to := g.Center(start).Add(vec(r.Range(-1, 1), r.Range(-1, 1))), g.Center(goal).Add(vec(0.5, -0.5))
		path, reachable := finder.AppendPath(nil, g, start, goal)
		route, found := finder.AppendRoute(nil, g, at, to, 3)
		if found != reachable || found != (route[len(route)-1] == to) {
			t.Fatalf("round %d: the route to %v is %v, %v", round, to, route, found)
		}
		slack := float32(3)
		for i := range path[1:] {
			slack += g.Center(path[i]).Sub(g.Center(path[i+1])).Len()
		}
		for _, next := range route {
			if slack -= next.Sub(at).Len(); slack < 0 || hitsWall(g, at, next, 2.9) {
				t.Fatalf("round %d: the leg from %v to %v of %v hits a wall or is too long", round, at, next, route)
			}
			at = next
		}
	}
}

func open(t *testing.T, side float32) *nav.Grid {
	g, err := nav.NewGrid(geom.Rect{Max: vec(side, side)}, vec(1, 1), nil)
	if err != nil {
		t.Fatal(err)
	}
	return &g
}

func TestARouteDoesNotCutAcrossCostlyGround(t *testing.T) {
	g := open(t, 9)
	for y := range 8 {
		g.SetCost(nav.Cell{X: 4, Y: y}, 200)
	}
	route, _ := new(nav.Finder).AppendRoute(nil, g, vec(0.5, 0.5), vec(8.5, 0.5), 0)
	if !slices.ContainsFunc(route, func(p geom.Vec2) bool { return p.Y > 8 }) {
		t.Fatalf("%v goes through the swamp", route)
	}
}

func TestAGoalOutOfReachGivesTheNearestCell(t *testing.T) {
	g := open(t, 50)
	var finder nav.Finder
	if path, found := finder.AppendPath(nil, g, nav.Cell{}, nav.Cell{X: math.MaxInt, Y: 7}); found || path[len(path)-1] != (nav.Cell{X: 49, Y: 7}) {
		t.Errorf("towards a far goal: %v, %v", path, found)
	}
	if path, found := finder.AppendPath(nil, g, nav.Cell{X: -1}, nav.Cell{}); found || len(path) > 0 {
		t.Errorf("from outside: %v, %v", path, found)
	}
	finder.Limit = 10
	if path, found := finder.AppendPath(nil, g, nav.Cell{}, nav.Cell{X: 40}); found || len(path) != 10 {
		t.Errorf("with a limit of 10: %v, %v", path, found)
	}
}

func TestOddInputIsRefused(t *testing.T) {
	nan := float32(math.NaN())
	for _, cell := range []geom.Vec2{{}, vec(-1, -1), vec(nan, 1), vec(1e-4, 1e-4)} {
		if _, err := nav.NewGrid(geom.Rect{Max: vec(100, 100)}, cell, nil); err == nil || !strings.Contains(err.Error(), "no grid") {
			t.Errorf("cells of %v: %v", cell, err)
		}
	}
	for _, g := range []*nav.Grid{open(t, 5), {}} {
		for _, p := range []geom.Vec2{vec(nan, 1), vec(1, 1e30), vec(-1e9, 1)} {
			if _, found := new(nav.Finder).AppendRoute(nil, g, vec(2, 2), p, 0); found || g.Clear(vec(2, 2), p, 0) {
				t.Errorf("%v was reached", p)
			}
		}
	}
}

func TestASecondSearchDoesNotAllocate(t *testing.T) {
	g := open(t, 100)
	for y := range 99 {
		g.SetCost(nav.Cell{X: 50, Y: y}, nav.Wall)
	}
	var finder nav.Finder
	var route []geom.Vec2
	if n := testing.AllocsPerRun(5, func() { route, _ = finder.AppendRoute(route[:0], g, vec(1, 1), vec(98, 1), 0.4) }); n != 0 {
		t.Fatalf("%v allocations", n)
	}
}
