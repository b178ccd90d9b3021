package input_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

type buy struct {
	Item  string
	Price float32
}

// purse is state that depends on every kind of input.
type purse struct {
	Spent float32
	Shots int
	At    geom.Vec2
}

func shop(a *app.App) error {
	a.Add(app.Tick, "shop", func(s *app.Setup) func() {
		p, buys, state := ecs.ResourceOf[purse](s), input.CommandsOf[buy](s), ecs.ReadResource[input.State](s)
		move, fire := input.ActionOf(s, "move"), input.ActionOf(s, "fire")
		return func() {
			for _, b := range buys.All() {
				p.Spent += b.Price
			}
			if p.At = p.At.Add(move.Axis()); fire.Pressed() {
				p.Shots, p.At = p.Shots+1, state.Pointer(0)
			}
		}
	})
	return nil
}

func TestCommandReachesOneTickInOrder(t *testing.T) {
	r := newRig(t)
	r.m.SetPlayers(2)
	var got []string
	r.app.Add(app.Tick, "read", func(s *app.Setup) func() {
		buys := input.CommandsOf[buy](s)
		return func() {
			for player, b := range buys.All() {
				got = append(got, fmt.Sprint(len(r.ticks), player, b))
			}
		}
	})
	send := input.SenderOf[buy](r.app.World())
	r.must(send.For(1).Send(buy{"rope", 0.1}))
	r.must(send.Send(buy{"검", 2}))
	r.must(input.SenderOf[purse](r.app.World()).Send(purse{}))
	r.must(send.Send(buy{"map", 3}))
	r.frame(0)
	r.frame(3)
	if want := []string{"1 0 {검 2}", "1 0 {map 3}", "1 1 {rope 0.1}"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	wantError(t, send.Send(buy{Price: float32(math.NaN())}), "input_test.buy")
	wantError(t, send.For(2).Send(buy{}), "no local player 2")
	var err error
	for range 5000 {
		err = send.Send(buy{})
	}
	wantError(t, err, "already wait")
}

func TestMistakesNameTheMend(t *testing.T) {
	type secret struct{ Inner []struct{ hidden int } }
	for want, setUp := range map[string]func(*app.Setup){
		`unknown action "fier" (did you mean "fire"?)`: func(s *app.Setup) { input.ActionOf(s, "fier") },
		"read it with FrameActionOf":                   func(s *app.Setup) { input.ActionOf(s, "zoom") },
		"input_test.secret.Inner.hidden":               func(s *app.Setup) { input.SenderOf[secret](s) },
		"declare a named type":                         func(s *app.Setup) { input.CommandsOf[int](s) },
	} {
		r := newRig(t, input.Axis("zoom", "Wheel", input.PerFrame()))
		r.app.Add(app.Tick, "mistaken", func(s *app.Setup) func() { setUp(s); return func() {} })
		wantError(t, r.app.Start(), want)
	}
}

func TestSuppliedTicksGiveTheSameWorldAsTheDevicesDid(t *testing.T) {
	live, rng := newRig(t, shop), geom.NewRand(3)
	send := input.SenderOf[buy](live.app.World())
	for range 200 {
		live.SetButton([]input.Control{input.KeyW, input.KeyD, input.MouseLeft}[rng.IntN(3)], rng.IntN(2) == 0)
		live.SetPointer(geom.Vec2{X: rng.Float32()})
		if rng.IntN(9) == 0 {
			live.must(send.Send(buy{Price: rng.Float32()}))
		}
		live.frame(rng.IntN(3))
	}
	again := newRig(t, shop)
	again.m.Supply(func(tick uint64, in *input.Tick) { in.CopyFrom(&live.ticks[tick]) })
	again.must(again.app.Step(len(live.ticks)))
	a, b := live.app.World(), again.app.World()
	if p := ecs.ResourceOf[purse](b); a.Hash() != b.Hash() || p.Shots == 0 || p.Spent == 0 {
		t.Errorf("%+v live, %+v supplied", ecs.ResourceOf[purse](a), p)
	}
}

func TestSnapshotRestoreGivesTheSameHashes(t *testing.T) {
	r := newRig(t, shop, input.Play("f", []byte("2 fire 1\n3 move 1 0\n6 fire 0\n7 pointer 9 9\n8 fire 1\n9 move 0 0")))
	w := r.app.World()
	run := func() (hashes []uint64) {
		for range 10 {
			r.frame(1)
			hashes = append(hashes, w.Hash())
		}
		return hashes
	}
	r.frame(4)
	var saved ecs.Snapshot
	w.Snapshot(&saved)
	first := run()
	w.Restore(&saved)
	if second := run(); !slices.Equal(first, second) || ecs.ResourceOf[purse](w).Shots != 2 {
		t.Errorf("%x, then %x, with %+v", first, second, ecs.ResourceOf[purse](w))
	}
}

func TestRawEventsGoOnTheBus(t *testing.T) {
	r := newRig(t)
	var got []input.Event
	event.Subscribe(r.app.Bus(), func(e input.Event) { got = append(got, e) })
	r.SetButton(input.KeyShiftLeft, true)
	r.Type('É')
	r.frame(2)
	r.frame(2)
	want := []input.Event{
		{Kind: input.Press, Control: input.KeyShiftLeft, Mods: input.Shift},
		{Kind: input.Text, Rune: 'É', Mods: input.Shift},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	r := newRig(t, shop)
	r.must(r.app.Remove("note"))
	pads := []input.PadState{{Left: geom.Vec2{X: 0.7}}}
	if n := testing.AllocsPerRun(100, func() {
		r.tap(input.KeySpace)
		r.Scroll(geom.Vec2{Y: 1})
		r.SetPads(pads)
		_ = r.app.Frame(40 * time.Millisecond)
	}); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

type order struct{ Item string }

func (order) StableName() string { return "shop.order" }

type movedOrder struct{ Item string }

func (*movedOrder) StableName() string { return "shop.order" }

func TestCommandGoesByItsStableName(t *testing.T) {
	r := newRig(t)
	r.must(input.SenderOf[order](r.app.World()).Send(order{"rope"}))
	r.frame(1)
	if got, want := r.ticks[0].Players[0].Commands, []input.Command{{Type: "shop.order", JSON: `{"Item":"rope"}`}}; !slices.Equal(got, want) {
		t.Errorf("the tick holds %v", got)
	}
	var read []movedOrder
	for _, o := range input.CommandsOf[movedOrder](r.app.World()).All() {
		read = append(read, o)
	}
	if !slices.Equal(read, []movedOrder{{"rope"}}) {
		t.Errorf("another type of that name reads %v", read)
	}
}
