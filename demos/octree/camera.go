package octree

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

// pose is where the camera is, as seen from the origin, at which it looks.
type pose struct{ Yaw, Pitch, Distance float32 }

// viewer is the resource that holds what the player has chosen to see.
type viewer struct {
	Pose, Step pose
	// Goal is the distance towards which the camera glides.
	Goal  float32
	Nodes nodeMode
}

type nodeMode uint8

const (
	noNodes nodeMode = iota
	octreeNodes
	instanceNodes
	nodeModes
)

func newViewer() viewer { return viewer{Pose: pose{Pitch: 0.42, Distance: 380}, Goal: 380} }

func steer(s *app.Setup) func() {
	v := ecs.ResourceOf[viewer](s)
	move := input.ActionOf(s, "move")
	zoom := input.ActionOf(s, "zoom")
	wheel := input.ActionOf(s, "wheel")
	nodes := input.ActionOf(s, "nodes")
	return func() {
		p := v.Pose
		push := move.Axis().Scale(0.02)
		v.Goal = geom.Clamp(v.Goal*geom.Exp(float32(zoom.Value()*0.02)+float32(wheel.Axis().Y*0.12)), 90, 1100)
		v.Step = pose{
			Yaw:      push.X + 0.0016,
			Pitch:    geom.Clamp(p.Pitch-push.Y, -1.45, 1.45) - p.Pitch,
			Distance: float32((v.Goal - p.Distance) * 0.12),
		}
		v.Pose = pose{wrap(p.Yaw + v.Step.Yaw), p.Pitch + v.Step.Pitch, p.Distance + v.Step.Distance}
		if nodes.Pressed() {
			v.Nodes = (v.Nodes + 1) % nodeModes
		}
	}
}

const (
	fieldOfView = 0.85
	nearPlane   = 6
	farPlane    = 1600
)

// projection projects the world onto the screen.
type projection struct {
	place, inverse geom.Transform3
	view           geom.Frustum
	center         geom.Vec2
	focal          float32 // the pixels that a length of 1 covers, at a depth of 1
}

// projection returns the camera as it was the given share of a tick ago.
func (v *viewer) projection(screen geom.Vec2, ago float32) projection {
	yaw := geom.Heading(v.Pose.Yaw - float32(v.Step.Yaw*ago))
	pitch := geom.Heading(v.Pose.Pitch - float32(v.Step.Pitch*ago))
	eye := geom.Vec3{X: yaw.Y * pitch.X, Y: -pitch.Y, Z: -yaw.X * pitch.X}.Scale(v.Pose.Distance - float32(v.Step.Distance*ago))
	half := geom.Heading(fieldOfView / 2)
	l := projection{place: geom.LookAt(eye, geom.Vec3{}, geom.Vec3{Y: 1}), center: screen.Scale(0.5)}
	l.inverse = l.place.Inverse() // the pitch stops short of straight down, where there is none
	l.view = geom.Perspective(l.place, fieldOfView, screen.X/screen.Y, nearPlane, farPlane)
	l.focal = l.center.Y * half.X / half.Y
	return l
}

// project returns the pixel of a point in the camera's own space.
func (l *projection) project(p geom.Vec3) geom.Vec2 {
	return geom.Vec2{X: p.X, Y: p.Y}.Scale(l.focal / p.Z).Add(l.center)
}

// ray returns the ray through a pixel. Distances along it are depths.
func (l *projection) ray(pixel geom.Vec2) geom.Ray3 {
	d := pixel.Sub(l.center).Scale(1 / l.focal)
	return geom.Ray3{Origin: l.place.Origin, Dir: l.place.Vector(geom.Vec3{X: d.X, Y: d.Y, Z: 1})}
}

// outline draws the twelve edges of a box.
func (l *projection) outline(list *draw.List, box geom.Box, paint draw.Paint) {
	// The bits of a corner's index say on which axes it is at the far side. An edge
	// joins two corners that differ in one bit.
	size := box.Size()
	corners := [8]geom.Vec3{l.inverse.Point(box.Min)}
	for axis, edge := range [...]geom.Vec3{l.inverse.X.Scale(size.X), l.inverse.Y.Scale(size.Y), l.inverse.Z.Scale(size.Z)} {
		for i := range 1 << axis {
			corners[i+1<<axis] = corners[i].Add(edge)
		}
	}
	for i, a := range corners {
		for bit := 1; bit < 8; bit <<= 1 {
			if i&bit == 0 {
				l.line(list, a, corners[i|bit], paint)
			}
		}
	}
}

// line draws what lies beyond the near plane of a line in the camera's own space.
func (l *projection) line(list *draw.List, a, b geom.Vec3, paint draw.Paint) {
	if a.Z > b.Z {
		a, b = b, a
	}
	if b.Z <= nearPlane {
		return
	}
	if a.Z < nearPlane {
		a = a.Add(b.Sub(a).Scale((nearPlane - a.Z) / (b.Z - a.Z)))
	}
	list.Line(l.project(a), l.project(b), paint)
}
