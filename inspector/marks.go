package inspector

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/ui"
)

const (
	markLayer = math.MaxInt16

	markColor  draw.Color = 0xffffffff
	hoverColor draw.Color = 0xffffffb0
	haloColor  draw.Color = 0x000000a0
	shadeColor draw.Color = 0x060a12b0
)

// drawMarks makes the system that shows the selection, the entity under the
// pointer, and the place to spawn at.
func drawMarks(s *app.Setup) func() {
	in := ecs.ReadResource[Inspector](s)
	l := newLocator(s)
	painter := func(screen bool) render.Painter {
		return func(list *draw.List, _ *render.View) {
			m := marker{locator: l, list: list, pixel: list.Pixel(), screen: screen}
			if in.hovered != in.Selected {
				m.entity(in.hovered, hoverColor, 0)
			}
			m.entity(in.Selected, markColor, in.ui.Theme.Accent)
			if in.placing && !screen {
				m.crosshair(in.spawnAt, in.ui.Theme.Accent)
			}
		}
	}
	inWorld, onScreen := painter(false), painter(true)
	return func() {
		l.lastImage = 0
		l.canvas.World(markLayer, inWorld)
		l.canvas.Screen(ui.Layer-1, onScreen)
	}
}

type marker struct {
	*locator
	list   *draw.List
	pixel  float32 // one pixel
	screen bool
}

// stroke draws a line with a dark edge, so that it shows on any picture.
func (m marker) stroke(color draw.Color, points ...geom.Vec2) {
	m.list.Path(points, draw.Stroke(haloColor, 4*m.pixel))
	m.list.Path(points, draw.Stroke(color, 2*m.pixel))
}

// entity puts corner brackets round e. With an accent it adds a ring, which shows in
// a crowd of any colour, and an arrow for the velocity.
func (m marker) entity(e ecs.Entity, color, accent draw.Color) {
	s := m.sprites.Get(e)
	if m.positions.Get(e) == nil || m.screen != (s != nil && s.Screen) {
		return
	}
	at := m.canvas.Position(e)
	box := geom.Rect{Min: at, Max: at}.Grow(float32(8 * m.pixel))
	if s != nil {
		box = box.Union(m.transform(e, s).Rect(m.box(s)))
	}
	box = box.Grow(float32(5 * m.pixel))
	if radius := float32(box.Size().Len() / 2); accent != 0 && radius < 60*m.pixel {
		m.list.Circle(box.Center(), radius+float32(14*m.pixel), draw.Stroke(shadeColor, 12*m.pixel))
		m.list.Circle(box.Center(), radius+float32(9.5*m.pixel), draw.Stroke(accent, 3*m.pixel))
	}
	const reach = 0.5 // seconds of travel that the arrow shows
	if v := m.velocities.Get(e); accent != 0 && v != nil {
		m.arrow(at, geom.Vec2(*v).Scale(reach).Limit(300*m.pixel), color)
	}
	for _, direction := range [...]geom.Vec2{{X: -1, Y: -1}, {X: 1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}} {
		corner := box.Center().Add(box.Size().Mul(direction).Scale(0.5))
		arm := direction.Scale(-8 * m.pixel)
		m.stroke(color, corner.Add(geom.Vec2{X: arm.X}), corner, corner.Add(geom.Vec2{Y: arm.Y}))
	}
}

func (m marker) arrow(from, by geom.Vec2, color draw.Color) {
	if !(by.Len() > 8*m.pixel) {
		return
	}
	tip := from.Add(by)
	barb := by.Unit().Scale(-7 * m.pixel)
	m.stroke(color, from, tip)
	m.stroke(color, tip.Add(barb.Rotate(0.5)), tip, tip.Add(barb.Rotate(-0.5)))
}

func (m marker) crosshair(at geom.Vec2, color draw.Color) {
	for _, direction := range [...]geom.Vec2{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		m.stroke(color, at.Add(direction.Scale(5*m.pixel)), at.Add(direction.Scale(16*m.pixel)))
	}
}
