package parcel

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

const (
	ink    draw.Color = 0x262b3dff
	cream  draw.Color = 0xfff6e2ff
	shade  draw.Color = 0x1420303c
	grass  draw.Color = 0x8cc56aff
	paving draw.Color = 0xe3d8c0ff
	tarmac draw.Color = 0x555b6eff
	gold   draw.Color = 0xffd45aff
	alarm  draw.Color = 0xff5d5dff
)

// pen draws the game's shapes and words. All its art is made of these.
type pen struct {
	*draw.List
	fonts  *render.Fonts
	points []geom.Vec2
}

func darker(c draw.Color, by float32) draw.Color  { return c.Lerp(ink, by) }
func lighter(c draw.Color, by float32) draw.Color { return c.Lerp(cream, by) }

func (p *pen) disc(center geom.Vec2, radius float32, c draw.Color) {
	p.Circle(center, radius, draw.Fill(c))
}

func (p *pen) rect(r geom.Rect, c draw.Color) { p.Rect(r, draw.Fill(c)) }

func (p *pen) shape(c draw.Color, corners ...geom.Vec2) {
	p.points = append(p.points[:0], corners...)
	p.Polygon(p.points, draw.Fill(c))
}

func (p *pen) rounded(r geom.Rect, radius float32, c draw.Color) {
	const steps = 4
	lo, hi := r.Min.Add(at(radius, radius)), r.Max.Sub(at(radius, radius))
	p.points = p.points[:0]
	for i, corner := range [...]geom.Vec2{hi, at(lo.X, hi.Y), lo, at(hi.X, lo.Y)} {
		for step := range steps + 1 {
			p.points = append(p.points, corner.Add(geom.Heading(float32(i*steps+step)*math.Pi/2/steps).Scale(radius)))
		}
	}
	p.Polygon(p.points, draw.Fill(c))
}

func bold(size float32, c draw.Color) render.TextStyle {
	return render.TextStyle{Font: render.BoldFont, Size: size, Color: c, Anchor: at(0.5, 0.5)}
}

func outlined(size float32, c draw.Color) render.TextStyle {
	style := bold(size, c)
	style.Outline = 2
	style.OutlineColor = ink
	return style
}

func (p *pen) write(text string, center geom.Vec2, style render.TextStyle) {
	p.fonts.Draw(p.List, text, center, style)
}

// place draws what follows about a point, turned, until Pop.
func (p *pen) place(center geom.Vec2, angle float32) {
	p.Push()
	p.Transform(geom.Rotation(angle).Then(geom.Translation(center)))
}

func drawTown(s *app.Setup) func() {
	canvas := render.CanvasOf(s)
	p := &pen{fonts: render.FontsOf(s)}
	paint := func(l *draw.List, _ *render.View) {
		p.List = l
		p.lawns()
		p.roads()
		p.pond()
		p.depot()
		for i := range houseCount {
			p.house(houseOf(i))
		}
		for i, tree := range trees() {
			p.tree(tree, i)
		}
	}
	return func() { canvas.World(0, paint) }
}

func (p *pen) lawns() {
	p.rect(geom.Rect{Max: at(width, height)}, grass)
	for x := float32(0); x < width; x += 80 {
		p.rect(geom.RectAt(at(x, 0), at(40, height)), lighter(grass, 0.07))
	}
	rand := geom.NewRand(7)
	for i := range 260 {
		spot := rand.In(geom.Rect{Max: at(width, height)})
		if i%3 == 0 {
			p.rect(box(spot, 4, 4), [...]draw.Color{cream, gold, 0xf7a8c4ff, cream}[i%4])
		} else {
			p.rect(box(spot, 2, 5), darker(grass, 0.15))
			p.rect(box(spot.Add(at(4, 1)), 2, 4), darker(grass, 0.15))
		}
	}
}

func (p *pen) roads() {
	p.rect(geom.Rect{Min: at(avenues()[0], streets()[0]), Max: at(avenues()[1], streets()[1])}, paving)
	for _, x := range avenues() {
		p.rect(box(at(x, height/2), 56, height), paving)
		for y := float32(8); y < height; y += 22 {
			p.rect(box(at(x, y), 56, 1), darker(paving, 0.1))
		}
	}
	for x := avenues()[0] + 28; x < avenues()[1]; x += 47 {
		p.rect(box(at(x, 380), 1, 180), darker(paving, 0.07))
	}
	for _, y := range streets() {
		p.rect(box(at(width/2, y), width, roadWidth+24), lighter(paving, 0.4))
		p.rect(box(at(width/2, y), width, roadWidth+4), darker(paving, 0.25))
		p.rect(box(at(width/2, y), width, roadWidth), tarmac)
		for x := float32(20); x < width; x += 48 {
			p.rect(box(at(x, y), 24, 3), gold.Fade(0.8))
		}
		for _, x := range avenues() {
			p.rect(box(at(x, y), 76, roadWidth), tarmac)
			for stripe := range 5 {
				p.rect(box(at(x, y+float32(stripe*12-24)), 48, 7), cream.Fade(0.85))
			}
		}
	}
	for _, bed := range [...]geom.Vec2{at(420, 334), at(860, 334)} {
		p.rounded(box(bed, 72, 40), 14, lighter(paving, 0.6))
		p.rounded(box(bed, 64, 32), 11, grass)
		for i := range 9 {
			p.disc(bed.Add(at(float32(i*6-24), float32(i%2*12-6))), 3, houseOf(i*5).color)
		}
	}
}

func (p *pen) pond() {
	const water draw.Color = 0x58b4e0ff
	p.disc(pond(), pondRadius+7, paving)
	p.disc(pond(), pondRadius, darker(water, 0.2))
	p.disc(pond().Add(at(2, 3)), pondRadius-4, water)
	p.Circle(pond().Add(at(10, -8)), 16, draw.Stroke(lighter(water, 0.4), 1.5))
	p.Circle(pond().Add(at(10, -8)), 8, draw.Stroke(lighter(water, 0.6), 1.5))
	for _, lily := range [...]geom.Vec2{at(-22, 14), at(-6, 28), at(-26, -16)} {
		p.disc(pond().Add(lily), 8, 0x4f9e58ff)
		p.disc(pond().Add(lily).Add(at(2, -2)), 3, 0xf7c4d8ff)
	}
}

func (p *pen) tree(center geom.Vec2, variety int) {
	leaf := [...]draw.Color{0x3f9152ff, 0x559e45ff, 0xeaa0b8ff, 0x37855cff}[variety%4]
	p.disc(center.Add(at(6, 8)), treeRadius+3, shade)
	for i := range 7 {
		p.disc(center.Add(geom.Heading(float32(i+variety)*0.9).Scale(14)), 12, darker(leaf, 0.18))
	}
	p.disc(center.Add(at(-2, -3)), 18, leaf)
	p.disc(center.Add(at(-7, -8)), 8, lighter(leaf, 0.2))
	p.disc(center.Add(at(6, -5)), 5, lighter(leaf, 0.12))
}

func (p *pen) house(h house) {
	r := h.roof
	middle := h.roof.Center()
	p.rect(box(h.mat, 40, 56), paving)
	p.rounded(box(h.mat, 48, 30), 7, darker(h.color, 0.3))
	p.rounded(box(h.mat, 42, 24), 5, lighter(h.color, 0.25))
	p.write(h.sign, h.mat, bold(17, ink))
	p.rect(r.Move(at(8, 9)), shade)
	p.rect(box(middle, 136, 88), darker(h.color, 0.5))
	left, right := middle.Add(at(-30, 0)), middle.Add(at(30, 0))
	p.shape(lighter(h.color, 0.22), r.Min, at(r.Max.X, r.Min.Y), right, left)
	p.shape(darker(h.color, 0.14), left, right, r.Max, at(r.Min.X, r.Max.Y))
	p.shape(h.color, r.Min, left, at(r.Min.X, r.Max.Y))
	p.shape(darker(h.color, 0.3), at(r.Max.X, r.Min.Y), r.Max, right)
	for row := 1; row <= 3; row++ {
		span := float32(60 + 18*row)
		y := float32(row * 21 / 2)
		p.rect(box(middle.Add(at(0, y)), span, 1), shade)
		p.rect(box(middle.Sub(at(0, y)), span, 1), shade)
	}
	p.rect(box(middle.Add(at(37, -21)), 14, 14), shade)
	p.rect(box(middle.Add(at(34, -24)), 14, 14), 0xc9b8a0ff)
	p.rect(box(middle.Add(at(34, -24)), 7, 7), ink)
	p.disc(middle, 16, cream)
	p.write(h.sign, middle, bold(22, darker(h.color, 0.35)))
}

func (p *pen) depot() {
	const steel draw.Color = 0x3d5a80ff
	r := depot()
	p.rect(r.Move(at(8, 9)), shade)
	p.rect(r, steel)
	for x := r.Min.X + 6; x < r.Max.X; x += 12 {
		p.rect(box(at(x, r.Center().Y), 4, r.Size().Y), lighter(steel, 0.12))
	}
	for i := range 15 {
		p.rect(box(at(r.Min.X+float32(10+20*i), r.Max.Y), 20, 12), [...]draw.Color{alarm, cream}[i%2])
	}
	p.rounded(box(r.Center().Sub(at(0, 3)), 150, 36), 8, cream)
	p.write("DEPOT", r.Center().Sub(at(0, 3)), bold(24, steel))
	for i := range padCount {
		p.rounded(box(pad(i), 46, 42), 7, gold)
		p.rounded(box(pad(i), 40, 36), 5, darker(paving, 0.22))
	}
}
