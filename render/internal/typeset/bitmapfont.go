package typeset

import (
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"maps"
	"slices"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render/internal/bmfont"
)

// maxPagePixels bounds the images of one BMFont: 256 MiB of them.
const maxPagePixels = 1 << 26

// bitmapFont is a BMFont with its pages. A glyph's id is its character.
type bitmapFont struct {
	*bmfont.Font
	bitmaps map[rune]Bitmap
}

// pageChannel names a picture: a whole page with channel 0, or one channel of a packed page.
type pageChannel struct{ page, channel int }

func readBitmapFont(fsys fs.FS, name string, data []byte) (*Font, error) {
	description, err := bmfont.Decode(name, data)
	if err != nil {
		return nil, err
	}
	f := &bitmapFont{description, map[rune]Bitmap{}}
	pictures := map[pageChannel]*draw.Image{}
	pixels := 0
	for _, id := range slices.Sorted(maps.Keys(f.Chars)) {
		c := f.Chars[id]
		if c.Src.Empty() {
			continue
		}
		key := pageChannel{page: c.Page}
		if f.Packed && slices.Contains([]int{1, 2, 4, 8}, c.Channel) {
			key.channel = c.Channel
		}

		// Read each picture when a character first needs it.
		if pictures[key] == nil {
			page, err := asset.ReadImage(fsys, asset.Resolve(name, f.Pages[c.Page]))
			if err != nil {
				return nil, asset.Errorf(name, 0, "page %d: %w", c.Page, err)
			}
			pixels += page.Bounds().Dx() * page.Bounds().Dy()
			if pixels > maxPagePixels {
				return nil, asset.Errorf(name, 0, "its pages are past the limit of %d pixels in all", maxPagePixels)
			}
			pictures[key] = draw.ImageOf(f.ink(page, key.channel))
		}

		picture := pictures[key]
		if !c.Src.In(picture.Pixels().Rect) {
			size := picture.Pixels().Rect.Size()
			return nil, &asset.Error{File: name, Err: fmt.Errorf("character %d lies outside %s, which is %d by %d", id, f.Pages[c.Page], size.X, size.Y)}
		}
		f.bitmaps[id] = Bitmap{picture, geom.Rect{Min: vec(c.Src.Min), Max: vec(c.Src.Max)}, vec(c.Offset.Sub(image.Pt(0, f.Base)))}
	}
	return &Font{bitmap: f}, nil
}

// ink returns the glyphs of a page, or of one of its channels, on a clear ground.
//
// Tools misreport what the channels of an unpacked page hold, so the pixels decide: one with
// transparency is drawn as it is, and in any other black is the ground.
func (f *bitmapFont) ink(page image.Image, channel int) image.Image {
	solid, ok := page.(interface{ Opaque() bool })
	if channel == 0 && (!ok || !solid.Opaque()) {
		return page
	}
	out := image.NewRGBA(page.Bounds())
	for y := out.Rect.Min.Y; y < out.Rect.Max.Y; y++ {
		for x := out.Rect.Min.X; x < out.Rect.Max.X; x++ {
			out.SetRGBA(x, y, f.inkOf(color.NRGBAModel.Convert(page.At(x, y)).(color.NRGBA), channel))
		}
	}
	return out
}

func (f *bitmapFont) inkOf(c color.NRGBA, channel int) color.RGBA {
	level := max(c.R, c.G, c.B)
	if channel != 0 {
		level = [...]uint8{1: c.B, 2: c.G, 4: c.R, 8: c.A}[channel]
	}
	switch {
	case f.Outlined && level < 128: // the edge of the black outline
		return color.RGBA{A: 2 * level}
	case f.Outlined: // the white glyph over it
		white := 2*(level-128) + 1
		return color.RGBA{white, white, white, 255}
	case channel != 0:
		return color.RGBA{level, level, level, level}
	}
	return color.RGBA{c.R, c.G, c.B, level}
}
