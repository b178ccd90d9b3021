package tilemap

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/geom"
)

// mergeBoxes joins boxes that make one box together: first along rows, and
// then, if stack is set, down columns. It reuses the slice.
func mergeBoxes(boxes []geom.Rect, stack bool) []geom.Rect {
	boxes = mergeRows(boxes)
	if stack {
		// Merging the rows of the transposed boxes merges the columns.
		boxes = transposed(mergeRows(transposed(boxes)))
	}
	return boxes
}

// mergeRows joins boxes with the same top and bottom that touch or overlap.
func mergeRows(boxes []geom.Rect) []geom.Rect {
	slices.SortFunc(boxes, func(a, b geom.Rect) int {
		switch {
		case a.Min.Y != b.Min.Y:
			return cmp.Compare(a.Min.Y, b.Min.Y)
		case a.Max.Y != b.Max.Y:
			return cmp.Compare(a.Max.Y, b.Max.Y)
		}
		return cmp.Compare(a.Min.X, b.Min.X)
	})
	merged := boxes[:0]
	for _, box := range boxes {
		n := len(merged) - 1
		sameRow := n >= 0 && merged[n].Min.Y == box.Min.Y && merged[n].Max.Y == box.Max.Y
		if sameRow && box.Min.X <= merged[n].Max.X {
			merged[n].Max.X = max(merged[n].Max.X, box.Max.X)
		} else {
			merged = append(merged, box)
		}
	}
	return merged
}

func transposed(boxes []geom.Rect) []geom.Rect {
	for i, b := range boxes {
		boxes[i] = geom.Rect{Min: geom.Vec2{X: b.Min.Y, Y: b.Min.X}, Max: geom.Vec2{X: b.Max.Y, Y: b.Max.X}}
	}
	return boxes
}

// asBox returns the box that a polygon is, if it is an axis-aligned rectangle.
func asBox(points []geom.Vec2) (box geom.Rect, ok bool) {
	if len(points) != 4 {
		return box, false
	}
	for i := range points {
		if _, a, b := neighbours(points, i); a.X != b.X && a.Y != b.Y {
			return box, false
		}
	}
	return boundsOf(points), true
}
