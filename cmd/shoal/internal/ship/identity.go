package ship

import (
	"image"
	"regexp"
	"strconv"
	"strings"
)

// Identity is how a game presents itself to the system and to players.
type Identity struct {
	// ID is the name that the game's saves go by.
	ID string
	// Title is also that of a Lua game which sets none.
	Title string
	// Version is any text, or empty.
	Version string
	// Icon is nil if the game has none.
	Icon image.Image
}

// versionNumbers returns the version as systems compare it: "v1.2-beta" is 1, 2, 0, 0.
func (id Identity) versionNumbers() (numbers [4]uint16) {
	dotted := regexp.MustCompile(`\d+(\.\d+){0,3}`).FindString(id.Version)
	for i, text := range strings.Split(dotted, ".") {
		n, _ := strconv.ParseUint(text, 10, 16) // none gives 0, and one that is too large 65535
		numbers[i] = uint16(n)
	}
	return numbers
}
