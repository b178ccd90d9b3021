package gallery

import (
	"flag"
	"path/filepath"
	"testing"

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
