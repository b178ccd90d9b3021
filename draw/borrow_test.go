package draw_test

import (
	"image"
	"testing"

	"github.com/shoal/shoal/draw"
)

func TestWritingABorrowedImageLeavesTheOriginal(t *testing.T) {
	original := draw.NewImage(1, 1)
	borrowed := draw.Borrow(original)
	shared := &borrowed.Pixels().Pix[0] == &original.Pixels().Pix[0]
	borrowed.Write(image.Point{}, &image.Gray{Pix: []byte{255}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)})
	if !shared || borrowed.Pixels().Pix[0] != 255 || original.Pixels().Pix[0] != 0 {
		t.Errorf("shared: %t; then %v and %v", shared, borrowed.Pixels().Pix, original.Pixels().Pix)
	}
}
