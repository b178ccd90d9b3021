package fish_test

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/demos/fish"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/tilemap"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start returns the demo, played from the lines of an input file.
func start(t *testing.T, o demos.Options, config app.Config, script string) *app.App {
	t.Helper()
	a, err := shoal.New(fish.Game(o), config)
	must(t, err)
	t.Cleanup(a.Close)
	must(t, a.Use(input.Play("script", []byte(script))))
	must(t, a.Start())
	return a
}

// pond writes a small map with the given attributes and content, and returns its path.
func pond(t *testing.T, attributes, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pond.tmx")
	must(t, os.WriteFile(path, fmt.Appendf(nil, `<map version="1.8" tilewidth="32" tileheight="32" %s>%s</map>`, attributes, content), 0o600))
	return path
}

const pondSize = `orientation="orthogonal" width="60" height="50"`

func rocks(shapes string) string {
	return `<objectgroup name="rocks"><properties><property name="solid" type="bool" value="true"/></properties>` + shapes + `</objectgroup>`
}

func rockyPond(t *testing.T) string {
	return pond(t, pondSize, rocks(`<object id="1" x="300" y="300" width="400" height="300"><ellipse/></object>
		<object id="2" x="1300" y="800" width="60" height="800"/>`))
}

type smallFish struct {
	Entity   ecs.Entity
	Position *motion.Position `ecs:"read"`
	Velocity *motion.Velocity `ecs:"read"`
	Sprite   *render.Sprite   `ecs:"read"`
	Health   *fish.Health     `ecs:"read"`
}

func allFish(a *app.App) (all []smallFish) {
	for f := range ecs.NodesOf[smallFish](a.World()).All() {
		all = append(all, f)
	}
	return all
}

type shark struct {
	Position *motion.Position
	Camera   *render.Camera
}

func sharkOf(a *app.App) (found shark) {
	for s := range ecs.NodesOf[shark](a.World(), ecs.With[fish.Shark]()).All() {
		found = s
	}
	return found
}

func census(a *app.App) fish.Census { return *ecs.ReadResource[fish.Census](a.World()) }

const chase = "0 dash 1\n0 move 1 0\n50 move -1 0.3\n120 move 0 -1\n160 move 1 1\n"

func hashAfterChase(t *testing.T, config app.Config) string {
	config.ChunkRows = 512
	a := start(t, demos.Options{Count: 6000, Map: rockyPond(t)}, config, chase)
	must(t, a.Step(150))
	if census(a).Eaten == 0 {
		t.Error("nothing was eaten, so the hash says nothing of hatching")
	}
	return fmt.Sprintf("hash %x", a.World().Hash())
}

func TestHashDependsOnTheSeedAlone(t *testing.T) {
	want := hashAfterChase(t, app.Config{Seed: 1, Workers: 1})
	t.Log(want)
	for _, workers := range []int{2, 8} {
		if got := hashAfterChase(t, app.Config{Seed: 1, Workers: workers}); got != want {
			t.Errorf("%d workers give %s, and one %s", workers, got, want)
		}
	}
	if hashAfterChase(t, app.Config{Seed: 2}) == want {
		t.Error("another seed gives the same hash")
	}
	const portable = "GODEBUG=cpu.avx2=off"
	if runtime.GOARCH != "amd64" || "GODEBUG="+os.Getenv("GODEBUG") == portable {
		return
	}
	again := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), portable)
	if out, err := again.CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
		t.Errorf("without AVX2 it does not give %s: %v\n%s", want, err, out)
	}
}

func TestARestoredSnapshotPlaysOnTheSame(t *testing.T) {
	o := demos.Options{Count: 3000, Map: rockyPond(t)}
	first := start(t, o, app.Config{Seed: 1, Audit: true}, chase)
	must(t, first.Step(40))
	var snapshot ecs.Snapshot
	first.World().Snapshot(&snapshot)
	must(t, first.Step(140))
	want := first.World().Hash()
	for _, a := range []*app.App{first, start(t, o, app.Config{Seed: 1}, chase)} {
		a.World().Restore(&snapshot)
		must(t, a.Step(140))
		if got := a.World().Hash(); got != want {
			t.Errorf("the hash is %x, want %x", got, want)
		}
	}
}

func TestASteadyTickAndFrameDoNotAllocate(t *testing.T) {
	a := start(t, demos.Options{Count: 12_000}, app.Config{Seed: 1, Workers: 2}, "")
	must(t, a.Step(2))
	*sharkOf(a).Position = *allFish(a)[100].Position
	var snapshot ecs.Snapshot
	a.World().Snapshot(&snapshot)
	// The same two seconds are played twice. The first time lets every buffer grow;
	// the second is a single run, so that no allocation is rounded away.
	restoring := testing.AllocsPerRun(1, func() { a.World().Restore(&snapshot) })
	n := testing.AllocsPerRun(1, func() {
		a.World().Restore(&snapshot)
		for range 120 {
			must(t, a.Frame(time.Second/60))
		}
	})
	if n -= restoring; n != 0 || census(a).Eaten == 0 {
		t.Errorf("%v allocations in 120 frames, in which %d fish were eaten", n, census(a).Eaten)
	}
}

func TestTheSharkEatsAndTheNumberHolds(t *testing.T) {
	a := start(t, demos.Options{Count: 2000, Map: rockyPond(t)}, app.Config{Seed: 1}, "")
	before := allFish(a)
	must(t, a.Step(30))
	sharkOf(a).Position.X, sharkOf(a).Position.Y = before[500].Position.X, before[500].Position.Y
	must(t, a.Step(1))
	if a.World().Alive(before[500].Entity) {
		t.Error("a fish that the shark touched lives")
	}
	hatchlings, after := 0, allFish(a)
	var hatchling ecs.Entity
	for _, f := range after {
		if f.Health.Points < 1 {
			hatchlings, hatchling = hatchlings+1, f.Entity
		}
	}
	if c := census(a); len(after) != 2000 || c.Fish != 2000 || hatchlings == 0 || hatchlings > c.Eaten {
		t.Fatalf("%d fish, %d of them hatchlings; the census is %+v", len(after), hatchlings, c)
	}
	for s := range ecs.NodesOf[struct{ Entity ecs.Entity }](a.World(), ecs.With[fish.Shark]()).All() {
		a.World().Despawn(s.Entity)
	}
	a.World().Despawn(before[0].Entity)
	must(t, a.Step(310))
	if health := ecs.ReaderOf[fish.Health](a.World()).Get(hatchling); health.Points != 1 || len(allFish(a)) != 2000 {
		t.Errorf("a hatchling has grown to %v, among %d fish", health.Points, len(allFish(a)))
	}
}

func TestThePrefabAddsAFish(t *testing.T) {
	a := start(t, demos.Options{Map: pond(t, pondSize, "")}, app.Config{}, "")
	_, err := ecs.PrefabsOf(a.World()).Spawn("fish")
	must(t, err)
	*sharkOf(a).Position = motion.Position{X: 100, Y: 100}
	must(t, a.Step(2))
	if c := census(a); c.Fish+c.Eaten != 1 {
		t.Errorf("the census is %+v", c)
	}
}

func TestFishSchoolAndKeepOffTheRocks(t *testing.T) {
	path := rockyPond(t)
	m, err := tilemap.Read(asset.Dir("."), path)
	must(t, err)
	a := start(t, demos.Options{Count: 2500, Map: path}, app.Config{Seed: 3}, "")
	for range 20 {
		must(t, a.Step(30))
		for _, f := range allFish(a) {
			if at := geom.Vec2(*f.Position); m.SolidAt(at) || !m.Bounds().Contains(at) {
				t.Fatalf("a fish is aground at %v", at)
			}
		}
	}
	all := allFish(a)
	var pairs, agreement float32
	for _, f := range all {
		for _, g := range all {
			if d := geom.Vec2(*f.Position).Sub(geom.Vec2(*g.Position)); f != g && d.Len() < 40 {
				pairs++
				agreement += geom.Vec2(*f.Velocity).Unit().Dot(geom.Vec2(*g.Velocity).Unit())
			}
		}
	}
	neighbors := pairs / float32(len(all))
	if neighbors < 8 || geom.Abs(neighbors/census(a).Neighbors-1) > 0.05 || agreement/pairs < 0.6 {
		t.Errorf("%v neighbours a fish (the census says %v), whose headings agree by %v", neighbors, census(a).Neighbors, agreement/pairs)
	}
}

func TestFishFleeTheShark(t *testing.T) {
	a := start(t, demos.Options{Count: 300, Map: pond(t, pondSize, "")}, app.Config{Seed: 1}, "0 move 0.01 0\n")
	near := func() (n int) {
		for _, f := range allFish(a) {
			if geom.Vec2(*f.Position).Sub(geom.Vec2(*sharkOf(a).Position)).Len() < 100 && f.Health.Points == 1 {
				n++
			}
		}
		return n
	}
	*sharkOf(a).Position = *allFish(a)[0].Position
	must(t, a.Step(1))
	before, eaten := near(), census(a).Eaten
	must(t, a.Step(50))
	if eaten = census(a).Eaten - eaten; near()+eaten > before/3 {
		t.Errorf("of %d fish near the shark, %d stayed and %d were eaten", before, near(), eaten)
	}
}

func TestActionsSteerTheSharkAndZoomTheCamera(t *testing.T) {
	a := start(t, demos.Options{Count: 1}, app.Config{Seed: 1}, "0 move -1 0\n0 zoom 1 0\n30 zoom 0 0\n180 overview 1\n")
	from, zoom := *sharkOf(a).Position, sharkOf(a).Camera.Zoom
	must(t, a.Step(150))
	s := sharkOf(a)
	if s.Position.X > from.X-250 || s.Camera.Center.Sub(geom.Vec2(*s.Position)).Len() > 150 || s.Camera.Zoom < 1.5*zoom {
		t.Errorf("the shark went from %v to %v, and the camera from zoom %v to %+v", from, *s.Position, zoom, *s.Camera)
	}
	must(t, a.Step(150))
	if seen := 1280 / s.Camera.Zoom; seen < 0.99*s.Camera.Bounds.Size().X {
		t.Errorf("the overview shows %v of %v", seen, s.Camera.Bounds)
	}
}

func colors(picture *image.RGBA) int {
	seen := map[[3]byte]bool{}
	for i := 0; i < len(picture.Pix); i += 4 {
		seen[[3]byte(picture.Pix[i:])] = true
	}
	return len(seen)
}

func TestAnyCountPlaysOnAnyOrthogonalMap(t *testing.T) {
	maps := map[string]func(*testing.T) string{
		"its own":  func(*testing.T) string { return "" },
		"one cell": func(t *testing.T) string { return pond(t, `orientation="orthogonal" width="1" height="1"`, "") },
		"one row":  func(t *testing.T) string { return pond(t, `orientation="orthogonal" width="5000" height="1"`, "") },
		"vast":     func(t *testing.T) string { return pond(t, `orientation="orthogonal" width="16000" height="16000"`, "") },
		"all rock": func(t *testing.T) string {
			return pond(t, pondSize, rocks(`<object id="1" width="2000" height="2000"/>`))
		},
		"a sample": func(t *testing.T) string { return testtool.Samples(t, "tiled", "orthogonal-outside.tmx") },
	}
	for name, path := range maps {
		for _, count := range []int{0, 1, 3000} {
			t.Run(fmt.Sprint(name, "/", count), func(t *testing.T) {
				a := start(t, demos.Options{Count: count, Map: path(t)}, app.Config{Seed: 1}, "")
				must(t, a.Step(20))
				all, bounds := allFish(a), sharkOf(a).Camera.Bounds
				for _, f := range all {
					if !bounds.Contains(geom.Vec2(*f.Position)) {
						t.Fatalf("a fish is at %v, outside %v", *f.Position, bounds)
					}
				}
				picture, err := render.Screenshot(a)
				must(t, err)
				if len(all) != count || colors(picture) < 200 {
					t.Errorf("%d fish, in a picture of %d colours", len(all), colors(picture))
				}
			})
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, o := range map[string]demos.Options{
		"-1":         {Count: -1},
		"absent.tmx": {Map: "absent.tmx"},
		"pond.tmx":   {Map: pond(t, pondSize, "<layer")},
		"orthogonal": {Map: pond(t, `orientation="isometric" width="4" height="4"`, "")},
		"no cells":   {Map: pond(t, `orientation="orthogonal" infinite="1" width="4" height="4"`, "")},
	} {
		if _, err := shoal.New(fish.Game(o), app.Config{}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("the error %q does not say %q in one line", err, want)
		}
	}
}
