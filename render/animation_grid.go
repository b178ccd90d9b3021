package render

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/shoal/shoal/aseprite"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/geom"
)

// Grid describes an image whose frames all have one size. They are numbered from
// 0, row by row. Lengths are pixels.
type Grid struct {
	Image         asset.ID
	Width, Height int // of a frame
	// Margin lies round the whole grid, and Spacing between frames.
	Margin, Spacing int
	// FPS is the frames shown in a second. Zero means 10.
	FPS   float32
	Clips []GridClip
}

// GridClip is a named run of the frames of a [Grid].
type GridClip struct {
	Name string
	// From and To are the first and last frames. With To below From it runs backwards.
	From, To int
	// FPS, unless zero, replaces that of the grid.
	FPS      float32
	PingPong bool
}

// AddGrid cuts an image into a sheet, puts that in [Sheets] under a name, and
// returns its id. It fails if the image cannot be read or a frame is not in it.
func AddGrid(store *asset.Store, name string, grid Grid) (asset.ID, error) {
	img, err := Images(store).Get(grid.Image)
	if err != nil {
		return 0, fmt.Errorf("grid %q: %w", name, err)
	}
	sheet, err := grid.cut(int(img.Size().X), int(img.Size().Y))
	if err != nil {
		return 0, asset.Errorf(store.Name(grid.Image), 0, "grid %q: %w", name, err)
	}
	return Sheets(store).Put(name, sheet), nil
}

func (g Grid) cut(width, height int) (*Sheet, error) {
	if g.Width <= 0 || g.Height <= 0 || g.Margin < 0 || g.Spacing < 0 || g.Margin+g.Width > width || g.Margin+g.Height > height {
		return nil, fmt.Errorf("frames of %d x %d with margin %d and spacing %d do not fit the image of %d x %d",
			g.Width, g.Height, g.Margin, g.Spacing, width, height)
	}
	g.Clips = slices.Clone(g.Clips)
	s := &Sheet{image: g.Image, origin: sheetOrigin{Grid: g, Width: width, Height: height}}
	size := vecOf(image.Pt(g.Width, g.Height))
	for y := g.Margin; y+g.Height <= height; y += g.Height + g.Spacing {
		for x := g.Margin; x+g.Width <= width; x += g.Width + g.Spacing {
			if len(s.frames) == aseprite.MaxFrames {
				return nil, fmt.Errorf("it has more than %d frames", aseprite.MaxFrames)
			}
			s.frames = append(s.frames, sheetFrame{src: geom.RectAt(vecOf(image.Pt(x, y)), size)})
		}
	}
	for _, c := range append([]GridClip{{To: len(s.frames) - 1}}, g.Clips...) {
		tag := c.tag()
		fps := cmp.Or(c.FPS, g.FPS, 10)
		switch {
		case tag.From < 0 || tag.To >= len(s.frames):
			return nil, fmt.Errorf("clip %q runs from frame %d to %d, but the image has frames 0 to %d", c.Name, c.From, c.To, len(s.frames)-1)
		case !(fps > 0 && fps <= 1000):
			return nil, fmt.Errorf("FPS is %v: it must be above 0 and at most 1000", fps)
		case s.clip(c.Name) != nil:
			return nil, fmt.Errorf("each clip needs a name of its own, and %q is taken", c.Name)
		}
		s.addClip(tag, tag.Cycle(), func(int) float64 { return 1 / float64(fps) })
	}
	return s, nil
}

func (c GridClip) tag() aseprite.Tag {
	tag := aseprite.Tag{Name: c.Name, From: min(c.From, c.To), To: max(c.From, c.To)}
	switch backwards := c.To < c.From; {
	case c.PingPong && backwards:
		tag.Direction = aseprite.PingPongReverse
	case c.PingPong:
		tag.Direction = aseprite.PingPong
	case backwards:
		tag.Direction = aseprite.Reverse
	}
	return tag
}
