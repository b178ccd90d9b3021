package launch

import (
	"fmt"
	"image"
	"os"
	"path/filepath"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/internal/stopwatch"
	"github.com/shoal/shoal/render"
)

const previewTicks = 300

// preview shows a game where there is no display: it draws each tick on the
// software renderer, and saves the last.
func (r *run) preview() error {
	if !r.given("ticks") {
		r.stopAfter(previewTicks)
	}
	picture, err := render.Screenshot(r.app)
	if err != nil {
		return err
	}
	list := render.CanvasOf(r.app.World()).List()
	renderer := draw.Software{Jobs: r.app.World().Jobs()}
	var frames histogram
	err = r.playWithoutWindow(func() error {
		watch := stopwatch.Start()
		if err := r.app.Draw(); err != nil {
			return err
		}
		renderer.Render(picture, list)
		frames.add(watch.Elapsed())
		return nil
	})
	if err != nil {
		return err
	}
	file := r.screenshot // which finish writes
	if file == "" {
		file, err = savePreview(r.Preview, picture)
		if err != nil {
			return err
		}
	}
	fmt.Fprintf(r.cmd.OutOrStdout(), "picture: %s\n%v\ndrawing: %v\n", file, r.report(), frames.percentiles())
	return nil
}

// savePreview writes to the working folder, or failing that to a temporary one.
func savePreview(name string, picture image.Image) (file string, err error) {
	if cli.SavePNG(name, picture) == nil {
		return filepath.Abs(name)
	}
	dir, err := os.MkdirTemp("", "shoal")
	if err != nil {
		return "", err
	}
	file = filepath.Join(dir, name)
	return file, cli.SavePNG(file, picture)
}
