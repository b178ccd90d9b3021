package parcel

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/render"
)

const popupTicks = 80

// board is the HUD. Its texts are made only when what they show has changed.
type board struct {
	pen
	round                       round
	clock, score, count, result string
	briefing, ping              string
	pingedAt                    uint64
	scoreTexts                  map[ecs.Entity]scoreText
	standings                   []standing
	popups                      []popup

	figures *ecs.Nodes[figure]
	roster  *netplay.Roster
	session *netplay.Session
	time    *app.Clock
	pace    *app.Pace
}

type scoreText struct{ score, combo string }

type popup struct {
	text   string
	at     geom.Vec2
	color  draw.Color
	born   uint64
	points int
}

func hud(a *app.App) error {
	b := &board{scoreTexts: map[ecs.Entity]scoreText{}}
	a.Add(app.Frame, "parcel.popups", b.listen)
	a.Add(app.Frame, "parcel.pause", pause)
	a.Add(app.Draw, "parcel.hud", b.show)
	return a.Use(netplay.OnChange(b.roundChanged), netplay.OnChange(b.courierChanged))
}

func (b *board) roundChanged(_ ecs.Entity, r *round) {
	b.round = *r
	b.clock = fmt.Sprintf("%d:%02d", r.Seconds/60, r.Seconds%60)
	b.score = fmt.Sprint(r.Score)
	b.count = fmt.Sprintf("%d/%d", r.Delivered, r.Goal)
	b.briefing = fmt.Sprintf("Take each parcel to its letter. Deliver %d to win!", r.Goal)
	b.result = fmt.Sprintf("%d points, and the best is %d. The next round is in %d.", r.Score, r.Best, r.Seconds)
}

func (b *board) courierChanged(e ecs.Entity, c *courier) {
	switch {
	case c == nil:
		delete(b.scoreTexts, e)
	case c.Combo == 0:
		b.scoreTexts[e] = scoreText{score: fmt.Sprint(c.Score)}
	default:
		b.scoreTexts[e] = scoreText{fmt.Sprint(c.Score), fmt.Sprintf("×%g", float32(4+c.Combo)/4)}
	}
}

func (b *board) listen(s *app.Setup) func() {
	deliveries := ecs.ReceiverOf[delivered](s)
	clock := ecs.ReadResource[app.Clock](s)
	return func() {
		b.popups = slices.DeleteFunc(b.popups, func(p popup) bool { return clock.Tick-p.born > popupTicks })
		for _, d := range deliveries.Read() {
			if i := slices.IndexFunc(b.popups, func(p popup) bool { return p.at == d.At }); i >= 0 {
				d.Points += b.popups[i].points // one door has one popup
				b.popups = slices.Delete(b.popups, i, i+1)
			}
			p := popup{fmt.Sprintf("+%d", d.Points), d.At, gold, clock.Tick, d.Points}
			if d.Late {
				p.text = p.text + " late"
				p.color = alarm
			} else if d.Combo > 1 {
				p.text += fmt.Sprintf(", %d in a row!", d.Combo)
			}
			b.popups = append(b.popups, p)
		}
	}
}

func (b *board) show(s *app.Setup) func() {
	b.fonts = render.FontsOf(s)
	b.figures = ecs.NodesOf[figure](s, ecs.With[courier]())
	b.time = ecs.ReadResource[app.Clock](s)
	b.roster = ecs.ReadResource[netplay.Roster](s)
	b.session = ecs.ReadResource[netplay.Session](s)
	b.pace = ecs.ReadResource[app.Pace](s)
	canvas := render.CanvasOf(s)
	paint := b.paint
	return func() { canvas.Screen(0, paint) }
}

func (b *board) paint(l *draw.List, _ *render.View) {
	b.List = l
	for _, p := range b.popups {
		b.write(p.text, p.at.Sub(at(0, float32(24+(b.time.Tick-p.born)/2))), outlined(24, p.color))
	}
	b.rect(geom.Rect{Max: at(width, barHeight+4)}, shade)
	b.rect(geom.Rect{Max: at(width, barHeight)}, ink)
	hurry := cream
	if b.round.Seconds <= 15 && !b.round.Over {
		hurry = alarm
	}
	b.gauge(52, "TIME", b.clock, hurry)
	b.gauge(150, "DELIVERED", b.count, cream)
	b.gauge(250, "TEAM SCORE", b.score, gold)
	for f := range b.figures.All() {
		if f.Owner != nil && f.Owner.Player < len(b.roster.Seats) {
			b.card(f)
		}
	}
	b.invitation()
	b.drawPing()
	b.legend()
	b.notice()
}

func (b *board) gauge(x float32, label, value string, c draw.Color) {
	b.write(label, at(x, 12), bold(10, lighter(ink, 0.55)))
	b.write(value, at(x, 35), bold(27, c))
}

func (b *board) card(f figure) {
	seat := b.roster.Seats[f.Owner.Player]
	color := uniform(f.Owner.Player)
	r := geom.RectAt(at(float32(312+121*f.Owner.Player), 6), at(116, 44))
	if seat.Away {
		color = color.Lerp(tarmac, 0.7)
	}
	if f.Owner.Player == b.session.Player {
		b.rounded(box(r.Center(), 119, 47), 8, color)
	}
	b.rounded(r, 7, lighter(ink, 0.1))
	b.Push()
	b.Clip(geom.RectAt(r.Min, at(74, 44)))
	b.write(seat.Name, r.Min.Add(at(8, 4)), render.TextStyle{Font: render.BoldFont, Size: 13, Color: color})
	b.Pop()
	t := b.scoreTexts[f.Entity]
	b.write(t.score, r.Min.Add(at(8, 20)), render.TextStyle{Font: render.BoldFont, Size: 17, Color: cream})
	b.write(t.combo, r.Min.Add(at(110, 23)), render.TextStyle{Font: render.BoldFont, Size: 14, Color: gold, Anchor: at(1, 0)})
	for i := range fullHearts {
		heart := r.Min.Add(at(float32(81+12*i), 11))
		c := alarm
		if i >= f.Courier.Hearts {
			c = tarmac
		}
		b.disc(heart.Sub(at(2.4, 0)), 2.8, c)
		b.disc(heart.Add(at(2.4, 0)), 2.8, c)
		b.shape(c, heart.Add(at(-5, 1)), heart.Add(at(5, 1)), heart.Add(at(0, 7)))
	}
}

func (b *board) legend() {
	const keys = "WASD or arrows run   ·   Space dashes   ·   E throws   ·   Escape pauses"
	b.rect(geom.Rect{Min: at(0, height-24), Max: at(width, height)}, ink.Fade(0.88))
	b.write(keys, at(280, height-12), bold(13, cream))
	for k, text := range [kindCount]string{"letter 10", "crate 30, heavy", "vase 25, breaks", "express 40, hurry"} {
		b.Push()
		b.Transform(geom.Scaling(geom.XY(0.7, 0.7)).Then(geom.Translation(at([...]float32{690, 805, 960, 1120}[k], height-12))))
		b.parcel(geom.Vec2{}, &parcel{Kind: kind(k), House: k})
		b.write(text, at(24, 0), render.TextStyle{Font: render.BoldFont, Size: 18, Color: cream, Anchor: at(0, 0.5)})
		b.Pop()
	}
}
