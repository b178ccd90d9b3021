// Package aseprite reads sprite sheets: Aseprite's own documents, the JSON that it exports,
// and TexturePacker's atlases in the same JSON.
//
// Start with [Read]. To play a sheet on an entity there is no need to call this
// package: give its id to a render.Animation.
package aseprite

import (
	"image"
	"slices"
	"time"
)

// Sheet says where the frames of a sprite lie in an image, and how they play.
type Sheet struct {
	// Image is the name of the picture, in the file system of the sheet. If no file holds
	// all frames upright, it is the sheet's own name and "#frames", which [ReadImage] reads.
	Image string
	// Frames are in the order of the timeline. There is at least one.
	Frames []Frame
	Tags   []Tag
	// Clips are those of a packer's atlas: the animations that it lists, each frame by its name
	// with and without the extension, and each run such as "walk_1", "walk_2" as "walk".
	Clips  []Clip
	Slices []Slice
	// Warnings are faults that the reader worked around.
	Warnings []error
}

// Frame is one picture of a sheet. Lengths are pixels.
type Frame struct {
	Name string
	// Src is the part of the image to draw. It is empty for a frame that the export left out.
	Src image.Rectangle
	// Size is the size of the frame before its empty border was trimmed, and
	// Offset is where Src lies within that size.
	Size, Offset image.Point
	// Duration is at least a millisecond.
	Duration time.Duration
}

// Direction is the way in which a tag runs through its frames.
type Direction uint8

// The directions. A ping-pong goes there and back, and shows each end once.
const (
	Forward Direction = iota
	Reverse
	PingPong
	PingPongReverse
)

// Tag is a named animation.
type Tag struct {
	Name string
	// From and To are the indexes of its first and last frames.
	From, To  int
	Direction Direction
	// Repeat is the number of passes to play, or 0 for no end. Each way of a
	// ping-pong is a pass.
	Repeat int
	// Data is the text that the artist attached.
	Data string
}

// Cycle returns the indexes of the frames that the tag shows before it starts
// over: 0 1 2 1 for a ping-pong from 0 to 2.
func (t Tag) Cycle() []int {
	var order []int
	for i := t.From; i <= t.To; i++ {
		order = append(order, i)
	}
	if t.Direction == Reverse || t.Direction == PingPongReverse {
		slices.Reverse(order)
	}
	if t.Direction == PingPong || t.Direction == PingPongReverse {
		for i := len(order) - 2; i > 0; i-- {
			order = append(order, order[i])
		}
	}
	return order
}

// Clip is a named list of frames.
type Clip struct {
	Name string
	// Frames are indexes in the sheet. There is at least one.
	Frames []int
}

// Slice is a named region of the sprite, such as a hit box.
type Slice struct {
	Name string
	// Data is the text that the artist attached.
	Data string
	// Keys are in the order of their frames. Each holds until the next.
	Keys []SliceKey
}

// SliceKey is the shape of a slice from one frame on.
type SliceKey struct {
	Frame int
	// Bounds lies within the untrimmed frame.
	Bounds image.Rectangle
	// Center is the middle of a nine-patch, if any. It and Pivot are relative
	// to the corner of Bounds.
	Center image.Rectangle
	Pivot  image.Point
}
