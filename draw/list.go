package draw

import (
	"image"
	"iter"
	"slices"

	"github.com/shoal/shoal/geom"
)

// List is a picture: things to draw, back to front. Its zero value is empty and
// ready. A list that is [List.Reset] and refilled each frame stops allocating
// once it has grown. One goroutine may change it at a time.
type List struct {
	// The order of drawing is that of runs. Each names a range of quads or triangles,
	// and a call that matches the last run's state and kind only extends it.
	quads     []Quad
	triangles []Triangle
	values    []Values
	runs      []run
	hasState  bool // whether current has been set; if not, it is the initial state
	current   state
	settled   bool // current is known to be the state of the last run
	stack     []state

	previous   struct{ quads, triangles int } // the lengths at the last Reset
	points     []geom.Vec2                    // scratch for shapes
	ears       earClipper
	scratch    []scratch
	maskShader *Shader // compiled on first use
}

// state is where and how things are drawn.
type state struct {
	target    *Image
	transform geom.Transform
	clip      image.Rectangle
	material  *Material
	values    Values
}

// run is a stretch of the list with one state and one kind of content.
type run struct {
	state
	kind       kind
	from, to   int
	color      Color
	borrowed   []Quad
	quadValues []Values // one for each quad, or nil
}

type kind uint8

const (
	quadRun kind = iota
	shadedRun
	borrowedRun
	triangleRun
	clearRun
)

// maxCoordinate bounds the clip of a list that has set none. Up to it, a float32
// holds every whole number.
const maxCoordinate = 1 << 24

func (l *List) state() *state {
	if !l.hasState {
		l.hasState = true
		l.current = state{transform: geom.Identity(), clip: image.Rect(-maxCoordinate, -maxCoordinate, maxCoordinate, maxCoordinate)}
	}
	return &l.current
}

// change returns the state, for the caller to change.
func (l *List) change() *state {
	l.settled = false
	return l.state()
}

// Reset empties the list, and drops its transform, clip, target and material.
func (l *List) Reset() {
	// Entries left over from a longer frame would keep their images alive.
	clear(l.quads[len(l.quads):max(len(l.quads), l.previous.quads)])
	clear(l.triangles[len(l.triangles):max(len(l.triangles), l.previous.triangles)])
	clear(l.runs)
	l.previous.quads = len(l.quads)
	l.previous.triangles = len(l.triangles)
	l.quads = l.quads[:0]
	l.triangles = l.triangles[:0]
	l.values = l.values[:0]
	l.runs = l.runs[:0]
	l.stack = l.stack[:0]
	l.hasState = false
	l.settled = false
	l.resetScratch()
}

// Push saves the transform, clip, target, material and values for [List.Pop].
func (l *List) Push() { l.stack = append(l.stack, *l.state()) }

// Pop restores what the matching [List.Push] saved. It panics if there is none.
func (l *List) Pop() {
	last := len(l.stack) - 1
	if last < 0 {
		panic("draw: List.Pop without a matching Push")
	}
	*l.change() = l.stack[last]
	l.stack = l.stack[:last]
}

// Transform applies t to all that follows, before the transform in force.
func (l *List) Transform(t geom.Transform) {
	s := l.change()
	s.transform = t.Then(s.transform)
}

// Clip hides what follows outside r, as well as outside the clip in force. A
// clip is always upright on its target: under a rotation it is r's bounding box.
func (l *List) Clip(r geom.Rect) {
	s := l.change()
	if !(r.Min.X < r.Max.X && r.Min.Y < r.Max.Y) {
		s.clip = image.Rectangle{}
		return
	}
	s.clip = s.clip.Intersect(covered(s.transform.Rect(r)))
}

// covered returns the pixels whose centres are in r.
func covered(r geom.Rect) image.Rectangle {
	// The first pixel whose centre is not before x is ceil(x - 0.5).
	edge := func(x float32) int {
		return -int(geom.Int32(geom.Floor(0.5 - geom.Clamp(x, -maxCoordinate, maxCoordinate))))
	}
	return image.Rect(edge(r.Min.X), edge(r.Min.Y), edge(r.Max.X), edge(r.Max.Y))
}

func rectOf(r image.Rectangle) geom.Rect {
	return geom.Rect{
		Min: geom.Vec2{X: float32(r.Min.X), Y: float32(r.Min.Y)},
		Max: geom.Vec2{X: float32(r.Max.X), Y: float32(r.Max.Y)},
	}
}

// Target sends what follows to img, in img's own pixels, with no transform, clip or
// material. Call [List.Push] first, and [List.Pop] to come back. An image drawn on
// itself is left out. Target panics unless img was made by [NewTarget].
func (l *List) Target(img *Image) {
	if img == nil || !img.target {
		panic("draw: List.Target needs an image made by NewTarget")
	}
	*l.change() = state{target: img, transform: geom.Identity(), clip: img.pixels.Rect}
}

// Visible returns a box, in the coordinates in force, outside which nothing
// shows. Use it to cull.
func (l *List) Visible() geom.Rect {
	s := l.state()
	return s.transform.Inverse().Rect(rectOf(s.clip))
}

// Current returns the transform in force, which takes positions to the pixels of
// the target.
func (l *List) Current() geom.Transform { return l.state().transform }

// Pixel returns the side of one pixel of the target, in the coordinates in
// force: the width of a hairline.
func (l *List) Pixel() float32 {
	t := l.state().transform
	return 1 / geom.Sqrt(geom.Abs(t.X.Cross(t.Y)))
}

// Clear sets every pixel within the clip to c, without blending.
func (l *List) Clear(c Color) {
	l.runs = append(l.runs, run{state: *l.state(), kind: clearRun, color: c})
}

// Image draws all of img at its own size, with its top left corner at pos.
func (l *List) Image(img *Image, pos geom.Vec2) {
	l.Quad(QuadOf(img, geom.Rect{}, geom.RectAt(pos, img.Size())))
}

// Quad draws q.
func (l *List) Quad(q Quad) { l.Quads(1)[0] = q }

// Quads draws n quads, and returns them for the caller to fill in, perhaps from
// several goroutines. They hold stale values: set every field of each. The
// slice is good until the next call on the list.
func (l *List) Quads(n int) []Quad {
	from := len(l.quads)
	l.quads = slices.Grow(l.quads, n)[:from+n]
	l.extend(quadRun, from, from+n)
	return l.quads[from : from+n : from+n]
}

// Borrow draws quads without copying them. They must stay as they are until the
// list has been rendered.
func (l *List) Borrow(quads []Quad) {
	l.runs = append(l.runs, run{state: *l.state(), kind: borrowedRun, borrowed: quads})
}

// Triangle draws t.
func (l *List) Triangle(t Triangle) {
	l.triangles = append(l.triangles, t)
	l.extend(triangleRun, len(l.triangles)-1, len(l.triangles))
}

// extend adds a range of quads or triangles to the last run, or starts a new one.
func (l *List) extend(k kind, from, to int) {
	s := l.state()
	if n := len(l.runs); n > 0 && l.runs[n-1].kind == k && (l.settled || l.runs[n-1].state == *s) {
		l.runs[n-1].to = to
		l.settled = true
	} else if from < to {
		l.runs = append(l.runs, run{state: *s, kind: k, from: from, to: to})
	}
}

// Append draws a copy of another list, under the transform, clip and material in force.
// What other draws on targets is copied as it is.
func (l *List) Append(other *List) {
	for b := range other.Batches() {
		l.Push()
		if b.Target != nil {
			l.Target(b.Target)
		}
		l.Clip(rectOf(b.Clip))
		l.Transform(b.Transform)
		if b.Clear {
			l.Clear(b.Color)
		}
		if b.Material != nil {
			l.Material(b.Material)
			l.Values(b.Values)
		}
		if b.QuadValues == nil {
			copy(l.Quads(len(b.Quads)), b.Quads)
		}
		for i, v := range b.QuadValues {
			l.Values(v)
			l.Quad(b.Quads[i])
		}
		for _, t := range b.Triangles {
			l.Triangle(t)
		}
		l.Pop()
	}
}

// Batch is a stretch of a list, as a renderer reads it. It holds a clear, or
// quads, or triangles.
type Batch struct {
	Target    *Image          // nil for the renderer's output
	Clip      image.Rectangle // in the target's pixels; it may reach beyond them
	Transform geom.Transform  // from positions to the target's pixels
	Clear     bool
	Color     Color // of a clear
	Quads     []Quad
	Triangles []Triangle
	// Material is nil for plain shapes. Its shader is given Values, unless each quad has its
	// own in QuadValues.
	Material   *Material
	Values     Values
	QuadValues []Values
}

// Batches yields the list in order, without what is wholly clipped. The slices
// are the list's own, and good until it changes.
func (l *List) Batches() iter.Seq[Batch] {
	return func(yield func(Batch) bool) {
		for i := range l.runs {
			if r := &l.runs[i]; !r.clip.Empty() && !yield(l.batch(r)) {
				return
			}
		}
	}
}

func (l *List) batch(r *run) Batch {
	b := Batch{Target: r.target, Clip: r.clip, Transform: r.transform, Material: r.material, Values: r.values, QuadValues: r.quadValues}
	switch r.kind {
	case quadRun, shadedRun:
		b.Quads = l.quads[r.from:r.to]
	case borrowedRun:
		b.Quads = r.borrowed
	case triangleRun:
		b.Triangles = l.triangles[r.from:r.to]
	case clearRun:
		b.Clear = true
		b.Color = r.color
	}
	return b
}
