package gallery

import (
	"image"
	"strings"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// pixelArt makes an image from rows of letters, one for each pixel.
func pixelArt(art string) *draw.Image {
	palette := map[rune]draw.Color{
		'k': 0x14121fff, 'w': 0xfff6e8ff, 'o': 0xf58a33ff, 'O': 0xc4551fff, 'y': 0xffd166ff,
		'g': 0x4fae5bff, 'G': 0x2c7a4bff, 'l': 0x8fd46aff, 'b': 0x7a4a2bff, 'm': 0x3f6b45ff, 'M': 0x47784cff,
	}
	rows := strings.Fields(art)
	img := image.NewNRGBA(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		for x, letter := range row {
			img.Set(x, y, palette[letter])
		}
	}
	return draw.ImageOf(img)
}

const fox = `
	..........k...k.
	.........kOk.kOk
	.kkk.....koOkOok
	kwwok....koooook
	kwoook...kokookk
	.koookkkkooooowk
	..kOooooooowwwkk
	...kOoooooowwkk.
	....koooooowk...
	....kOOkkkOOk...
	....kbk...kbk...
	....kk....kk....`

const tree = `
	.....kkkk.....
	...kkllllkk...
	..klllllgggk..
	.kllllgggggGk.
	.klllgggglgGk.
	kllgggggggggGk
	klggglggggGGGk
	kgggggggggGGGk
	kGgggggGGGGGGk
	.kGGggGGGGGGk.
	..kGGGGGGGGk..
	...kkkbbkkk...
	.....kbbk.....
	.....kbbk.....
	....kbbbbk....
	....kkkkkk....`

const grass = `
	mmmmmmmmMMMMMMMM
	mmgmmmmmMMMMMMMM
	mmmmmmmmMMMMMgMM
	mmmmmmmmMMMMMMMM
	mmmmmmmmMMMMMMMM
	mmmmmGmmMMMMMMMM
	mmmmmmmmMGMMMMMM
	mmmmmmmmMMMMMMMM`

// glow returns a white disc that fades towards its edge.
func glow() *draw.Image {
	const side = 64
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		out := xy(float32(i%side)+0.5, float32(i/side)+0.5).Scale(2.0 / side).Sub(xy(1, 1)).Len()
		img.Set(i%side, i/side, draw.White.Fade(geom.Clamp(2*(1-out), 0, 1)))
	}
	return draw.ImageOf(img)
}
