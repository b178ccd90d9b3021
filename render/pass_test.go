package render_test

import (
	"strings"
	"testing"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/render"
)

func TestPassesRunInTheOrderOfTheGraph(t *testing.T) {
	s := newScene(t, render.Display{Width: 4, Height: 1})
	bar := func(width float32, c draw.Color) func(*draw.List) {
		return func(l *draw.List) { l.Rect(xywh(0, 0, width, 1), draw.Fill(c)) }
	}
	s.sprite(xy(0, 0), render.Sprite{Src: xywh(0, 0, 2, 2), Tint: pureRed, Screen: true})
	s.sprite(xy(0, 0), render.Sprite{Src: xywh(0, 0, 6, 2), Tint: pureBlue})
	s.AddPass(render.Pass{Name: "fog", Before: []string{render.ScreenPass}, After: []string{render.WorldPass}, Draw: bar(2, pureGreen)})
	s.AddPass(render.Pass{Name: "sky", Before: []string{render.WorldPass}, Draw: bar(4, pureGreen)})
	s.shows("rgbg")
	s.RemovePass("fog")
	s.shows("rbbg")
}

func TestFaultsInTheGraphAreNamed(t *testing.T) {
	nothing := func(*draw.List) {}
	for want, pass := range map[string]render.Pass{
		`two render passes are named "world"`: {Name: "world", Draw: nothing},
		`"fog" has no Draw`:                   {Name: "fog"},
		`"fog" is ordered against "wrld"`:     {Name: "fog", After: []string{"wrld"}, Draw: nothing},
		`screen -> fog`:                       {Name: "fog", After: []string{"screen"}, Before: []string{"world"}, Draw: nothing},
	} {
		s := newScene(t, render.Display{})
		s.AddPass(pass)
		if err := s.Frame(0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error %q does not say %q", err, want)
		}
	}
}
