//go:build !headless && !js

package window

import (
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
)

func TestTheMappingOfAnUnknownGamepadIsAccepted(t *testing.T) {
	taken, err := ebiten.UpdateStandardGamepadLayoutMappings("0123456789abcdef0123456789abcdef" + genericMapping)
	if !taken || err != nil {
		t.Errorf("got %v, %v", taken, err)
	}
}
