package octree

import (
	"strconv"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

const (
	accent draw.Color = 0x3dffb0ff
	bright draw.Color = 0xeef1ffff
	muted  draw.Color = 0x9ba3c9ff
	smoke  draw.Color = 0x0b0d22e0
	margin            = 20
)

// panel draws what lies over the picture: the counts, the pick, and a chart of
// the galaxy from above that shows what the frustum kept.
type panel struct {
	*picture
	fonts *render.Fonts
	text  []byte
}

func (h *panel) paint(l *draw.List) {
	screen := h.camera.center.Scale(2)
	h.paintPick(l)
	h.paintChart(l, geom.RectAt(screen.Sub(geom.Vec2{X: 170 + margin, Y: 170 + margin}), geom.Vec2{X: 170, Y: 170}))

	l.Rect(geom.RectAt(geom.Vec2{X: margin, Y: margin}, geom.Vec2{X: 290, Y: 92}), draw.Fill(smoke))
	at := geom.Vec2{X: margin + 14, Y: margin + 10}
	h.begin("").count(len(h.visibleCubes)).words(" of ").count(len(h.cubes)).words(" boxes in view").draw(l, at, 17, bright)
	h.begin("").count(len(h.visibleModels)).words(" of ").count(len(h.models)).words(" instances of ").count(meshCount).words(" meshes").
		draw(l, at.Add(geom.Vec2{Y: 29}), 14, muted)
	h.begin("nodes hidden")
	if h.mode != noNodes {
		h.begin("").count(len(h.nodes)).words([...]string{octreeNodes: " octree nodes", instanceNodes: " nodes in the top-level BVH"}[h.mode])
	}
	h.draw(l, at.Add(geom.Vec2{Y: 51}), 14, muted)

	keys := geom.RectAt(geom.Vec2{X: margin, Y: screen.Y - margin - 32}, geom.Vec2{X: 424, Y: 32})
	l.Rect(keys, draw.Fill(smoke))
	h.begin("Arrows: turn     Q, E or wheel: zoom     N: nodes     Mouse: pick").draw(l, keys.Min.Add(geom.Vec2{X: 14, Y: 8}), 14, muted)
}

func (h *panel) paintPick(l *draw.List) {
	if !h.picked {
		l.Circle(h.pointer, 7, draw.Stroke(muted, 1))
		return
	}
	elbow := h.pointer.Add(geom.Vec2{X: 70, Y: -70})
	if elbow.X+170 > 2*h.camera.center.X {
		elbow.X -= 310
	}
	elbow.Y = max(elbow.Y, 30)
	label := geom.RectAt(elbow.Sub(geom.Vec2{Y: 26}), geom.Vec2{X: 170, Y: 26})
	l.Line(h.pointer, label.Clamp(h.pointer), draw.Stroke(accent, 1))
	l.Rect(label, draw.Fill(smoke))
	l.Rect(label, draw.Stroke(accent, 1))
	h.begin(meshName(h.models[h.pick.Item].Mesh)).words(" ").count(int(h.pick.Item)).words(", triangle ").count(h.pick.Triangle).
		draw(l, label.Min.Add(geom.Vec2{X: 10, Y: 4}), 14, accent)
}

func (h *panel) paintChart(l *draw.List, area geom.Rect) {
	l.Push()
	defer l.Pop()
	l.Rect(area, draw.Fill(smoke|0xff))
	l.Rect(area, draw.Stroke(muted.Fade(0.3), 1))
	l.Clip(area)
	onChart := func(p geom.Vec3) geom.Vec2 {
		return geom.Vec2{X: p.X, Y: -p.Z}.Scale(area.Size().X / (2.2 * radius)).Add(area.Center())
	}
	dot := func(id int, color draw.Color) {
		l.Quad(draw.Quad{Pos: onChart(h.cubes[id].At), Right: geom.Vec2{X: 1}, Down: geom.Vec2{Y: 1}, Tint: color, Blend: draw.Add})
	}
	stride := 1 + len(h.cubes)/6000
	for id := 0; id < len(h.cubes); id += stride {
		dot(id, 0x41467aff)
	}
	for _, id := range h.visibleCubes {
		if int(id)%stride == 0 {
			dot(int(id), accent.Fade(0.45))
		}
	}
	eye := onChart(h.camera.place.Origin)
	for _, x := range [...]float32{0, 2 * h.camera.center.X} {
		l.Line(eye, onChart(h.camera.ray(geom.Vec2{X: x, Y: h.camera.center.Y}).At(farPlane)), draw.Stroke(bright.Fade(0.45), 1))
	}
	l.Circle(eye, 3, draw.Fill(bright))
}

// begin starts a line of text, which is built without allocating.
func (h *panel) begin(words string) *panel {
	h.text = append(h.text[:0], words...)
	return h
}

func (h *panel) words(words string) *panel {
	h.text = append(h.text, words...)
	return h
}

// count adds a number with commas between its thousands.
func (h *panel) count(n int) *panel {
	if n < 1000 {
		h.text = strconv.AppendInt(h.text, int64(n), 10)
		return h
	}
	h.count(n / 1000)
	h.text = append(h.text, ',', byte('0'+n/100%10), byte('0'+n/10%10), byte('0'+n%10))
	return h
}

func (h *panel) draw(l *draw.List, at geom.Vec2, size float32, color draw.Color) {
	h.fonts.DrawBytes(l, h.text, at, render.TextStyle{Size: size, Color: color})
}
