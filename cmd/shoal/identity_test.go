package main

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"
)

func TestAGoGamesTitleVersionAndIconAreReadFromItsSource(t *testing.T) {
	t.Parallel()
	var icon bytes.Buffer
	must(t, png.Encode(&icon, image.NewGray(image.Rect(0, 0, 5, 5))))
	p := newProcess(t, "").lay(map[string]string{
		"art/icon.png": icon.String(),
		"version.go":   "package main\nconst major = \"2\"\nconst version = major + \".1\"",
		"main.go": `package main
func main() { shoal.Main(shoal.Game{ID: makeID(), Title: "Pond", Version: version, Icon: "icon.png", Files: asset.Dir("art")}) }`,
	})
	var warnings strings.Builder
	id, err := identityOf(p.Dir, &warnings)
	must(t, err)
	if id.Title != "Pond" || id.Version != "2.1" || id.Icon.Bounds().Dx() != 5 || !strings.Contains(warnings.String(), "main.go:2: the game's ID is not a constant") {
		t.Errorf("got %+v, and the warnings %q", id, &warnings)
	}
}
