package render

import (
	"testing"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/internal/wire"
)

func TestASavedTargetOfAnImpossibleSizeIsRefused(t *testing.T) {
	for width, possible := range map[int]bool{0: false, 1: true, draw.MaxTargetSide: true, draw.MaxTargetSide + 1: false} {
		var w wire.Writer
		w.Len(width)
		w.Len(8)
		w.Byte(1)
		if _, err := decodeImage(w); (err == nil) != possible {
			t.Errorf("for a width of %d the error is %v", width, err)
		}
	}
}
