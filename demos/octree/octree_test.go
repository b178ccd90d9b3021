package octree

import (
	"fmt"
	"image"
	"slices"
	"testing"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, config app.Config, count int, script string) *app.App {
	a, err := shoal.New(Game(demos.Options{Count: count}), config)
	must(t, err)
	t.Cleanup(a.Close)
	if script != "" {
		must(t, a.Use(input.Play("script", []byte(script))))
	}
	must(t, a.Start())
	return a
}

func lookAt(a *app.App, pointer geom.Vec2) *picture {
	p := &picture{indexes: ecs.ResourceOf[indexes](a.World())}
	p.query(ecs.ResourceOf[viewer](a.World()), render.CanvasOf(a.World()).Size(), 0, pointer)
	return p
}

func TestTheFrustumKeepsEveryBoxThatLandsOnTheScreen(t *testing.T) {
	a := start(t, app.Config{Seed: 1, Audit: true}, 3000, "0 move 1 0.3\n0 zoom -1\n")
	for range 4 {
		must(t, a.Step(15))
		p, onScreen := lookAt(a, geom.Vec2{}), 0
		for id, c := range p.cubes {
			if at := p.camera.inverse.Point(c.At); at.Z > nearPlane && (geom.Rect{Max: p.camera.center.Scale(2)}).Contains(p.camera.project(at)) {
				if onScreen++; !slices.Contains(p.visibleCubes, int32(id)) {
					t.Fatalf("box %d is on the screen, and was culled", id)
				}
			}
		}
		if seen := len(p.visibleCubes); onScreen < 500 || seen > onScreen+60 || seen > 2700 {
			t.Errorf("%d of 3000 boxes are kept, and %d are on the screen", seen, onScreen)
		}
	}
}

func TestThePickedTriangleIsPaintedUnderThePointer(t *testing.T) {
	a := start(t, app.Config{Seed: 1}, 0, "")
	must(t, a.Step(1))
	ecs.ResourceOf[render.Output](a.World()).Size = image.Pt(1600, 720) // a widened window
	picked := 0
	for x := float32(740); x < 860; x += 20 {
		pointer := geom.Vec2{X: x + 0.5, Y: 340.5}
		ecs.ResourceOf[input.Devices](a.World()).SetPointer(pointer)
		must(t, a.Frame(time.Second/60+1))
		must(t, a.Draw())
		img := image.NewRGBA(image.Rect(0, 0, 1600, 720))
		new(draw.Software).Render(img, render.CanvasOf(a.World()).List())
		// The triangle is filled with the accent, and its edges are white.
		color, p := draw.ColorOf(img.At(int(x), 340)), lookAt(a, pointer)
		if marked := color == accent || color == draw.White; marked != p.picked {
			t.Errorf("at %v the colour is %08x, and the pick %+v, %v", pointer, color, p.pick, p.picked)
		} else if marked {
			picked++
		}
	}
	if picked < 3 {
		t.Errorf("only %d places on the knot picked a triangle", picked)
	}
}

func TestAKeyShowsTheNodes(t *testing.T) {
	a := start(t, app.Config{Seed: 1}, 3000, "")
	for _, want := range []int{3000, moons + 1, 0} {
		for _, down := range []bool{true, false} {
			ecs.ResourceOf[input.Devices](a.World()).SetButton(input.KeyN, down)
			must(t, a.Play())
		}
		items := 0
		for _, n := range lookAt(a, geom.Vec2{}).nodes {
			items += n.Items
		}
		if items != want {
			t.Errorf("the nodes shown hold %d items, want %d", items, want)
		}
	}
}

func TestMeshesAreClosedAndFaceOutwards(t *testing.T) {
	for i, mesh := range newMeshes() {
		edges, volume := map[[2]geom.Vec3]int{}, float32(0)
		for j := range mesh.Len() {
			f := mesh.Triangle(j)
			volume += f.A.Cross(f.B).Dot(f.C)
			for _, e := range [][2]geom.Vec3{{f.A, f.B}, {f.B, f.C}, {f.C, f.A}} {
				edges[e]++
			}
		}
		for e, n := range edges {
			if n != 1 || edges[[2]geom.Vec3{e[1], e[0]}] != 1 || volume <= 0 {
				t.Fatalf("the %s has a volume of %v, or is open at %v", meshName(int32(i)), volume/6, e)
			}
		}
	}
}

func TestTheIndexesFollowDespawnedEntities(t *testing.T) {
	a := start(t, app.Config{Seed: 1}, 100, "")
	must(t, a.Step(1))
	for n := range ecs.NodesOf[struct{ Entity ecs.Entity }](a.World(), ecs.With[body]()).All() {
		if n.Entity.Index()%4 == 0 {
			a.World().Despawn(n.Entity)
		}
	}
	must(t, a.Step(1))
	x := ecs.ResourceOf[indexes](a.World())
	if x.octree.Len() != 75 || x.instances.Len() != len(x.models) || len(x.models) > 37 {
		t.Fatalf("%d boxes and %d instances are left", x.octree.Len(), x.instances.Len())
	}
	for id, m := range x.models {
		if got, want := x.instances.Bounds(id), m.place(&m.body, 0).Box(x.meshes[m.Mesh].Bounds()); got != want {
			t.Errorf("instance %d has the bounds %v, want %v", id, got, want)
		}
	}
}

func TestSameHashOnAnyWorkersAndAfterARestore(t *testing.T) {
	var hashes []string
	for _, workers := range []int{1, 4} {
		a := start(t, app.Config{Seed: 7, Workers: workers, ChunkRows: 256}, 2000, "5 move 1 -1\n25 nodes 1\n")
		must(t, a.Step(20))
		var saved ecs.Snapshot
		a.World().Snapshot(&saved)
		for range 2 {
			must(t, a.Step(20))
			must(t, a.Draw())
			hashes = append(hashes, fmt.Sprint(a.World().Hash()))
			a.World().Restore(&saved)
		}
	}
	if len(slices.Compact(slices.Clone(hashes))) != 1 {
		t.Errorf("the hashes are %v", hashes)
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	a := start(t, app.Config{Seed: 1, Workers: 1}, 2000, "0 nodes 1\n")
	frame := func() { must(t, a.Frame(time.Second/60)) }
	for range 60 {
		frame()
	}
	if allocs := testing.AllocsPerRun(30, frame); allocs != 0 {
		t.Errorf("%v allocations a frame", allocs)
	}
}
