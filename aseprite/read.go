package aseprite

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"image"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/asefile"
	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/imagefile"
	"github.com/shoal/shoal/internal/linked"
	"github.com/shoal/shoal/internal/sniff"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/tidy"
)

// MaxFrames is the most frames that a sheet may have, as in Aseprite itself.
const MaxFrames = 65535

// Read reads a sheet, and finds but does not decode its image. The file is an Aseprite
// document, or JSON from Aseprite or TexturePacker. Read is an [asset.Loader], and its errors
// are of type [*asset.Error].
//
// If the image that the sheet names is missing, a file of that name in the
// sheet's folder is used, or else the PNG named like the sheet, with a warning.
func Read(fsys fs.FS, name string) (*Sheet, error) {
	sheet, _, err := read(fsys, name)
	return sheet, err
}

// ReadImage is [asset.ReadImage] for the Image of any [Sheet], even one that no file holds.
func ReadImage(fsys fs.FS, name string) (image.Image, error) {
	file, part := filekind.Split(name)
	if part == "" {
		return asset.ReadImage(fsys, name)
	}
	if part != filekind.FramesPart {
		return nil, asset.Errorf(tidy.Name(file), 0, "has no image %q: to show one frame of a sheet, play it as a clip", part)
	}
	sheet, paint, err := read(fsys, file)
	if err != nil {
		return nil, err
	}
	if _, part := filekind.Split(sheet.Image); part == "" {
		return asset.ReadImage(fsys, sheet.Image)
	}
	return paint()
}

// read returns a sheet, and a function that puts its frames together in one image.
func read(fsys fs.FS, name string) (*Sheet, func() (image.Image, error), error) {
	data, err := asset.ReadFile(fsys, name)
	if err != nil {
		return nil, nil, err
	}
	name = tidy.Name(name)
	if linked.Images && asefile.Is(data) {
		return readDocument(name, data)
	}
	d := newDocument(name, data)
	// After a comment or the like, the JSON's own error names the cause best.
	if !bytes.HasPrefix(bytes.TrimSpace(d.text), []byte("{")) && !bytes.Contains(d.text, []byte("\n{")) {
		return nil, nil, asset.Errorf(name, 0, "is %s, not a sprite sheet in JSON or an Aseprite document", sniff.Kind(data))
	}
	a, err := readAtlas(fsys, d)
	if err != nil {
		return nil, nil, err
	}
	return &a.Sheet, func() (image.Image, error) { return a.paint(fsys, name) }, nil
}

// addTimeline gives an atlas the tags and slices of its first file.
func (d document) addTimeline(meta value, a *atlas) (err error) {
	tags := meta.member("frameTags")
	a.Tags, err = d.tags(tags)
	if err != nil {
		return err
	}
	if !a.needsRepacking() { // which Aseprite's own exports never do
		a.Frames = restoreEmpty(a.Frames, a.Tags)
	}
	for i, v := range tags.children() {
		if t := a.Tags[i]; t.From < 0 || t.From > t.To || t.To >= len(a.Frames) {
			return d.errorf(v, `tag %q runs from frame %d to %d, but the sheet has frames 0 to %d: export all frames, with "Ignore Empty" off`,
				t.Name, t.From, t.To, len(a.Frames)-1)
		}
	}
	if err := a.checkTags(); err != nil {
		return d.errorf(tags, "%w", err)
	}
	a.Slices, err = d.slices(meta.member("slices"))
	return err
}

// storedFrame is a frame as its file has it.
type storedFrame struct {
	Frame
	rotated, timed bool
}

// box is a rectangle, a size or a point in a sheet.
type box struct {
	X int32 `json:"x"`
	Y int32 `json:"y"`
	W int32 `json:"w"`
	H int32 `json:"h"`
}

func (b box) corner() image.Point { return image.Pt(int(b.X), int(b.Y)) }
func (b box) size() image.Point   { return image.Pt(int(b.W), int(b.H)) }
func (b box) rect() image.Rectangle {
	return image.Rectangle{Min: b.corner(), Max: b.corner().Add(b.size())}
}

func (d document) frames(list, size value) ([]storedFrame, error) {
	limit := box{W: imagefile.MaxSide, H: imagefile.MaxSide}
	if err := decode(d, size, &limit); err != nil {
		return nil, err
	}
	items := list.children()
	switch {
	case len(items) == 0:
		return nil, d.errorf(list, `not a sprite sheet: it has no "frames"`)
	case len(items) > MaxFrames:
		return nil, d.errorf(list, "the sheet has %d frames; the limit is %d", len(items), MaxFrames)
	}
	frames := make([]storedFrame, len(items))
	for i, item := range items {
		var err error
		frames[i], err = d.frame(item, limit)
		if err != nil {
			return nil, err
		}
	}
	if list.raw[0] == '{' {
		sortNumbered(frames)
	}
	return frames, nil
}

func (d document) frame(v value, limit box) (storedFrame, error) {
	f := struct {
		Filename         string   `json:"filename"`
		Frame            *box     `json:"frame"`
		Rotated          bool     `json:"rotated"`
		SpriteSourceSize box      `json:"spriteSourceSize"`
		SourceSize       box      `json:"sourceSize"`
		Duration         *float64 `json:"duration"`
	}{Filename: v.key}
	if err := decode(d, v, &f); err != nil {
		return storedFrame{}, err
	}
	milliseconds := 100.0
	if f.Duration != nil {
		milliseconds = *f.Duration
	}
	switch b := f.Frame; {
	case b == nil:
		return storedFrame{}, d.errorf(v, `frame %q has no "frame" rectangle`, f.Filename)
	case b.W < 0 || b.H < 0 || b.X < 0 || b.Y < 0 || !fits(storedRect(b.rect(), f.Rotated), limit):
		return storedFrame{}, d.errorf(v, "frame %q, %d x %d at %d,%d, is not within the image of %d x %d",
			f.Filename, b.W, b.H, b.X, b.Y, limit.W, limit.H)
	case milliseconds < 1 || milliseconds > 86_400_000:
		return storedFrame{}, d.errorf(v, "frame %q lasts %v ms: it must last from 1 ms to a day", f.Filename, milliseconds)
	}
	// "Inner Padding" adds a clear border to the rectangle, but not to the size of the sprite.
	src := f.Frame.rect()
	extra := src.Size().Sub(f.SpriteSourceSize.size())
	if f.SpriteSourceSize.W > 0 && f.SpriteSourceSize.H > 0 && extra.X > 0 && extra.X == extra.Y && extra.X%2 == 0 {
		src = src.Inset(extra.X / 2)
	}
	offset := f.SpriteSourceSize.corner()
	frame := Frame{
		Name:     f.Filename,
		Src:      src,
		Offset:   offset,
		Size:     cmp.Or(f.SourceSize.size(), offset.Add(src.Size())),
		Duration: time.Duration(milliseconds * float64(time.Millisecond)),
	}
	return storedFrame{Frame: frame, rotated: f.Rotated, timed: f.Duration != nil}, nil
}

func fits(r image.Rectangle, limit box) bool {
	return r.Max.X <= min(int(limit.W), imagefile.MaxSide) && r.Max.Y <= min(int(limit.H), imagefile.MaxSide)
}

func (d document) tags(list value) ([]Tag, error) {
	directions := []string{"forward", "reverse", "pingpong", "pingpong_reverse"}
	var tags []Tag
	for _, v := range list.children() {
		t := struct {
			Name      string      `json:"name"`
			From      int32       `json:"from"`
			To        int32       `json:"to"`
			Direction string      `json:"direction"`
			Repeat    json.Number `json:"repeat"` // Aseprite writes it as a string
			Data      string      `json:"data"`
		}{Direction: "forward", Repeat: "0"}
		if err := decode(d, v, &t); err != nil {
			return nil, err
		}
		direction := slices.Index(directions, t.Direction)
		repeat, err := strconv.ParseUint(t.Repeat.String(), 10, 16)
		switch {
		case direction < 0:
			return nil, d.errorf(v, "tag %q has the unknown direction %q%s", t.Name, t.Direction, suggest.Hint(t.Direction, directions))
		case err != nil:
			return nil, d.errorf(v, "tag %q repeats %s times: it must be from 0 to 65535", t.Name, t.Repeat)
		}
		tags = append(tags, Tag{
			Name: t.Name, From: int(t.From), To: int(t.To), Direction: Direction(direction), Repeat: int(repeat), Data: t.Data,
		})
	}
	return tags, nil
}

func (d document) slices(list value) ([]Slice, error) {
	var all []Slice
	for _, v := range list.children() {
		var s struct {
			Name, Data string
			Keys       []struct {
				Frame                 int32
				Bounds, Center, Pivot box
			}
		}
		if err := decode(d, v, &s); err != nil {
			return nil, err
		}
		slice := Slice{Name: s.Name, Data: s.Data}
		for _, k := range s.Keys {
			slice.Keys = append(slice.Keys, SliceKey{
				Frame: int(k.Frame), Bounds: k.Bounds.rect(), Center: k.Center.rect(), Pivot: k.Pivot.corner(),
			})
		}
		slices.SortStableFunc(slice.Keys, func(a, b SliceKey) int { return a.Frame - b.Frame })
		all = append(all, slice)
	}
	return all, nil
}

// findImage returns the first candidate that exists. It adds any warning to the sheet.
func (d document) findImage(fsys fs.FS, v value, sheet *Sheet) (string, error) {
	var named string
	if err := decode(d, v, &named); err != nil {
		return "", err
	}
	candidates := []string{strings.TrimSuffix(d.name, path.Ext(d.name)) + ".png"}
	if named != "" {
		beside := asset.Resolve(d.name, path.Base(tidy.Name(named)))
		candidates = slices.Compact([]string{asset.Resolve(d.name, named), beside, candidates[0]})
	}
	for i, candidate := range candidates {
		f, err := asset.Open(fsys, candidate)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return "", d.errorf(v, "%w", err)
		}
		if i > 0 {
			sheet.Warnings = append(sheet.Warnings, d.errorf(v, "image %q not found; using %s", named, candidate))
		}
		return candidate, f.Close()
	}
	return "", d.errorf(v, "the sheet's image was not found (looked for %s)", strings.Join(candidates, ", "))
}
