package gameplay_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

func vec(x, y float32) geom.Vec2      { return geom.Vec2{X: x, Y: y} }
func at(x, y float32) motion.Position { return motion.Position{X: x, Y: y} }

// rig is a game under test, whose player is steered by setting its fields.
type rig struct {
	*app.App
	t             *testing.T
	move, pointer geom.Vec2
	jump          bool
}

func everything(a *app.App) error {
	return a.Use(render.Plugin(render.Display{Width: 200, Height: 100}), gameplay.Plugin)
}

func newRig(t *testing.T, plugins ...app.Plugin) *rig {
	if len(plugins) == 0 {
		plugins = []app.Plugin{everything}
	}
	r := &rig{App: simtest.New(t, app.Config{Workers: 1}, append(plugins, input.Plugin)...), t: t}
	ecs.ResourceOf[input.Map](r.World()).Supply(func(_ uint64, in *input.Tick) {
		p := &in.Players[0]
		if p.Actions[0], p.Pointer = r.move, r.pointer; r.jump {
			p.Actions[1].X = 1
		}
	})
	return r
}

func (r *rig) run(ticks int) { r.t.Helper(); simtest.Must(r.t, r.Step(ticks)) }

// until runs until a condition holds, and returns the ticks that it took.
func (r *rig) until(holds func() bool) (ticks int) {
	r.t.Helper()
	for ; !holds(); ticks++ {
		if r.run(1); ticks > 2000 {
			r.t.Fatal("it never happened")
		}
	}
	return ticks
}

func (r *rig) spawn(components ...any) ecs.Entity { return spawn(r.World(), components...) }

func spawn(w *ecs.World, components ...any) ecs.Entity {
	e := ecs.BundleOf[struct{ At motion.Position }](w).Spawn(struct{ At motion.Position }{})
	for _, c := range components {
		store, err := ecs.DynamicOf(w, schema.Of(reflect.TypeOf(c)).StableName())
		if err != nil {
			panic(err)
		}
		store.Set(e, reflect.ValueOf(c))
	}
	return e
}

// floor returns the components of a still box whose top is at y.
func floor(left, right, y float32) []any {
	return []any{at((left+right)/2, y+4), collision.Box(right-left, 8)}
}

func get[T any](r *rig, e ecs.Entity) *T { return ecs.StoreOf[T](r.World()).Get(e) }
func send[T any](r *rig, event T)        { ecs.SenderOf[T](r.World()).Send(event) }

func (r *rig) at(e ecs.Entity) geom.Vec2       { return geom.Vec2(*get[motion.Position](r, e)) }
func (r *rig) velocity(e ecs.Entity) geom.Vec2 { return geom.Vec2(*get[motion.Velocity](r, e)) }
func (r *rig) health(e ecs.Entity) float32     { return get[gameplay.Health](r, e).Current }

// heard returns the function that gives the events sent since its last call.
func heard[T any](r *rig) func() []T { return ecs.ReceiverOf[T](r.World()).Read }

// want compares values by how they print.
func (r *rig) want(what string, got, want any) {
	r.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (r *rig) near(what string, got, want geom.Vec2, within float32) {
	r.t.Helper()
	if !(got.Sub(want).Len() <= within) {
		r.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (r *rig) fails(want string) {
	r.t.Helper()
	if err := r.Step(1); err == nil || !strings.Contains(err.Error(), want) {
		r.t.Errorf("got the error %v, want %s", err, want)
	}
}
