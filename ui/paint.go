package ui

import (
	"cmp"
	"strings"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// painter turns ops into a draw list. The list's shapes have hard edges, so
// straight edges are moved to whole pixels of the target, and curved ones come
// from small images made for the size in force.
type painter struct {
	fonts     *render.Fonts
	masks     map[mask]*draw.Image
	truncated []byte

	list                 *draw.List
	pixel                float32
	toPixels, fromPixels geom.Transform // the target's pixels
}

// paint draws the windows on a list whose coordinates are logical pixels.
func (c *Context) paint(l *draw.List) {
	p := &c.painter
	p.list = l
	l.Push()
	l.Transform(geom.Scaling(geom.XY(c.scale(), c.scale())))
	for _, w := range c.windows {
		if !c.shows(w) {
			continue
		}
		if w.options.Menu {
			l.Rect(geom.Rect{Max: c.screen}, draw.Fill(w.theme.Shade.Fade(1)))
		}
		p.paint(w.chrome)
		l.Push()
		l.Clip(w.body().Grow(-1))
		p.paintAt(w.origin(), w.ops)
		l.Pop()
	}
	for _, w := range c.windows {
		if c.shows(w) && len(w.overlay) > 0 {
			p.paintAt(w.origin(), w.overlay)
		}
	}
	if c.payload.source != 0 {
		p.paintAt(c.ghostShift(), c.payload.ghost)
	}
	l.Pop()
}

func (c *Context) shows(w *window) bool { return w.frame == c.frame && !w.hidden }

func (p *painter) paintAt(origin geom.Vec2, ops []op) {
	p.list.Push()
	p.list.Transform(geom.Translation(origin))
	p.paint(ops)
	p.list.Pop()
}

func (p *painter) paint(ops []op) {
	l := p.list
	p.toPixels = l.Current()
	p.pixel = l.Pixel()
	p.fromPixels = p.toPixels.Inverse()
	visible := l.Visible()
	for i := range ops {
		switch o := &ops[i]; {
		case o.kind == clipOp:
			l.Push()
			l.Clip(o.rect)
		case o.kind == unclipOp:
			l.Pop()
		case o.rect.Overlaps(visible):
			p.paintOne(o)
		}
	}
}

func (p *painter) paintOne(o *op) {
	switch o.kind {
	case boxOp:
		p.box(o)
	case shadowOp:
		p.shadow(o)
	case iconOp:
		side := p.pixels(o.size)
		size := geom.Vec2{X: 1, Y: 1}.Scale(float32(side) * p.pixel)
		at := p.snap(o.rect.Center().Sub(size.Scale(0.5)))
		p.quad(p.mask(mask{shape: o.shape, side: side}), geom.Rect{}, geom.RectAt(at, size), o.color)
	case imageOp:
		p.image(o)
	case sliceOp:
		q := draw.QuadOf(o.look.image, o.look.src, geom.Rect{Min: p.snap(o.rect.Min), Max: p.snap(o.rect.Max)})
		q.Tint = o.color
		q.Filter = o.look.filter
		p.list.NineSlice(q, o.look.slices)
	case textOp:
		p.textLine(o)
	case paragraphOp:
		p.fonts.Draw(p.list, o.text, o.rect.Min, o.style)
	case curveOp:
		p.curve(o)
	case customOp:
		p.list.Push()
		p.list.Clip(o.rect)
		o.paint(p.list, o.rect)
		p.list.Pop()
	}
}

func (p *painter) pixels(length float32) int {
	return int(geom.Int32(geom.Clamp(length/p.pixel+0.5, 0, maxMaskSide)))
}

func (p *painter) snap(v geom.Vec2) geom.Vec2 {
	v = p.toPixels.Point(v)
	return p.fromPixels.Point(geom.Vec2{X: geom.Floor(v.X + 0.5), Y: geom.Floor(v.Y + 0.5)})
}

func (p *painter) quad(img *draw.Image, src, dst geom.Rect, tint draw.Color) {
	q := draw.Quad{Image: img, Src: src, Pos: dst.Min, Right: geom.Vec2{X: dst.Size().X}, Down: geom.Vec2{Y: dst.Size().Y}}
	q.Tint = tint
	p.list.Quad(q)
}

// image draws an image as large as fits: crisp if that doubles it, as with pixel art.
func (p *painter) image(o *op) {
	src := cmp.Or(o.src, o.image.Bounds())
	scale := min(o.rect.Size().X/src.Size().X, o.rect.Size().Y/src.Size().Y)
	q := draw.QuadOf(o.image, src, geom.RectAround(o.rect.Center(), src.Size().Scale(scale)))
	q.Tint = o.color
	q.Filter = either(scale < 2*p.pixel, draw.Smooth, draw.Nearest)
	p.list.Quad(q)
}

func (p *painter) box(o *op) {
	r := geom.Rect{Min: p.snap(o.rect.Min), Max: p.snap(o.rect.Max)}
	size := r.Size()
	if !(size.X > 0 && size.Y > 0) {
		return
	}
	m := mask{shape: disc, side: min(p.pixels(o.size), p.pixels(min(size.X, size.Y))/2)}
	if o.width > 0 {
		m.width = max(p.pixels(o.width), 1)
		m.side = max(m.side, m.width)
	}
	if m.side == 0 {
		p.quad(nil, geom.Rect{}, r, o.color)
		return
	}
	p.nineSlice(m, r, o.color, o.width == 0)
}

func (p *painter) shadow(o *op) {
	r := o.rect.Grow(o.size).Move(geom.Vec2{Y: o.size / 4})
	r = geom.Rect{Min: p.snap(r.Min), Max: p.snap(r.Max)}
	if side := min(p.pixels(1.8*o.size), p.pixels(r.Size().Y)/2); side > 0 {
		p.nineSlice(mask{shape: blur, side: side}, r, o.color, false)
	}
}

// nineSlice stretches a round mask over r: its corners keep their size, and its
// middle row and column fill what lies between.
func (p *painter) nineSlice(m mask, r geom.Rect, tint draw.Color, filled bool) {
	img := p.mask(m)
	n := float32(m.side)
	corner := n * p.pixel
	src := [4]float32{0, n, n + 1, 2*n + 1}
	x := [4]float32{r.Min.X, r.Min.X + corner, r.Max.X - corner, r.Max.X}
	y := [4]float32{r.Min.Y, r.Min.Y + corner, r.Max.Y - corner, r.Max.Y}
	part := func(x, y *[4]float32, i, j int) geom.Rect {
		return geom.Rect{Min: geom.Vec2{X: x[i], Y: y[j]}, Max: geom.Vec2{X: x[i+1], Y: y[j+1]}}
	}
	for j := range 3 {
		for i := range 3 {
			if filled || i != 1 || j != 1 {
				p.quad(img, part(&src, &src, i, j), part(&x, &y, i, j), tint)
			}
		}
	}
}

// textLine draws one line of text, and ends it in an ellipsis if it does not fit.
func (p *painter) textLine(o *op) {
	style := o.style
	room := o.rect.Size().X
	text, _, more := strings.Cut(o.text, "\n")
	p.truncated = append(p.truncated[:0], text...)
	if more || p.fonts.Measure(text, style).X > room+0.5 {
		end := p.fonts.IndexAt(text, geom.Vec2{X: room - 1.3*style.Size}, style)
		p.truncated = append(p.truncated[:end], "…"...)
	}
	style.Anchor = geom.Vec2{X: float32(o.align) / 2, Y: 0.5}
	p.fonts.DrawBytes(p.list, p.truncated, o.rect.Min.Add(o.rect.Size().Mul(style.Anchor)), style)
}

// curve draws a line with soft edges, over a fill that fades towards the bottom.
func (p *painter) curve(o *op) {
	glow := func(at geom.Vec2) draw.Vertex {
		return draw.Vertex{Pos: at, Tint: o.color.Fade(0.05 + 0.35*clamp01((o.rect.Max.Y-at.Y)/o.rect.Size().Y))}
	}
	for i := 1; i < len(o.points); i++ {
		a, b := o.points[i-1], o.points[i]
		p.shadedQuad(glow(a), glow(b), glow(geom.Vec2{X: b.X, Y: o.rect.Max.Y}), glow(geom.Vec2{X: a.X, Y: o.rect.Max.Y}))
		direction := b.Sub(a).Unit().Scale(0.6 + p.pixel)
		for _, out := range [...]geom.Vec2{{X: -direction.Y, Y: direction.X}, {X: direction.Y, Y: -direction.X}} {
			p.shadedQuad(draw.Vertex{Pos: a, Tint: o.color}, draw.Vertex{Pos: b, Tint: o.color},
				draw.Vertex{Pos: b.Add(out), Tint: draw.Transparent}, draw.Vertex{Pos: a.Add(out), Tint: draw.Transparent})
		}
	}
}

func (p *painter) shadedQuad(a, b, c, d draw.Vertex) {
	p.list.Triangle(draw.Triangle{Corners: [3]draw.Vertex{a, b, c}})
	p.list.Triangle(draw.Triangle{Corners: [3]draw.Vertex{a, c, d}})
}
