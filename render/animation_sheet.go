package render

import (
	"cmp"
	"io/fs"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/aseprite"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/geom"
)

// Sheet is the frames of one image, and the named clips that play them. It comes
// from an Aseprite file, a TexturePacker atlas or [AddGrid], and never changes.
type Sheet struct {
	image  asset.ID
	frames []sheetFrame
	clips  []clip // the first has no name, and plays every frame
	// byName has the index of each clip, if there are too many to search.
	byName map[string]int
	slices []aseprite.Slice
	origin sheetOrigin
}

type sheetFrame struct {
	src    geom.Rect
	center geom.Vec2 // of the untrimmed frame, from the centre of src
}

// clip is a cycle of frames on a time line, in seconds.
type clip struct {
	name      string
	key       uint64    // a hash of the name, by which an Animation knows that it has changed
	frames    []int32   // indexes in the sheet
	ends      []float64 // of each frame, from the start of the cycle
	meanFPS   float64
	finite    bool    // it stops even without Animation.Once
	stopTime  float64 // when it stops, with Once or without
	stopFrame int32
}

// Sheets returns the store's sheets, which is where the id in an [Animation]
// leads. A file is loaded on first use.
func Sheets(store *asset.Store) *asset.Cache[*Sheet] {
	return asset.CacheOf(store, func(fsys fs.FS, name string) (*Sheet, error) { return readSheet(store, fsys, name) })
}

func readSheet(store *asset.Store, fsys fs.FS, name string) (*Sheet, error) {
	file, err := aseprite.Read(fsys, name)
	if err != nil {
		return nil, err
	}
	for _, warning := range file.Warnings {
		store.Logger().Warn(warning.Error())
	}
	sheet := sheetOf(file, store.ID(file.Image))
	sheet.origin.File = name
	return sheet, nil
}

func sheetOf(file *aseprite.Sheet, image asset.ID) *Sheet {
	s := &Sheet{image: image, slices: file.Slices}
	for _, f := range file.Frames {
		frame := sheetFrame{src: geom.Rect{Min: vecOf(f.Src.Min), Max: vecOf(f.Src.Max)}}
		frame.center = vecOf(f.Size.Sub(f.Src.Size()).Sub(f.Offset.Mul(2))).Scale(0.5)
		if f.Src.Empty() { // to a sprite, the zero rectangle is the whole image
			frame.src = geom.RectAt(geom.Vec2{X: 1}, geom.Vec2{})
		}
		s.frames = append(s.frames, frame)
	}
	seconds := func(frame int) float64 { return file.Frames[frame].Duration.Seconds() }
	for _, tag := range append([]aseprite.Tag{{To: len(file.Frames) - 1}}, file.Tags...) {
		s.addClip(tag, tag.Cycle(), seconds)
	}
	for _, c := range file.Clips {
		s.addClip(aseprite.Tag{Name: c.Name}, c.Frames, seconds)
	}
	if len(s.clips) > maxSearchedClips {
		s.byName = make(map[string]int, len(s.clips))
		for i, c := range slices.Backward(s.clips) {
			s.byName[c.name] = i
		}
	}
	return s
}

// maxSearchedClips is about where a map becomes faster than a search.
const maxSearchedClips = 16

// addClip adds the clip of a tag, which shows some frames for the given times.
func (s *Sheet) addClip(tag aseprite.Tag, frames []int, seconds func(frame int) float64) {
	// Lay one cycle out on the time line.
	c := clip{name: tag.Name, key: xxh3.HashString(tag.Name) | 1, finite: tag.Repeat > 0}
	var cycle float64
	for _, frame := range frames {
		cycle += seconds(frame)
		c.frames = append(c.frames, int32(frame))
		c.ends = append(c.ends, cycle)
	}
	n := len(c.frames)
	c.meanFPS = float64(n) / cycle

	// Count the frames shown before it stops. In a ping-pong each way is one repeat,
	// and two ways share the frame at which they turn.
	shown := cmp.Or(tag.Repeat, 1) * n
	if tag.Direction == aseprite.PingPong || tag.Direction == aseprite.PingPongReverse {
		shown = 1 + cmp.Or(tag.Repeat, 2)*(tag.To-tag.From)
	}
	cycles, last := (shown-1)/n, (shown-1)%n
	c.stopTime = float64(float64(cycles)*cycle) + c.ends[last]
	c.stopFrame = c.frames[last]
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
	if s.byName != nil {
		if i, found := s.byName[name]; found {
			return &s.clips[i]
		}
		return nil
	}
	for i := range s.clips {
		if s.clips[i].name == name {
			return &s.clips[i]
		}
	}
	return nil
}
