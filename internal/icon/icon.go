// Package icon makes a game's icon in the sizes that windows, executables and pages need.
package icon

import (
	"bytes"
	"image"
	"image/png"

	"golang.org/x/image/draw"
)

// Resize returns a picture as a square with the given side. One of another shape is centred
// between clear margins. Enlarging keeps the edges of pixel art hard.
func Resize(picture image.Image, side int) *image.RGBA {
	from := picture.Bounds()
	longest := max(from.Dx(), from.Dy(), 1)
	size := image.Pt(max(from.Dx()*side/longest, 1), max(from.Dy()*side/longest, 1))
	corner := image.Pt(side, side).Sub(size).Div(2)

	var scaler draw.Scaler = draw.NearestNeighbor
	if side < longest {
		scaler = draw.CatmullRom
	}
	square := image.NewRGBA(image.Rect(0, 0, side, side))
	scaler.Scale(square, image.Rectangle{Min: corner, Max: corner.Add(size)}, picture, from, draw.Src, nil)
	return square
}

// Sizes returns a picture as a square of each side.
func Sizes(picture image.Image, sides ...int) []image.Image {
	squares := make([]image.Image, len(sides))
	for i, side := range sides {
		squares[i] = Resize(picture, side)
	}
	return squares
}

// PNG returns the file of [Resize]'s square. The side must be 1 or more.
func PNG(picture image.Image, side int) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, Resize(picture, side)) // a buffer cannot fail
	return file.Bytes()
}
