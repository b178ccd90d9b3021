// Package shaders measures shaders and effects on the software renderer, on one thread.
package shaders

import (
	"image"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

const width, height = 960, 540

// ripple has ten lines, with three reads of the picture, two sines, a power and a branch.
const ripple = `//kage:unit pixels
package main

var Time float

func Fragment(dst vec4, src vec2, tint vec4) vec4 {
	place := src/imageSrc0Size() - 0.5
	away := length(place)
	shift := normalize(place) * 3 * sin(away*40-Time*5)
	c := imageSrc0At(src + shift)
	c.r = imageSrc0At(src + 2*shift).r
	c.b = imageSrc0At(src - shift).b
	gray := dot(c.rgb, vec3(0.3, 0.59, 0.11))
	if gray < 0.5 { c.rgb = mix(c.rgb, vec3(pow(gray, 0.8)), 0.5) }
	c.rgb *= (0.9 + 0.1*sin(dst.y*2)) * (1 - smoothstep(0.4, 0.8, away))
	return c * tint
}
`

// Rows returns the rows.
func Rows() []harness.Row {
	return []harness.Row{
		{Name: "a 960 x 540 pass of a ten-line shader", Unit: "sort", Target: harness.AtMost(3), Measure: pass},
		{Name: "a 960 x 540 screenshot with bloom", Unit: "sort", Measure: screenshot(render.Bloom{})},
		{Name: "the same with a CRT", Unit: "sort", Measure: screenshot(render.CRT{})},
		{Name: "compile the ten-line shader", Unit: "sort", Measure: compile},
	}
}

func pass() (harness.Result, error) {
	shader, err := draw.NewShader("ripple.kage", ripple)
	if err != nil {
		return harness.Result{}, err
	}
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	rand := geom.NewRand(1)
	for i := range picture.Pix {
		picture.Pix[i] = uint8(rand.Uint64())
		if i%4 == 3 {
			picture.Pix[i] = 255
		}
	}
	var list draw.List
	list.Material(draw.NewMaterial(shader))
	list.Image(draw.ImageOf(picture), geom.Vec2{})
	var renderer draw.Software
	out := image.NewRGBA(picture.Rect)
	return harness.Paired(harness.Timed(1, func() { renderer.Render(out, &list) }), harness.Sort()), nil
}

func screenshot[T any](effect T) func() (harness.Result, error) {
	return func() (harness.Result, error) {
		a := app.New(app.Config{Workers: 1})
		defer a.Close()
		err := a.Use(render.Plugin(render.Display{Width: width, Height: height, Background: 0xffe0c0ff}))
		if err != nil {
			return harness.Result{}, err
		}
		ecs.Spawn(a.World(), effect)
		result := harness.Paired(harness.Timed(1, func() { _, err = render.Screenshot(a) }), harness.Sort())
		return result, err
	}
}

func compile() (result harness.Result, err error) {
	result = harness.Paired(harness.Timed(1, func() { _, err = draw.NewShader("ripple.kage", ripple) }), harness.Sort())
	return result, err
}
