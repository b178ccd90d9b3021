package inspector_test

import (
	"image/color"
	"testing"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/physics"
)

type crate struct {
	motion.Position
	collision.Collider
	physics.RigidBody
}

func TestContactsAndJointsAreDrawn(t *testing.T) {
	type ground struct {
		motion.Position
		collision.Collider
	}
	r := newRig(t)
	ecs.BundleOf[ground](r.w).Spawn(ground{motion.Position{Y: -60}, collision.Box(100, 20)})
	e := ecs.BundleOf[crate](r.w).Spawn(crate{Position: motion.Position{Y: -80}, Collider: collision.Box(20, 20)})
	ecs.StoreOf[physics.Distance](r.w).Set(e, physics.Distance{A: e, To: geom.XY(0, -120), Rope: true, Length: 50})
	r.press(input.KeyF1)
	r.click("Drawing", "Contacts and joints")
	want(t, "the contact", r.pixel(640, 220), color.RGBA{0xff, 0x5c, 0x5c, 0xff})
	want(t, "the anchor", r.pixel(640, 120), color.RGBA{0xff, 0xe2, 0x7d, 0xff})
}

func TestADraggedBodyFollowsThePointerAndReplays(t *testing.T) {
	start := func() (*rig, ecs.Entity) {
		r := newRig(t)
		return r, ecs.BundleOf[crate](r.w).Spawn(crate{motion.Position{Y: -100}, collision.Box(60, 60), physics.RigidBody{Asleep: true}})
	}
	r, e := start()
	at := func() geom.Vec2 { return geom.Vec2(*ecs.ReaderOf[motion.Position](r.w).Get(e)) }
	r.record()
	r.press(input.KeyF1)
	r.click("Drawing", "Contacts and joints")
	r.clickAt(640+50, 160)
	want(t, "the pick by its shape", r.in.Selected, e)
	want(t, "the place after a click", at(), geom.XY(0, -100))

	r.SetPointer(geom.XY(640, 160))
	r.SetButton(input.MouseLeft, true)
	r.frames(2)
	r.SetPointer(geom.XY(740, 200))
	r.frames(60)
	if at().Dist(geom.XY(50, -80)) > 1 {
		t.Errorf("it was dragged to %v", at())
	}
	r.SetButton(input.MouseLeft, false)
	r.frames(30)
	if at().Y < -60 {
		t.Errorf("it is still held, at %v", at())
	}

	again, _ := start()
	ecs.ResourceOf[input.Map](again.w).Supply(func(tick uint64, in *input.Tick) { in.CopyFrom(&r.ticks[tick]) })
	again.must(again.app.Step(len(r.ticks) - 1))
	want(t, "the hash of the replay", again.w.Hash(), r.w.Hash())
}
