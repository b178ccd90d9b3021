package asset

import (
	"image"
	"io/fs"

	"github.com/shoal/shoal/internal/imagefile"
	"github.com/shoal/shoal/internal/tidy"
)

// ReadImage reads a PNG, JPEG, WebP or BMP image, or the first frame of a GIF or an Aseprite
// document. They are told apart by content. A JPEG is turned as its
// EXIF orientation says. One of more than 32,768 pixels a side, or 2²⁸ in all, is refused
// before it is decoded. It is a [Loader].
func ReadImage(fsys fs.FS, name string) (image.Image, error) {
	data, err := ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	img, err := imagefile.Decode(data)
	if err != nil {
		return nil, &Error{File: tidy.Name(name), Err: err}
	}
	return imagefile.Upright(img, data), nil
}
