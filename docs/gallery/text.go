package gallery

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

type sign struct {
	At   motion.Position
	Turn motion.Rotation
	Text render.Text
}

func text(a *app.App) error {
	for i, line := range []render.Text{
		{Value: "The default font, Ελληνικά, Кириллица"},
		{Value: "BoldFont, in any colour", Style: render.TextStyle{Font: render.BoldFont, Color: 0xffd166ff}},
		{Value: "MonoFont: x = 0x1f", Style: render.TextStyle{Font: render.MonoFont, Color: 0x8fd46aff}},
		{Value: "PixelFont 12: 물고기 떼, さかな, 鱼群", Style: render.TextStyle{Font: render.PixelFont, Size: 12}},
		{Value: "Fallback: 물고기 떼", Style: render.TextStyle{Size: 24}},
	} {
		spawn(a, sign{At: motion.Position{X: 20, Y: 20 + 32*float32(i)}, Text: line})
	}
	title := render.TextStyle{Font: render.BoldFont, Size: 64, Anchor: xy(0.5, 0.5), Color: 0xfff6e8ff, Outline: 4, OutlineColor: 0xc4551fff}
	spawn(a, sign{motion.Position{X: 490, Y: 100}, motion.Rotation{Angle: -0.2}, render.Text{Value: "Splash!", Style: title}})
	return nil
}

func wrapping(a *app.App) error {
	fonts := render.FontsOf(a.World())
	paint(a, "paragraphs", 0, func(l *draw.List, _ *render.View) {
		for i, paragraph := range []string{
			"A line ends between two words, or within a word that is wider than the box.",
			"작은 물고기들이 떼를 지어 푸른 바다를 헤엄칩니다. 낱말은 나뉘지 않습니다.",
			"A line end in the text\nalways ends a line,\nwhatever the width.",
		} {
			style := render.TextStyle{Size: 18, Width: 180, Align: render.Align(i), Anchor: xy(0.5, 0.5)}
			box := fonts.Draw(l, paragraph, xy(110+210*float32(i), 88), style)
			l.Rect(box.Grow(6), draw.Stroke(0x5c7399ff, 1))
		}
	})
	for i, name := range []string{"AlignLeft", "AlignCenter", "AlignRight"} {
		caption(a, 110+210*float32(i), name)
	}
	return nil
}

func richText(a *app.App) error {
	put(a, "moons.png", moonPhases())
	style := render.TextStyle{Size: 22, Markup: true}
	typing := "The whole line is laid out first, [color=gold]and then revealed[/color]."
	for i, line := range []render.Text{
		{Value: "Some [b]bold[/b], some [i]slanted[/i], and some in [color=tomato]red[/color] or [color=#5ce0c6]green[/color]", Style: style},
		{Value: "Wait for the moon [icon=moons.png:48,0,16,16] and the [wave][color=skyblue]rolling of the tide[/color][/wave]", Style: style},
		{Value: "물고기 [b]떼가[/b] [shake][color=gold]헤엄칩니다[/color][/shake]", Style: render.TextStyle{Size: 24, Markup: true}},
		{Value: typing, Style: render.TextStyle{Size: 22, Markup: true, Color: 0xffffff20}},
	} {
		spawn(a, sign{At: motion.Position{X: 20, Y: 24 + 40*float32(i)}, Text: line})
	}
	spawn(a, sign{At: motion.Position{X: 20, Y: 144}, Text: render.Text{Value: typing, Style: style.Revealing(42)}})
	return nil
}
