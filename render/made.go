package render

import (
	"encoding/json"
	"image"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/internal/imagefile"
	"github.com/shoal/shoal/internal/made"
	"github.com/shoal/shoal/internal/wire"
)

// keepMade makes the images and sheets that ticks Put part of the world's state.
func keepMade(a *app.App) {
	store := made.Provide(a)
	Images(store).Keep(asset.Codec[*draw.Image]{Kind: "image", Encode: encodeImage, Decode: decodeImage})
	Sheets(store).Keep(asset.Codec[*Sheet]{
		Kind:   "sheet",
		Encode: func(s *Sheet) ([]byte, error) { return json.Marshal(s.origin) },
		Decode: func(data []byte) (*Sheet, error) { return decodeSheet(store, data) },
		Needs:  func(s *Sheet) asset.ID { return s.origin.Grid.Image },
	})
}

// encodeImage writes the width and height, and then 1 for a target, which frames paint, or
// else 0 and the pixels.
func encodeImage(img *draw.Image) ([]byte, error) {
	var w wire.Writer
	w.Len(int(img.Size().X))
	w.Len(int(img.Size().Y))
	if img.IsTarget() {
		w.Byte(1)
		return w, nil
	}
	w.Byte(0)
	return append(w, img.Pixels().Pix...), nil
}

func decodeImage(data []byte) (*draw.Image, error) {
	r := wire.Reader{Data: data}
	width := r.Below(imagefile.MaxSide + 1)
	height := r.Below(imagefile.MaxSide + 1)
	target := r.Byte() == 1
	if target {
		r.Check(min(width, height) >= 1 && max(width, height) <= draw.MaxTargetSide)
	} else {
		r.Check(width*height <= imagefile.MaxPixels && len(r.Data) == 4*width*height)
	}
	switch {
	case r.Err != nil:
		return nil, r.Err
	case target:
		return draw.NewTarget(width, height), nil
	}
	return draw.ImageOf(&image.RGBA{Pix: r.Data, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}), nil
}

// sheetOrigin is what a sheet was made from: a file, or a grid over an image of some size.
type sheetOrigin struct {
	File          string `json:",omitzero"`
	Grid          Grid   `json:",omitzero"`
	Width, Height int    `json:",omitzero"`
}

func decodeSheet(store *asset.Store, data []byte) (*Sheet, error) {
	var origin sheetOrigin
	if err := json.Unmarshal(data, &origin); err != nil {
		return nil, err
	}
	if origin.File != "" {
		return readSheet(store, store.FS(), origin.File)
	}
	return origin.Grid.cut(origin.Width, origin.Height)
}
