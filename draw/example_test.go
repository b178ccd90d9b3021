package draw_test

import (
	"fmt"
	"image"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

func Example() {
	var l draw.List
	l.Clear(draw.Black)
	l.Circle(geom.Vec2{X: 32, Y: 32}, 20, draw.Fill(0xff800080)) // orange, at half strength
	picture := image.NewRGBA(image.Rect(0, 0, 64, 64))
	new(draw.Software).Render(picture, &l)

	fmt.Println(picture.At(32, 32), picture.At(2, 2))
	// Output: {128 64 0 255} {0 0 0 255}
}
