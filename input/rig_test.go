package input_test

import (
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

// rig is a game that notes the input of each tick.
type rig struct {
	*input.Devices
	t     *testing.T
	app   *app.App
	m     *input.Map
	ticks []input.Tick
}

func newRig(t *testing.T, plugins ...app.Plugin) *rig {
	t.Helper()
	r := &rig{t: t, app: app.New(app.Config{Seed: 1, Workers: 1, TickRate: 50})}
	t.Cleanup(r.app.Close)
	r.must(r.app.Use(input.Plugin, input.Button("fire", "Space MouseLeft PadSouth RightTrigger")))
	r.must(r.app.Use(plugins...))
	r.Devices, r.m = ecs.ResourceOf[input.Devices](r.app.World()), ecs.ResourceOf[input.Map](r.app.World())
	r.app.Add(app.Tick, "note", func(s *app.Setup) func() {
		state := ecs.ReadResource[input.State](s)
		return func() {
			r.ticks = append(r.ticks, input.Tick{})
			r.ticks[len(r.ticks)-1].CopyFrom(&state.Now)
		}
	})
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// frame runs one frame that holds a number of ticks.
func (r *rig) frame(ticks int) {
	r.t.Helper()
	r.must(r.app.Frame(time.Duration(ticks) * 20 * time.Millisecond))
}

func (r *rig) tap(c input.Control) {
	r.SetButton(c, true)
	r.SetButton(c, false)
}

func (r *rig) at(tick, player int, action string) geom.Vec2 {
	r.t.Helper()
	for i, name := range r.m.TickActions() {
		if name == action {
			return r.ticks[tick].Players[player].Actions[i]
		}
	}
	r.t.Fatalf("no action %s", action)
	return geom.Vec2{}
}

// expect runs a tick and checks one action in it.
func (r *rig) expect(player int, action string, x, y float32) {
	r.t.Helper()
	r.frame(1)
	if got := r.at(len(r.ticks)-1, player, action); !(got.Sub(geom.Vec2{X: x, Y: y}).Len() < 1e-3) {
		r.t.Errorf("player %d's %s is %v, want {%v %v}", player, action, got, x, y)
	}
}

// trace checks the first player's button over all ticks so far: # is down.
func (r *rig) trace(action, want string) {
	r.t.Helper()
	var got strings.Builder
	for tick := range r.ticks {
		if r.at(tick, 0, action).X >= 0.5 {
			got.WriteByte('#')
		} else {
			got.WriteByte('.')
		}
	}
	if got.String() != want {
		r.t.Errorf("%s went %s, want %s", action, &got, want)
	}
}

func padHolding(id int, c input.Control, value float32) input.PadState {
	p := input.PadState{ID: id, Name: "Test pad"}
	p.Buttons[c-input.PadSouth] = value
	return p
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %s", err, want)
	}
}
