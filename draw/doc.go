// Package draw describes a picture as a [List] of quads and triangles, and
// paints such a list without a GPU.
//
//   - Pictures to draw: [ImageOf], [NewImage]. Pictures to draw on: [NewTarget].
//   - Sprites and tiles: [List.Image], [List.Quad], and [List.Quads] for crowds.
//   - Shapes: [List.Rect], [List.Line], [List.Circle], [List.Polygon].
//   - More geometry: [List.Mesh], [List.Strip], [List.NineSlice], [List.Masked].
//   - Where they go: [List.Transform], [List.Clip] and [List.Target], between
//     [List.Push] and [List.Pop].
//   - Shaders: [NewShader], [NewMaterial], [List.Material] and [List.Values].
//   - Pixels: [Software]. Package window paints the same list on the GPU.
//
// # Alpha
//
// Every [Color] has straight alpha, as in a PNG file or a paint program: red at
// half strength is 0xff000080. Pixels are held and blended premultiplied, as in
// [image.RGBA], and without gamma correction. The package converts.
//
// # Pixels
//
// Pixel (x, y) covers the square from (x, y) to (x+1, y+1), and is painted if
// its centre is inside a shape. Shapes that share an edge neither overlap nor
// leave a gap, and a quad never shows texels from outside its source rectangle.
// So tiles have no seams at any zoom, and tile sheets need no padding.
package draw
