//go:build !headless

package window

import (
	"image"
	"log/slog"
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/internal/icon"
)

// displayImage finds the image that a field of render.Display names. A game can be played
// without it, so a fault is only logged, and once.
type displayImage struct {
	what   string
	images *asset.Cache[*draw.Image]
	log    *slog.Logger
	failed asset.ID
}

// get returns nil if there is no image.
func (d *displayImage) get(id asset.ID) *draw.Image {
	if id == 0 {
		return nil
	}
	img, err := d.images.Get(id)
	if err == nil {
		return img
	}
	if id != d.failed {
		d.failed = id
		d.log.Error("the window cannot show its "+d.what, "cause", err)
	}
	return nil
}

// windowIcon keeps the window's icon in step with an image, through reloads too.
type windowIcon struct {
	image    displayImage
	shown    *draw.Image
	revision uint64
}

func (w *windowIcon) show(id asset.ID) {
	if runtime.GOOS == "js" { // the page has the icon, and need not link the scaler
		return
	}
	img := w.image.get(id)
	if img == w.shown && (img == nil || img.Revision() == w.revision) {
		return
	}
	w.shown = img
	sizes := []image.Image{} // empty, and not nil, asks for the system's own
	if img != nil {
		w.revision = img.Revision()
		sizes = icon.Sizes(img.Pixels(), 16, 32, 48, 64, 128)
	}
	ebiten.SetWindowIcon(sizes)
}
