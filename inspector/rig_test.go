package inspector_test

import (
	"testing"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/inspector"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// Cargo has a field of each kind that the inspector treats in its own way.
type Cargo struct {
	Crates uint8
	Owner  string
	Sealed bool
	Flag   draw.Color
	Serial uint64
	Escort ecs.Entity
	Stops  []stop
	Cache  *int `ecs:"-"`
}

type stop struct {
	Wait   time.Duration
	Next   *stop
	secret int
}

type Sinking struct{ Ticks int }

type boat struct {
	At   motion.Position
	Vel  motion.Velocity
	Look render.Sprite
}

var boatLook = render.Sprite{Src: geom.Rect{Max: geom.Vec2{X: 60, Y: 10}}, FaceVelocity: true}

// rig is a game of two boats, seen at twice their size with the origin in the
// middle of the screen.
type rig struct {
	*input.Devices
	t          *testing.T
	app        *app.App
	w          *ecs.World
	in         *inspector.Inspector
	ferry, tug ecs.Entity
	ticks      []input.Tick
}

func newRig(t *testing.T, plugins ...app.Plugin) *rig {
	t.Helper()
	a, err := shoal.New(shoal.Game{Width: 1280, Height: 720}, app.Config{Workers: 1, TickRate: 50, Audit: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.Close)
	w := a.World()
	r := &rig{t: t, app: a, w: w, Devices: ecs.ResourceOf[input.Devices](w), in: ecs.ResourceOf[inspector.Inspector](w)}
	r.must(a.Use(input.Button("fire", "MouseLeft")))
	ecs.Register[Sinking](w, ecs.Sparse)
	ecs.DefinePrefab(w, "boat", boat{Look: boatLook})
	ecs.BundleOf[struct{ Camera render.Camera }](w).Spawn(struct{ Camera render.Camera }{render.Camera{Zoom: 2}})
	r.ferry = ecs.BundleOf[boat](w).Spawn(boat{Look: boatLook})
	r.tug = ecs.BundleOf[boat](w).Spawn(boat{At: motion.Position{X: 50, Y: 80}, Vel: motion.Velocity{Y: 0.01}, Look: boatLook})
	ecs.StoreOf[Cargo](w).Set(r.ferry, Cargo{Serial: 1 << 63, Escort: r.tug, Stops: []stop{{Next: new(stop), secret: 1}}})
	r.must(a.Use(plugins...))
	r.frames(1)
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) frames(n int) {
	r.t.Helper()
	for range n {
		r.must(r.app.Frame(20 * time.Millisecond))
	}
}

func (r *rig) press(key input.Control) {
	r.t.Helper()
	r.SetButton(key, true)
	r.SetButton(key, false)
	r.frames(3)
}

func (r *rig) clickAt(x, y float32) {
	r.t.Helper()
	r.SetPointer(geom.Vec2{X: x, Y: y})
	r.press(input.MouseLeft)
}

func (r *rig) click(labels ...string) {
	r.t.Helper()
	for _, label := range labels {
		box, ok := r.in.UI().Find(label)
		if !ok {
			r.t.Fatalf("no widget %q is in sight", label)
		}
		r.clickAt(box.Center().X, box.Min.Y+5)
	}
}

func (r *rig) enter(label, text string) {
	r.t.Helper()
	r.click(label)
	for _, char := range text {
		r.Type(char)
	}
	r.press(input.KeyEnter)
}

func (r *rig) tick() uint64 { return ecs.ReadResource[app.Clock](r.w).Tick }

// record keeps the input of each tick from the first on.
func (r *rig) record() {
	r.ticks = make([]input.Tick, r.tick())
	ecs.ResourceOf[input.Map](r.w).Supply(func(_ uint64, in *input.Tick) {
		r.ticks = append(r.ticks, input.Tick{})
		r.ticks[len(r.ticks)-1].CopyFrom(in)
	})
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s is %v, want %v", what, got, wanted)
	}
}
