package render

import (
	"io/fs"

	"github.com/shoal/shoal/aseprite"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
)

// Images returns the store's images, which is where the id in a [Sprite] leads.
// A file is loaded on first use; Put adds an image or a target that
// was made in memory.
func Images(store *asset.Store) *asset.Cache[*draw.Image] {
	return asset.CopiedCacheOf(store, loadImage, draw.Borrow)
}

func loadImage(fsys fs.FS, name string) (*draw.Image, error) {
	img, err := aseprite.ReadImage(fsys, name)
	if err != nil {
		return nil, err
	}
	return draw.ImageOf(img), nil
}
