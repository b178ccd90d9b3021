//go:build !js && !windows

package locale

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// systemLanguage returns the code of the player's language, or what is no code.
func systemLanguage() string {
	name := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	if name == "" && runtime.GOOS == "darwin" { // where only a terminal sets those
		out, _ := exec.Command("/usr/bin/defaults", "read", "-g", "AppleLocale").Output() // without it, the base language
		name = string(out)
	}
	if end := strings.IndexAny(name, ".@\n"); end >= 0 { // as in "ko_KR.UTF-8"
		return name[:end]
	}
	return name
}
