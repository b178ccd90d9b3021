package render

import (
	"cmp"
	"fmt"
	"image"
	"io/fs"
	"log/slog"

	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/aseprite"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/geom"
)

// Sheet is the frames of one image, and the named clips that play them. It comes
// from an Aseprite JSON file or from [AddGrid], and never changes.
type Sheet struct {
	image  asset.ID
	frames []sheetFrame
	clips  []clip // the first has no name, and plays every frame
}

type sheetFrame struct {
	src    geom.Rect
	center geom.Vec2 // of the untrimmed frame, from the centre of src
}

// clip is a cycle of frames on a time line, in seconds.
type clip struct {
	name   string
	key    uint64    // stands for the name in an Animation
	frames []int32   // indexes in the sheet
	ends   []float64 // of each, from the start of the cycle
	pace   float64   // frames a second, on average
	finite bool      // it stops even without Animation.Once
	stop   float64   // when it does
	last   int32     // and on which frame
}

// Sheets returns the store's sheets, which is where the id in an [Animation]
// leads. An Aseprite JSON file is loaded on first use.
func Sheets(store *asset.Store) *asset.Cache[*Sheet] {
	return asset.CacheOf(store, func(fsys fs.FS, name string) (*Sheet, error) {
		file, err := aseprite.Read(fsys, name)
		if err != nil {
			return nil, err
		}
		for _, warning := range file.Warnings {
			slog.Warn(warning.Error())
		}
		return sheetOf(file, store.ID(file.Image)), nil
	})
}

func sheetOf(file *aseprite.Sheet, image asset.ID) *Sheet {
	s := &Sheet{image: image}
	for _, f := range file.Frames {
		frame := sheetFrame{src: geom.Rect{Min: pointVec(f.Src.Min), Max: pointVec(f.Src.Max)}}
		frame.center = pointVec(f.Size.Sub(f.Src.Size()).Sub(f.Offset.Mul(2))).Scale(0.5)
		if f.Src.Empty() { // to a sprite, the zero rectangle is the whole image
			frame.src = geom.RectAt(geom.Vec2{X: 1}, geom.Vec2{})
		}
		s.frames = append(s.frames, frame)
	}
	for _, tag := range append([]aseprite.Tag{{To: len(file.Frames) - 1}}, file.Tags...) {
		s.addClip(tag, func(frame int) float64 { return file.Frames[frame].Duration.Seconds() })
	}
	return s
}

func pointVec(p image.Point) geom.Vec2 { return geom.Vec2{X: float32(p.X), Y: float32(p.Y)} }

func (s *Sheet) addClip(tag aseprite.Tag, seconds func(frame int) float64) {
	c := clip{name: tag.Name, key: xxh3.HashString(tag.Name) | 1, finite: tag.Repeat > 0}
	var cycle float64
	for _, frame := range tag.Cycle() {
		cycle += seconds(frame)
		c.frames, c.ends = append(c.frames, int32(frame)), append(c.ends, cycle)
	}
	n := len(c.frames)
	c.pace = float64(n) / cycle
	shown := cmp.Or(tag.Repeat, 1) * n
	if tag.Direction == aseprite.PingPong || tag.Direction == aseprite.PingPongReverse {
		shown = 1 + cmp.Or(tag.Repeat, 2)*(tag.To-tag.From)
	}
	c.stop, c.last = float64(float64((shown-1)/n)*cycle)+c.ends[(shown-1)%n], c.frames[(shown-1)%n]
	s.clips = append(s.clips, c)
}

// Image returns the id of the sheet's picture.
func (s *Sheet) Image() asset.ID { return s.image }

// Clips returns the names of the sheet's clips, in order.
func (s *Sheet) Clips() []string {
	var names []string
	for _, c := range s.clips[1:] {
		names = append(names, c.name)
	}
	return names
}

// clip returns the first clip of a name, or nil. A nil sheet has none.
func (s *Sheet) clip(name string) *clip {
	if s == nil {
		return nil
	}
	for i := range s.clips {
		if s.clips[i].name == name {
			return &s.clips[i]
		}
	}
	return nil
}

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
	s := &Sheet{image: g.Image}
	for y := g.Margin; y+g.Height <= height; y += g.Height + g.Spacing {
		for x := g.Margin; x+g.Width <= width; x += g.Width + g.Spacing {
			if len(s.frames) == aseprite.MaxFrames {
				return nil, fmt.Errorf("it has more than %d frames", aseprite.MaxFrames)
			}
			s.frames = append(s.frames, sheetFrame{src: geom.RectAt(pointVec(image.Pt(x, y)), pointVec(image.Pt(g.Width, g.Height)))})
		}
	}
	for _, c := range append([]GridClip{{To: len(s.frames) - 1}}, g.Clips...) {
		tag, fps := c.tag(), cmp.Or(c.FPS, g.FPS, 10)
		switch {
		case tag.From < 0 || tag.To >= len(s.frames):
			return nil, fmt.Errorf("clip %q runs from frame %d to %d, but the image has frames 0 to %d", c.Name, c.From, c.To, len(s.frames)-1)
		case !(fps > 0 && fps <= 1000):
			return nil, fmt.Errorf("FPS is %v: it must be above 0 and at most 1000", fps)
		case s.clip(c.Name) != nil:
			return nil, fmt.Errorf("each clip needs a name of its own, and %q is taken", c.Name)
		}
		s.addClip(tag, func(int) float64 { return 1 / float64(fps) })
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
