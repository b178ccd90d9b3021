package gallery

import (
	"flag"
	"path/filepath"
	"testing"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/internal/testtool/picture"
	"github.com/shoal/shoal/render"
)

var update = flag.Bool("update", false, "write the pictures in docs/images")

func TestThePicturesInTheDocsAreCurrent(t *testing.T) {
	for _, scene := range Scenes() {
		t.Run(scene.Name, func(t *testing.T) {
			a, err := scene.New()
			if err != nil {
				t.Fatal(err)
			}
			defer a.Close()
			got, err := render.Screenshot(a)
			if err != nil {
				t.Fatal(err)
			}
			path := filepath.Join("..", "images", scene.Name+".png")
			if *update {
				picture.Save(t, path, got)
			}
			if share := picture.Agreement(got, picture.Load(t, path)); share < 0.9999 {
				t.Errorf("%.2f%% of %s is out of date: run go test ./docs/gallery -update", 100-100*share, path)
			}
		})
	}
}

func TestTheNeutralTableChangesNoColour(t *testing.T) {
	path := filepath.Join("..", "images", "neutral-table.png")
	if *update {
		picture.Save(t, path, lookUpTable(func(r, g, b int) (int, int, int) { return r, g, b }))
	}
	a, err := Scene{Setup: shapes}.New()
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	before, _ := render.Screenshot(a)
	spawn(a, struct{ Grade render.ColorGrade }{render.ColorGrade{Table: put(a, "table", draw.ImageOf(picture.Load(t, path)))}})
	after, err := render.Screenshot(a)
	if err != nil || picture.Agreement(before, after) < 1 {
		t.Errorf("the picture has changed, or could not be drawn: %v", err)
	}
}
