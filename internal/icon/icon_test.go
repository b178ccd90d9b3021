package icon

import (
	"image"
	"image/color"
	"testing"
)

func checkerboard(width, height int) *image.Gray {
	board := image.NewGray(image.Rect(0, 0, width, height))
	for i := range board.Pix {
		board.Pix[i] = byte((i%width + i/width) % 2 * 255)
	}
	return board
}

func TestPixelArtIsEnlargedWithHardEdgesAndCentred(t *testing.T) {
	art := checkerboard(4, 2)
	got := Resize(art, 16)
	for y := range 16 {
		for x := range 16 {
			var want color.Color = color.RGBA{}
			if y >= 4 && y < 12 {
				want = color.RGBAModel.Convert(art.At(x/4, y/4-1))
			}
			if got.At(x, y) != want {
				t.Fatalf("at %d, %d: got %v, want %v", x, y, got.At(x, y), want)
			}
		}
	}
}

func TestALargePictureIsAveraged(t *testing.T) {
	if got := Resize(checkerboard(256, 256), 16).RGBAAt(8, 8); got.R < 126 || got.R > 129 || got.A != 255 {
		t.Errorf("got %v, want a middle grey", got)
	}
}
