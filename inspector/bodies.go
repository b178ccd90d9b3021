package inspector

import (
	"fmt"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/physics"
	"github.com/shoal/shoal/render"
)

// useBodies adds what the inspector has for rigid bodies. Plugins may come in any order, so
// the systems look for package physics only when they are set up.
func useBodies(a *app.App) error {
	a.Add(app.Poll, "inspector.drag", func(s *app.Setup) func() { return dragBodies(a, s) },
		app.In(Name), app.After("inspector.pick"), app.Before(input.MapActions))
	return a.Use(addOutline("Contacts and joints", func(s *app.Setup, o *outline, _ draw.Color) render.Painter {
		if !a.Has(physics.Step) {
			return func(*draw.List, *render.View) {}
		}
		return paintConstraints(s, o)
	}))
}

func paintConstraints(s *app.Setup, o *outline) render.Painter {
	const contactColor, jointColor, anchorColor = 0xff5c5cff, 0xffe27dc0, 0xffe27dff
	all := ecs.ReadResource[collision.Contacts](s)
	appendJoints := physics.JointLinesOf(s)
	var contacts []collision.Contact
	var joints []physics.JointLine
	return func(l *draw.List, v *render.View) {
		pixel := l.Pixel()
		shown := 0
		fits := func(box geom.Rect) bool {
			if !box.Grow(12 * pixel).Overlaps(v.Bounds) {
				return false
			}
			shown++
			return shown <= maxOutlines
		}

		joints = appendJoints(joints[:0])
		for _, line := range joints {
			if fits(geom.Segment{A: line[0], B: line[3]}.Bounds().Union(geom.Segment{A: line[1], B: line[2]}.Bounds())) {
				for i := range 3 {
					l.Line(line[i], line[i+1], draw.Stroke(jointColor, pixel))
				}
				l.Circle(line[1], 2.5*pixel, draw.Fill(anchorColor))
				l.Circle(line[2], 2.5*pixel, draw.Fill(anchorColor))
			}
		}
		contacts = all.AppendRigid(contacts[:0], func(_, _ ecs.Entity) bool { return true })
		for _, c := range contacts {
			if fits(geom.Rect{Min: c.Point, Max: c.Point}) {
				l.Circle(c.Point, 2*pixel, draw.Fill(contactColor))
				l.Line(c.Point, c.Point.Add(c.Normal.Scale(10*pixel)), draw.Stroke(contactColor, pixel))
			}
		}
		o.omitted = max(shown-maxOutlines, 0)
	}
}

// dragBodies makes the system that turns a drag on a rigid body into edits. It runs while the
// inspector is closed too, to let go.
func dragBodies(a *app.App, s *app.Setup) func() {
	if !a.Has(physics.Step) {
		return func() {}
	}
	const slack = 4 // how far the pointer goes before a click becomes a drag
	in := ecs.ResourceOf[Inspector](s)
	devices := ecs.ReadResource[input.Devices](s)
	canvas := render.CanvasOf(s)
	space := collision.SpaceOf(s)
	bodies := ecs.ReaderOf[physics.RigidBody](s)
	sender := input.SenderOf[edit](s)
	var held ecs.Entity
	var from, grip, last geom.Vec2
	var pulling bool
	return func() {
		if in.clicked {
			in.clicked = false
			from = in.clickAt
			grip = canvas.ToWorld(from)
			for _, e := range space.AppendAt(nil, grip, collision.Filter{Sensors: true}) {
				if bodies.Has(e) {
					held = e
					in.Selected = e
				}
			}
		}
		if held == (ecs.Entity{}) {
			return
		}

		at, _ := devices.Pointer()
		switch to := canvas.ToWorld(at); {
		case !in.Open || !s.Alive(held) || !devices.Down(input.MouseLeft) && !devices.Down(input.Touch):
			if pulling {
				s.Fail(sender.Send(edit{Do: release}))
			}
			held = ecs.Entity{}
			pulling = false
		case a.Pace().Paused:
		case !pulling && at.Dist(from) > slack:
			s.Fail(sender.Send(edit{Do: grab, Entity: held, At: grip}))
			pulling = true
			last = grip
		case pulling && to != last:
			s.Fail(sender.Send(edit{Do: pull, Entity: held, At: to}))
			last = to
		}
	}
}

// handTag is that of the joint by which the inspector holds a body.
const handTag = "inspector.hand"

// handle carries out the edits grab, pull and release.
func (e edit) handle(w *ecs.World) error {
	labels := ecs.LabelsOf(w)
	hand := labels.Tagged(handTag)
	if e.Do == pull {
		if drag := ecs.StoreOf[physics.Drag](w).Get(hand); drag != nil {
			drag.To = e.At
		}
		return nil
	}
	w.Despawn(hand)
	if e.Do == release {
		return nil
	}

	at, turn := ecs.ReaderOf[motion.Position](w).Get(e.Entity), ecs.ReaderOf[motion.Rotation](w).Get(e.Entity)
	if at == nil || turn == nil || !ecs.ReaderOf[physics.RigidBody](w).Has(e.Entity) {
		return fmt.Errorf("entity %v is no rigid body", e.Entity)
	}
	type joint struct{ Drag physics.Drag }
	from := e.At.Sub(geom.Vec2(*at)).Rotate(-turn.Angle)
	labels.Tag(ecs.BundleOf[joint](w).Spawn(joint{physics.Drag{A: e.Entity, From: from, To: e.At}}), handTag)
	return nil
}
