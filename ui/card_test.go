package ui_test

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/ui"
)

func TestCardIsChosenLikeAButtonAndFitsWhatItShows(t *testing.T) {
	red, sheet := color.RGBA{R: 255, A: 255}, image.NewRGBA(image.Rect(0, 0, 2, 1))
	sheet.SetRGBA(1, 0, red)
	icon, chosen := ui.CardOptions{Image: draw.ImageOf(sheet), Src: geom.Rect{Min: geom.Vec2{X: 1}, Max: geom.Vec2{X: 2, Y: 1}}}, ""
	r := inMenu(t, func(u *ui.Context) {
		if u.Card("Rope", icon) {
			chosen += "rope "
		}
		if u.Card("Map", ui.CardOptions{Value: "3 gold", Note: strings.Repeat("a long way ", 20)}) {
			chosen += "map "
		}
	})
	r.press(input.KeyDown, input.KeyEnter)
	r.click("Rope")
	want(t, "chosen", chosen, "map rope ")

	rope := r.find("Rope")
	if tall := r.find("Map").Size().Y; tall < 2*rope.Size().Y {
		t.Errorf("a card with a long note is %v high, and one with none %v", tall, rope.Size().Y)
	}
	shot, err := render.Screenshot(r.app)
	r.must(err)
	want(t, "the picture", shot.RGBAAt(int(rope.Min.X+rope.Size().Y/3), int(rope.Center().Y)), red)
}
