//go:build !headless && !js

package window

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/internal/testtool"
)

func TestTheMappingOfAnUnknownGamepadIsAccepted(t *testing.T) {
	taken, err := ebiten.UpdateStandardGamepadLayoutMappings("0123456789abcdef0123456789abcdef" + genericMapping)
	if !taken || err != nil {
		t.Errorf("got %v, %v", taken, err)
	}
}

func TestTheHatOfAnUnknownGamepadIsThatOfMostKnownOnes(t *testing.T) {
	module, err := exec.Command(testtool.Need(t, "go"), "list", "-m", "-f", "{{.Dir}}", "github.com/hajimehoshi/ebiten/v2").Output()
	if err != nil {
		t.Fatal(err)
	}
	database, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), "internal/gamepaddb/gamecontrollerdb_linbsd.txt"))
	if err != nil {
		t.Fatal(err)
	}
	for _, way := range []string{"dpup", "dpright", "dpdown", "dpleft"} {
		onAHat := "," + way + ":h"
		own := regexp.MustCompile(onAHat + `[^,]*,`).FindString(genericMapping)
		if own == "" || 2*strings.Count(string(database), own) <= strings.Count(string(database), onAHat) {
			t.Errorf("%s is bound as %q", way, own)
		}
	}
}
