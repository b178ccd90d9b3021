package render

import (
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// SheetSlice is a region that an artist has named in Aseprite, as it is in one frame.
type SheetSlice struct {
	// Bounds is measured from the top left corner of the untrimmed frame.
	Bounds geom.Rect
	// Borders are those of a nine-slice, and zero for any other.
	Borders draw.Slices
	// Pivot is measured from the corner of Bounds.
	Pivot geom.Vec2
	// Data is the text that the artist attached.
	Data string
}

// Slice returns a slice at a frame, such as an [Animation]'s. It reports false if there is
// none of that name, or it is not in that frame.
func (s *Sheet) Slice(name string, frame int) (SheetSlice, bool) {
	for _, slice := range s.slices {
		if slice.Name != name {
			continue
		}
		i := len(slice.Keys) - 1
		for i >= 0 && slice.Keys[i].Frame > frame {
			i--
		}
		if i < 0 || slice.Keys[i].Bounds.Empty() {
			continue
		}
		key := slice.Keys[i]
		found := SheetSlice{Bounds: geom.Rect{Min: vecOf(key.Bounds.Min), Max: vecOf(key.Bounds.Max)}, Pivot: vecOf(key.Pivot), Data: slice.Data}
		if !key.Center.Empty() {
			near := vecOf(key.Center.Min)
			far := vecOf(key.Bounds.Size().Sub(key.Center.Max))
			found.Borders = draw.Slices{Left: near.X, Top: near.Y, Right: far.X, Bottom: far.Y}
		}
		return found, true
	}
	return SheetSlice{}, false
}

// Slices returns the names of the sheet's slices, in order.
func (s *Sheet) Slices() []string {
	var names []string
	for _, slice := range s.slices {
		names = append(names, slice.Name)
	}
	return names
}
