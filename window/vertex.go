//go:build !headless

package window

import (
	"unsafe"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// vertex is an ebiten.Vertex whose fields are grouped, so that each group is
// copied with one instruction.
type vertex struct {
	pos, src geom.Vec2
	tint     [4]float32 // premultiplied, from 0 to 1
	limits   [4]float32 // the centres of the first and last texels that may be read
}

// The two types are each twelve float32, in the same order, or this does not compile.
var _ = [1]struct{}{}[unsafe.Sizeof(vertex{})^unsafe.Sizeof(ebiten.Vertex{})|
	unsafe.Offsetof(vertex{}.src)^unsafe.Offsetof(ebiten.Vertex{}.SrcX)|
	unsafe.Offsetof(vertex{}.tint)^unsafe.Offsetof(ebiten.Vertex{}.ColorR)|
	unsafe.Offsetof(vertex{}.limits)^unsafe.Offsetof(ebiten.Vertex{}.Custom0)]

// verticesOf returns the same memory as Ebitengine's type. That is safe because the
// layouts are equal, as checked above, and hold no pointers.
func verticesOf(shapes [][4]vertex) []ebiten.Vertex {
	return unsafe.Slice((*ebiten.Vertex)(unsafe.Pointer(unsafe.SliceData(shapes))), 4*len(shapes))
}

// hashFactor is 2⁶⁴ divided by the square of the golden ratio, for Fibonacci hashing.
const hashFactor = 0x61c8864680b583eb

// hashOf spreads images by their addresses. The number is never a pointer again.
func hashOf(img *draw.Image) uint64 { return uint64(uintptr(unsafe.Pointer(img))) * hashFactor }
