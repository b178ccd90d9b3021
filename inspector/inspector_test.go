package inspector_test

import (
	"image/color"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/inspector"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

func TestClickPicksWhatIsShownThereAndFiresNoAction(t *testing.T) {
	r := newRig(t)
	r.record()
	r.press(input.KeyF1)
	r.clickAt(640+55, 360)
	want(t, "the pick at the ferry's bow", r.in.Selected, r.ferry)
	r.clickAt(740, 520+55)
	want(t, "the pick at the bow of the tug, which points down", r.in.Selected, r.tug)
	r.clickAt(740+55, 520)
	want(t, "the pick beside the tug", r.in.Selected, ecs.Entity{})

	look := boatLook
	look.Layer = 1
	above := ecs.BundleOf[boat](r.w).Spawn(boat{At: motion.Position{X: 20}, Look: look})
	look.Screen, look.Layer = true, -5
	fixed := ecs.BundleOf[boat](r.w).Spawn(boat{At: motion.Position{X: 710, Y: 360}, Look: look})
	unseen := ecs.BundleOf[struct{ At motion.Position }](r.w).Spawn(struct{ At motion.Position }{motion.Position{Y: -100}})
	r.frames(1)
	r.clickAt(640, 360)
	want(t, "the pick where two overlap", r.in.Selected, above)
	r.clickAt(690, 360)
	want(t, "the pick of what is fixed to the screen", r.in.Selected, fixed)
	r.clickAt(645, 165)
	want(t, "the pick near a bare position", r.in.Selected, unseen)

	fired := func() (n int) {
		for _, tick := range r.ticks[1:] {
			n += int(tick.Players[0].Actions[1].X)
		}
		return n
	}
	want(t, "shots", fired(), 0)
	r.click("Click the game to pick")
	r.clickAt(640, 360)
	want(t, "shots with picking off", fired(), 1)
}

func TestEditsOfEveryKindReplayFromTheTicksInputAlone(t *testing.T) {
	r := newRig(t)
	r.record()
	r.press(input.KeyF1)
	r.clickAt(640, 360)
	r.enter("Velocity.X", "12.5")
	r.enter("Cargo.Crates", "200")
	r.enter("Cargo.Crates", "256")
	r.enter("Cargo.Owner", "선장")
	r.enter("Cargo.Flag", "#ff8000")
	r.enter("Cargo.Serial", "18446744073709551615")
	r.click("Cargo.Sealed", "Cargo.Stops", "Cargo.Stops.0", "Cargo.Stops.0.Next")
	r.enter("Cargo.Stops.0.Next.Wait", "7")
	c := *ecs.ReaderOf[Cargo](r.w).Get(r.ferry)
	if c.Crates != 200 || c.Owner != "선장" || c.Flag != 0xff8000ff || c.Serial != 1<<64-1 || !c.Sealed || c.Stops[0].Next.Wait != 7 {
		t.Errorf("the cargo is %+v", c)
	}
	want(t, "the velocity", *ecs.ReaderOf[motion.Velocity](r.w).Get(r.ferry), motion.Velocity{X: 12.5})

	r.click("Escort", "Clone")
	twin := r.in.Selected
	r.click("Despawn", "Spawn")
	if twin == r.tug || r.w.Alive(twin) || !r.w.Alive(r.tug) {
		t.Errorf("the clone was %v, and the tug %v", twin, r.tug)
	}
	r.clickAt(660, 380)
	r.enter("spawn.Y", "-77")
	r.click("spawn")
	want(t, "the new boat's place", *ecs.ReaderOf[motion.Position](r.w).Get(r.in.Selected), motion.Position{X: 10, Y: -77})

	again := newRig(t)
	ecs.ResourceOf[input.Map](again.w).Supply(func(tick uint64, in *input.Tick) { in.CopyFrom(&r.ticks[tick]) })
	again.must(again.app.Step(len(r.ticks) - 1))
	want(t, "the hash of the replay", again.w.Hash(), r.w.Hash())
}

func TestATypedZeroStaysZeroAndAClearColourClear(t *testing.T) {
	r := newRig(t)
	ecs.StoreOf[Cargo](r.w).Get(r.ferry).Flag = draw.Black
	ecs.StoreOf[audio.Loop](r.w).Set(r.ferry, audio.Loop{})
	r.press(input.KeyF1)
	r.clickAt(640, 360)
	r.enter("Cargo.Flag", "#00000000")
	r.enter("SoundLoop.Volume", "0")
	r.frames(2)
	want(t, "the volume", ecs.ReaderOf[audio.Loop](r.w).Get(r.ferry).Volume, 0)
	want(t, "the colour", ecs.ReaderOf[Cargo](r.w).Get(r.ferry).Flag, draw.Clear)
}

func TestEditWhilePausedWaitsForTheStep(t *testing.T) {
	r := newRig(t)
	r.press(input.KeyF1)
	r.clickAt(640, 360)
	r.click("Pause")
	tick, hash := r.tick(), r.w.Hash()
	r.enter("Velocity.Y", "1")
	r.enter("Velocity.Y", "50")
	want(t, "the hash while paused", r.w.Hash(), hash)
	r.record()
	r.click("Step")
	want(t, "the tick", r.tick(), tick+1)
	want(t, "the commands", len(r.ticks[tick].Players[0].Commands), 1)
	want(t, "the place", *ecs.ReaderOf[motion.Position](r.w).Get(r.ferry), motion.Position{Y: 1})

	r.enter("Position.X", "-9")
	r.click("speed")
	r.press(input.KeyF1)
	want(t, "the pace after closing", *r.app.Pace(), app.Pace{Speed: 1})
	want(t, "the edit that was waiting", ecs.ReaderOf[motion.Position](r.w).Get(r.ferry).X, -9)
}

func TestTypingStaysWithItsEntityWhenAnotherIsPicked(t *testing.T) {
	r := newRig(t)
	r.press(input.KeyF1)
	r.clickAt(640, 360)
	r.click("Velocity.X")
	r.Type('3')
	r.clickAt(740, 520)
	velocities := ecs.ReaderOf[motion.Velocity](r.w)
	want(t, "the pick", r.in.Selected, r.tug)
	want(t, "the speeds", [2]float32{velocities.Get(r.ferry).X, velocities.Get(r.tug).X}, [2]float32{3, 0})
}

func TestLookingNeverChangesTheHash(t *testing.T) {
	r, without := newRig(t), newRig(t, func(a *app.App) error { return a.Remove(inspector.Name) })
	still := func(_ uint64, in *input.Tick) { in.Players[0].Pointer = geom.Vec2{} } // the mouse is input too
	ecs.ResourceOf[input.Map](r.w).Supply(still)
	r.frames(3)
	r.press(input.KeyF1)
	r.clickAt(640, 360)
	r.enter("search", "cargo sink 3")
	r.click("Sprite", "Spawn", "Storage", "Systems", "Slowest first", "Drawing")
	without.press(input.KeyF1)
	without.must(without.app.Step(int(r.tick() - without.tick())))
	want(t, "the hash", r.w.Hash(), without.w.Hash())
	want(t, "open, once removed", without.in.Open, false)
}

func TestSearch(t *testing.T) {
	r := newRig(t)
	ecs.BundleOf[boat](r.w).SpawnN(10_000, boat{})
	last := ecs.BundleOf[boat](r.w).Spawn(boat{})
	labels := ecs.LabelsOf(r.w)
	labels.SetName(last, "Mary Rose")
	labels.Join(r.tug, "harbour")
	ecs.StoreOf[Sinking](r.w).Set(last, Sinking{})
	r.press(input.KeyF1)
	for search, found := range map[string]ecs.Entity{
		"CARGO": r.ferry, "sinking": last, "rose sprite": last, "harb": r.tug, last.String(): last, "cargo harb": {},
	} {
		r.in.Selected = ecs.Entity{}
		r.enter("search", search)
		r.click("entities")
		want(t, "the first found by "+search, r.in.Selected, found)
	}
}

func TestOpensUnderAnOpaqueContextAndFromAnInputFile(t *testing.T) {
	r := newRig(t, input.Context("shop", ""))
	ecs.ResourceOf[input.Stack](r.w).Push(input.Layer{Context: "shop", Opaque: true})
	r.press(input.KeyF1)
	want(t, "open", r.in.Open, true)
	r = newRig(t, input.Play("open.txt", []byte("0 inspector 1\n1 inspector 0")))
	r.frames(3)
	want(t, "open by file", r.in.Open, true)
}

func TestEditsThatNoLongerFitAreReportedAndSkipped(t *testing.T) {
	var log strings.Builder
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	r, untouched := newRig(t), newRig(t)
	set := `{"Do":"set","Entity":"` + r.ferry.String() + `",`
	for command, message := range map[string]string{
		`{"Do":"despawn","Entity":"99v1"}`:                         "entity 99v1 is gone",
		`{"Do":"spawn","Name":"baot"}`:                             "did you mean",
		set + `"Name":"Crago"}`:                                    "did you mean",
		set + `"Name":"Sinking","Path":".Ticks","Value":"1"}`:      "has no Sinking.Ticks",
		set + `"Name":"Cargo","Path":".Stops.1.Wait","Value":"1"}`: "has no Cargo.Stops.1.Wait",
		set + `"Name":"Cargo","Path":".Stops.0.secret"}`:           "has no",
		set + `"Name":"Cargo","Path":".Stops.0.Next.Next.Wait"}`:   "has no",
		set + `"Name":"Cargo","Path":".Cache","Value":"1"}`:        "has no",
		set + `"Name":"Cargo","Path":".Stops","Value":"1"}`:        "only numbers",
		set + `"Name":"Velocity","Path":".X","Value":"1e39"}`:      "float32 cannot hold 1e39",
		set + `"Name":"Cargo","Path":".Crates","Value":"-1"}`:      "uint8 cannot hold -1",
	} {
		log.Reset()
		ecs.ResourceOf[input.Map](r.w).Supply(func(_ uint64, in *input.Tick) {
			in.Players[0].Commands = []input.Command{{Type: "inspector.edit", JSON: command}}
		})
		if r.frames(1); !strings.Contains(log.String(), message) {
			t.Errorf("%s logged %q, want %q", command, &log, message)
		}
	}
	ecs.ResourceOf[input.Map](r.w).Supply(nil)
	r.frames(2)
	untouched.frames(int(r.tick() - untouched.tick()))
	want(t, "the hash", r.w.Hash(), untouched.w.Hash())
}

func TestOutlinesAreDrawnOnlyWhileTicked(t *testing.T) {
	calls := 0
	r := newRig(t, inspector.Outlines("Cells", func(*app.Setup) func([]geom.Rect, geom.Rect) []geom.Rect {
		return func(dst []geom.Rect, view geom.Rect) []geom.Rect {
			calls++
			want(t, "the view", view, geom.RectAround(geom.Vec2{}, geom.Vec2{X: 640, Y: 360}))
			return append(dst, geom.RectAt(geom.Vec2{X: -50, Y: -50}, geom.Vec2{X: 20, Y: 20}))
		}
	}))
	r.press(input.KeyF1)
	r.click("Drawing")
	want(t, "calls before the tick", calls, 0)
	r.click("Cells")
	if edge, inside := r.pixel(540, 280), r.pixel(560, 280); edge == inside {
		t.Errorf("the edge and the inside are both %v", edge)
	}
	r.press(input.KeyF1)
	want(t, "the edge after closing", r.pixel(540, 280), color.RGBA{A: 255})
}

func TestColliderOutlineAgreesWithTheTestUnderOffsetAndScale(t *testing.T) {
	type post struct {
		At    motion.Position
		Scale motion.Scale
		Shape collision.Collider
	}
	r := newRig(t, collision.Plugin)
	shape := collision.Box(10, 10)
	shape.Offset.X = 20
	ecs.BundleOf[post](r.w).Spawn(post{motion.Position{Y: -100}, motion.Scale{X: 2, Y: 3}, shape})
	r.press(input.KeyF1)
	r.click("Drawing", "Colliders")
	img, err := render.Screenshot(r.app)
	r.must(err)
	space, canvas, drawn := collision.SpaceOf(r.w), render.CanvasOf(r.w), 0
	for y := 100; y < 220; y++ {
		for x := 660; x < 780; x++ {
			hits := space.AppendAt(nil, canvas.ToWorld(geom.Vec2{X: float32(x) + 0.5, Y: float32(y) + 0.5}), collision.Filter{})
			lit := img.RGBAAt(x, y) != color.RGBA{A: 255}
			if lit != (len(hits) > 0) {
				t.Fatalf("pixel %d, %d: drawn is %v, but it hits %v", x, y, lit, hits)
			}
			if lit {
				drawn++
			}
		}
	}
	want(t, "pixels drawn", drawn, 40*60)
}

func (r *rig) pixel(x, y int) color.RGBA {
	img, err := render.Screenshot(r.app)
	r.must(err)
	return img.RGBAAt(x, y)
}

func TestClosedItAllocatesNothing(t *testing.T) {
	a, err := shoal.New(shoal.Game{}, app.Config{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	frame := func() { _ = a.Frame(20 * time.Millisecond) }
	in := ecs.ResourceOf[inspector.Inspector](a.World())
	for _, in.Open = range []bool{true, false, false} {
		frame()
	}
	want(t, "allocations a frame", testing.AllocsPerRun(50, frame), 0)
}
