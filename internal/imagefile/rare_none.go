//go:build noimages

package imagefile

import (
	"fmt"

	"github.com/shoal/shoal/internal/linked"
	"github.com/shoal/shoal/internal/sniff"
)

func rareFormatOf(data []byte) (format, error) {
	return format{}, fmt.Errorf("is %s, and %w", sniff.Kind(data), linked.ErrLeftOut)
}

func isUnsupportedBMP(error) bool { return false }
