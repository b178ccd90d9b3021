package aseprite

import (
	"fmt"
	"image"
	"math"
	"strconv"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/asefile"
	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/imagefile"
)

// gap is the clear pixels between the frames of an image that is put together here, so that
// a filtered frame shows nothing of its neighbours.
const gap = 2

// readDocument is [read] for Aseprite's own file.
func readDocument(name string, data []byte) (*Sheet, func() (image.Image, error), error) {
	file, err := asefile.Parse(data)
	if err != nil {
		return nil, nil, &asset.Error{File: name, Err: err}
	}
	sheet, err := sheetOfDocument(file, name)
	if err != nil {
		return nil, nil, &asset.Error{File: name, Err: err}
	}
	paint := func() (image.Image, error) {
		all := image.NewNRGBA(image.Rectangle{Max: sheet.extent()})
		painter := asefile.NewPainter(file)
		for i, f := range sheet.Frames {
			if err := painter.Paint(all, f.Src.Min, i); err != nil {
				return nil, &asset.Error{File: name, Err: err}
			}
		}
		return all, nil
	}
	return sheet, paint, nil
}

// sheetOfDocument lays a document's frames out in a grid that is about square.
func sheetOfDocument(file *asefile.File, name string) (*Sheet, error) {
	count := len(file.Frames)
	step := file.Size.Add(image.Pt(gap, gap))
	columns := min(int(math.Ceil(math.Sqrt(float64(count*step.Y)/float64(step.X)))), count)
	sheet := &Sheet{Image: filekind.Join(name, filekind.FramesPart)}
	for i, f := range file.Frames {
		corner := image.Pt(i%columns*step.X, i/columns*step.Y)
		src := image.Rectangle{Min: corner, Max: corner.Add(file.Size)}
		sheet.Frames = append(sheet.Frames, Frame{Name: strconv.Itoa(i), Src: src, Size: file.Size, Duration: f.Duration})
	}
	if err := imagefile.CheckSize(sheet.extent()); err != nil {
		return nil, fmt.Errorf("with its %d frames side by side, %w", count, err)
	}
	for _, t := range file.Tags {
		sheet.Tags = append(sheet.Tags, Tag{
			Name: t.Name, From: t.From, To: t.To, Direction: Direction(t.Direction), Repeat: t.Repeat, Data: t.Data,
		})
	}
	for _, s := range file.Slices {
		slice := Slice{Name: s.Name, Data: s.Data}
		for _, k := range s.Keys {
			slice.Keys = append(slice.Keys, SliceKey(k))
		}
		sheet.Slices = append(sheet.Slices, slice)
	}
	return sheet, sheet.checkTags()
}

// extent returns the size of the smallest image that holds all frames.
func (s *Sheet) extent() image.Point {
	size := image.Pt(1, 1)
	for _, f := range s.Frames {
		size.X = max(size.X, f.Src.Max.X)
		size.Y = max(size.Y, f.Src.Max.Y)
	}
	return size
}

// maxTagged bounds the frames that all tags list together, since a player lays each one out.
const maxTagged = 1 << 22

func (s *Sheet) checkTags() error {
	total := 0
	for _, t := range s.Tags {
		total += t.To - t.From + 1
	}
	if total > maxTagged {
		return fmt.Errorf("the tags cover %d frames together; the limit is %d", total, maxTagged)
	}
	return nil
}
