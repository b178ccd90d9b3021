package behavior_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/nav"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

func vec(x, y float32) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

type creature struct {
	At       motion.Position
	Vel      motion.Velocity
	Agent    behavior.Agent
	Sight    behavior.Sight
	Findable behavior.Findable
	Walker   behavior.Walker
}

type creatureNode struct {
	Entity   ecs.Entity
	At       *motion.Position
	Vel      *motion.Velocity
	Agent    *behavior.Agent
	Sight    *behavior.Sight
	Findable *behavior.Findable
	Walker   *behavior.Walker
}

func spawn(a *app.App, c creature) func() creatureNode {
	e, nodes := ecs.BundleOf[creature](a.World()).Spawn(c), ecs.NodesOf[creatureNode](a.World())
	return func() creatureNode { n, _ := nodes.Get(e); return n }
}

func TestSightAgreesWithBruteForce(t *testing.T) {
	a, r := simtest.New(t, app.Config{Workers: 2, ChunkRows: 32}, behavior.SightPlugin), geom.NewRand(1)
	all, kinds := ecs.NodesOf[creatureNode](a.World()), []string{"red", "blue", "green", ""}
	for tick := range 80 {
		for n := range all.All() {
			if n.At.X += float32(tick * r.IntN(3)); r.IntN(12) == 0 || tick == 40 {
				a.World().Despawn(n.Entity)
			}
		}
		for range r.IntN(50) {
			x := []float32{float32(math.NaN()), 1e12, float32(r.IntN(20)), r.Range(-500, 500)}[min(r.IntN(12), 3)]
			spawn(a, creature{At: motion.Position{X: x, Y: float32(r.IntN(20))}, Findable: behavior.Findable{As: kinds[r.IntN(4)]},
				Sight: behavior.Sight{For: kinds[r.IntN(4)], Radius: float32(r.IntN(3)) * 20.25}})
		}
		simtest.Must(t, a.Step(1))
		for n := range all.All() {
			var want ecs.Entity
			least := float32(math.Inf(1))
			if n.Sight.Radius > 0 {
				least = n.Sight.Radius * n.Sight.Radius
			}
			for other := range all.All() {
				way := geom.Vec2(*other.At).Sub(geom.Vec2(*n.At))
				if other.Entity != n.Entity && n.Sight.For != "" && other.Findable.As == n.Sight.For && way.Dot(way) < least {
					want, least = other.Entity, way.Dot(way)
				}
			}
			if n.Sight.Seen != want || a.World().Alive(want) && n.Sight.Dist != geom.Sqrt(least) {
				t.Fatalf("tick %d: at %v, %+v; want %v", tick, *n.At, *n.Sight, want)
			}
		}
	}
}

// maze is in cells of 16. The room at its bottom right is sealed.
const maze = `
################
#....#.....#...#
#.##.#.###.#.#.#
#.#..#...#...#.#
#.#.####.#####.#
#.#......#.....#
#.########.#####
#..........#...#
################`

func withMaze(a *app.App) error { return layMaze(a, 0, "%s") }

// layMaze spawns the maze as a map, whose cells are wrapped by a format.
func layMaze(a *app.App, infinite int, wrap string) error {
	var sheet bytes.Buffer
	_ = png.Encode(&sheet, image.NewGray(image.Rect(0, 0, 16, 16)))
	cells := fmt.Sprintf(wrap, strings.TrimSuffix(strings.NewReplacer("#", "1,", ".", "0,").Replace(maze), ","))
	ecs.Provide(a.World(), asset.NewStore(fstest.MapFS{"wall.png": {Data: sheet.Bytes()}, "maze.tmx": {Data: fmt.Appendf(nil,
		`<map infinite="%d" width="16" height="9" tilewidth="16" tileheight="16">
		<tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="1" columns="1"><image source="wall.png"/></tileset>
		<layer name="walls" width="16" height="9"><properties><property name="solid" type="bool" value="true"/></properties>
		<data encoding="csv">%s</data></layer></map>`, infinite, cells)}}))
	if err := a.Use(tilemap.Plugin, behavior.Plugin); err != nil {
		return err
	}
	level, err := tilemap.Spawn(a.World(), "maze.tmx", tilemap.SpawnOptions{})
	ecs.StoreOf[behavior.Navigable](a.World()).Set(level.Entity, behavior.Navigable{})
	return err
}

func cell(x, y float32) geom.Vec2 { return vec(16*x+8, 16*y+8) }

func inWall(p geom.Vec2) bool { return strings.Fields(maze)[int(p.Y/16)][int(p.X/16)] == '#' }

func TestAWalkerCrossesAMazeAndTouchesNoWall(t *testing.T) {
	for name, w := range map[string]behavior.Walker{
		"plain": {Radius: 5}, "fast": {Speed: 700}, "heavy": {Speed: 60, Acceleration: 600, Radius: 6},
	} {
		a := simtest.New(t, app.Config{Workers: 1}, withMaze)
		w.Goal, w.Going = cell(14, 1).Add(vec(2, 1)), true
		walker := spawn(a, creature{At: motion.Position(cell(3, 3)), Walker: w})
		for tick := 0; walker().Walker.Going; tick++ {
			if simtest.Must(t, a.Step(1)); inWall(geom.Vec2(*walker().At)) || tick > 600 {
				t.Fatalf("%s: at %v on tick %d", name, *walker().At, tick)
			}
		}
		simtest.Must(t, a.Step(30))
		if n := walker(); geom.Vec2(*n.At).Sub(w.Goal).Len() > 1.5 || n.Walker.Blocked || *n.Vel != (motion.Velocity{}) {
			t.Errorf("%s: it ended at %v, with %+v", name, *n.At, *n.Walker)
		}
	}
}

func TestAWalkerStopsNearAGoalThatIsSealedOffUnlessItFlies(t *testing.T) {
	a := simtest.New(t, app.Config{Workers: 1}, withMaze)
	walker := spawn(a, creature{At: motion.Position(cell(1, 1)), Walker: behavior.Walker{Goal: cell(13, 7), Going: true}})
	flier := spawn(a, creature{At: motion.Position(cell(1, 1)), Walker: behavior.Walker{Goal: cell(13, 7), Going: true, Flies: true}})
	simtest.Must(t, a.Step(400))
	if n := walker(); n.Walker.Going || !n.Walker.Blocked || geom.Vec2(*n.At).Sub(cell(13, 5)).Len() > 1 {
		t.Errorf("the walker is at %v, with %+v", *n.At, *n.Walker)
	}
	if n := flier(); geom.Vec2(*n.At).Sub(cell(13, 7)).Len() > 1 {
		t.Errorf("the flier is at %v", *n.At)
	}
}

func TestAWalkerTurnsBackWhenADoorShuts(t *testing.T) {
	a := simtest.New(t, app.Config{Workers: 1}, withMaze)
	walker := spawn(a, creature{At: motion.Position(cell(1, 1)), Walker: behavior.Walker{Goal: cell(10, 7), Going: true, Radius: 4}})
	simtest.Must(t, a.Step(20))
	level, _ := ecs.NodesOf[struct{ Grid *nav.Grid }](a.World()).Single()
	level.Grid.SetCost(nav.Cell{X: 6, Y: 7}, nav.Wall)
	for range 800 {
		if simtest.Must(t, a.Step(1)); level.Grid.Cost(level.Grid.CellAt(geom.Vec2(*walker().At))) == nav.Wall {
			t.Fatalf("it is in a wall at %v", *walker().At)
		}
	}
	if at := geom.Vec2(*walker().At); at.Sub(cell(10, 7)).Len() > 1 {
		t.Errorf("it is at %v", at)
	}
}

func TestAChaserThatIsShutOutComesOnceTheDoorOpens(t *testing.T) {
	a := simtest.New(t, app.Config{Workers: 1}, withMaze, behavior.Define("hunt", behavior.Chase(4)))
	hunter := spawn(a, creature{At: motion.Position(cell(10, 5)), Agent: behavior.Agent{Tree: "hunt"}, Sight: behavior.Sight{For: "prey"}})
	spawn(a, creature{At: motion.Position(cell(13, 7)), Findable: behavior.Findable{As: "prey"}})
	if simtest.Must(t, a.Step(100)); !hunter().Walker.Blocked || *hunter().Vel != (motion.Velocity{}) {
		t.Fatalf("it has %+v", *hunter().Walker)
	}
	level, _ := ecs.NodesOf[struct{ Grid *nav.Grid }](a.World()).Single()
	level.Grid.SetCost(nav.Cell{X: 11, Y: 7}, 1)
	if simtest.Must(t, a.Step(120)); hunter().Sight.Dist > 4 {
		t.Errorf("it is at %v", *hunter().At)
	}
}

func TestAGuardChasesAndThenGoesHome(t *testing.T) {
	a := simtest.New(t, app.Config{Workers: 1}, withMaze,
		behavior.Define("guard", behavior.Selector(behavior.Chase(10), behavior.GoHome())), behavior.Define("idle", behavior.Wait(9)))
	guard := spawn(a, creature{At: motion.Position(cell(1, 1)), Agent: behavior.Agent{Tree: "guard"}, Sight: behavior.Sight{For: "thief"}})
	thief := spawn(a, creature{At: motion.Position(cell(6, 1)), Findable: behavior.Findable{As: "thief"},
		Walker: behavior.Walker{Speed: 40, Goal: cell(14, 1), Going: true}})
	simtest.Must(t, a.Step(450))
	if n := guard(); n.Sight.Dist > 10 || n.Sight.Dist < 8 || n.Agent.Status != behavior.Success {
		t.Errorf("the guard is %v from the thief", n.Sight.Dist)
	}
	thief().Findable.As = ""
	simtest.Must(t, a.Step(30))
	guard().Agent.Tree = "idle"
	if simtest.Must(t, a.Step(1)); *guard().Vel != (motion.Velocity{}) {
		t.Error("it walks on after its leaf was interrupted")
	}
	guard().Agent.Tree = "guard"
	if simtest.Must(t, a.Step(450)); geom.Vec2(*guard().At).Sub(cell(1, 1)).Len() > 1 {
		t.Errorf("the guard is at %v", *guard().At)
	}
}

func TestFleeingGainsDistanceAndWanderingStaysNearHome(t *testing.T) {
	a := simtest.New(t, app.Config{Workers: 1}, behavior.Plugin, behavior.Define("shy", behavior.Flee(50)), behavior.Define("stroll", behavior.Wander(30)))
	shy := spawn(a, creature{Agent: behavior.Agent{Tree: "shy"}, Sight: behavior.Sight{For: "wolf"}})
	spawn(a, creature{Findable: behavior.Findable{As: "wolf"}})
	stroller, covered := spawn(a, creature{At: motion.Position{X: 500}, Agent: behavior.Agent{Tree: "stroll"}}), geom.Rect{}
	for range 900 {
		simtest.Must(t, a.Step(1))
		at := geom.Vec2(*stroller().At).Sub(vec(500, 0))
		covered = covered.Union(geom.Rect{Min: at, Max: at})
	}
	if size := covered.Size(); min(size.X, size.Y) < 40 || max(size.X, size.Y) > 60 || shy().At.X < 50 || shy().At.X > 54 {
		t.Errorf("one covered %v, and the other fled to %v", covered, *shy().At)
	}
}

// battle has two sides in the maze, on a tree that needs more than the inline slots.
func battle(a *app.App) error {
	fight := behavior.Cooldown(0.5, behavior.Sequence(behavior.Sees(90), behavior.Chase(8), behavior.Wait(0.1), behavior.Timeout(0.4, behavior.Flee(30))))
	roam := behavior.Sequence(behavior.Chance(0.5), behavior.Parallel(1, behavior.Wander(60), behavior.Wait(1)))
	err := a.Use(withMaze, behavior.Define("tree", behavior.Selector(fight, roam, fight, behavior.GoHome())))
	for i, sides := 0, [2]string{"red", "blue"}; i < 60; i++ {
		spawn(a, creature{At: motion.Position(cell(float32(1+i%10), 7)), Agent: behavior.Agent{Tree: "tree"},
			Sight: behavior.Sight{For: sides[i%2]}, Findable: behavior.Findable{As: sides[i/3%2]}, Walker: behavior.Walker{Radius: 4}})
	}
	return err
}

func TestAgentsRepeatAfterARestoreAndOnAnyWorkers(t *testing.T) { simtest.Repeats(t, 400, battle) }

func TestASteadyTickDoesNotAllocate(t *testing.T) {
	simtest.Steady(t, simtest.New(t, app.Config{Workers: 2}, battle), 1000)
}

func TestAPathGridFollowsEveryEditAndKeepsItsOtherCosts(t *testing.T) {
	a := simtest.New(t, app.Config{Workers: 1}, withMaze)
	simtest.Must(t, a.Step(1))
	var level tilemap.Level
	for n := range ecs.NodesOf[struct{ Entity ecs.Entity }](a.World(), ecs.With[nav.Grid]()).All() {
		level, _ = tilemap.LevelsOf(a.World()).Get(n.Entity)
	}
	grids := ecs.StoreOf[nav.Grid](a.World())
	swamp := nav.Cell{X: 1, Y: 1}
	grids.Get(level.Entity).SetCost(swamp, 9)
	random := geom.NewRand(1)
	for range 50 {
		for range 3 {
			simtest.Must(t, level.SetTile("walls", 2+random.IntN(14), random.IntN(9), tiled.GID(random.IntN(2))))
		}
		simtest.Must(t, a.Step(1))
		for i := range 16 * 9 {
			c := nav.Cell{X: i % 16, Y: i / 16}
			if wall := grids.Get(level.Entity).Cost(c) == nav.Wall; wall != level.Solid(c.X, c.Y) {
				t.Fatalf("cell %v is a wall in the grid: %t", c, wall)
			}
		}
	}
	if cost := grids.Get(level.Entity).Cost(swamp); cost != 9 {
		t.Errorf("the swamp costs %d", cost)
	}
}

func TestAPathGridGrowsWithAnInfiniteMap(t *testing.T) {
	a := simtest.New(t, app.Config{Workers: 1}, func(a *app.App) error {
		return layMaze(a, 1, `<chunk x="0" y="0" width="16" height="9">%s</chunk>`)
	})
	simtest.Must(t, a.Step(1))
	n, _ := ecs.NodesOf[struct {
		Entity ecs.Entity
		Grid   *nav.Grid
	}](a.World()).Single()
	n.Grid.SetCost(n.Grid.CellAt(cell(1, 1)), 9)
	level, _ := tilemap.LevelsOf(a.World()).Get(n.Entity)
	simtest.Must(t, level.SetTile("walls", -70, 90, 1))
	simtest.Must(t, a.Step(1))
	grid := ecs.StoreOf[nav.Grid](a.World()).Get(n.Entity)
	for at, want := range map[geom.Vec2]uint8{cell(1, 1): 9, cell(0, 0): nav.Wall, cell(-70, 90): nav.Wall, cell(-69, 90): 1} {
		if cost := grid.Cost(grid.CellAt(at)); cost != want {
			t.Errorf("%v costs %d, not %d", at, cost, want)
		}
	}
}
