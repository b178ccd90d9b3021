package tiled

import (
	"bytes"
	"compress/lzw"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/shoal/shoal/internal/wire"
)

// An encoded map is the byte 1, and then, compressed by LZW (least significant bit first,
// 8-bit literals), in the forms of package wire:
//
//	text    a storedMap, as JSON
//	texts   for each embedded image: its pixels, as 8-bit RGBA without premultiplying
//	chunks  for each layer: a count, and for each chunk its x and y, and its 256 GIDs
//
// Saves hold this, so the names of the fields of Map and its parts are part of the format.
// LZW has one result for each input, which a world's hash needs.
const encodingVersion = 1

// The stored types replace pointers by numbers: a field hides the embedded one of its name.
// Images and layers count from 1, so that 0 is none.
type (
	storedMap struct {
		Map
		Tilesets []storedTileset
		Layers   []storedLayer
		Images   []storedImage
		Warnings struct{} `json:",omitzero"`
	}
	storedTileset struct {
		Tileset
		Image int
		Tiles []storedTile
	}
	storedLayer struct {
		Layer
		Parent, Image int
	}
	storedTile struct {
		ID          int
		Image       int
		Src         [4]int
		Class       string        `json:",omitzero"`
		Frames      []storedFrame `json:",omitzero"`
		Shapes      []*Object     `json:",omitzero"`
		Properties  Properties    `json:",omitzero"`
		Probability float32
	}
	storedFrame struct {
		ID       int
		Duration time.Duration
	}
	storedImage struct {
		Path     string
		ColorKey color.NRGBA
		Embedded bool
		Size     image.Point
	}
)

// Encode returns a whole map as bytes for [Decode], the same on every CPU. An image that
// fsys has is named, and any other is embedded. Warnings are left out.
func Encode(fsys fs.FS, m *Map) ([]byte, error) {
	e := encoder{fsys: fsys, numbers: map[*Image]int{nil: 0}}
	stored := storedMap{Map: *m}
	stored.Path = portable(m.Path)
	for _, s := range m.Tilesets {
		stored.Tilesets = append(stored.Tilesets, e.tileset(s))
	}
	for _, l := range m.Layers {
		layer := storedLayer{*l, slices.Index(m.Layers, l.Parent) + 1, e.image(l.Image)}
		layer.Objects = portableObjects(l.Objects)
		stored.Layers = append(stored.Layers, layer)
	}
	stored.Images = e.images
	header, err := json.Marshal(stored)
	if err != nil {
		return nil, fmt.Errorf("%s: the map cannot be stored: %w", m.Path, err)
	}

	var body wire.Writer
	body.Text(string(header))
	body = append(body, e.pixels...)
	for _, l := range m.Layers {
		writeCells(&body, &l.Cells)
	}
	if len(body) > maxEncodedSize {
		return nil, fmt.Errorf("%s: the map takes %d MiB to store, past the limit of %d", m.Path, len(body)>>20, maxEncodedSize>>20)
	}

	out := bytes.NewBuffer([]byte{encodingVersion})
	compressor := lzw.NewWriter(out, lzw.LSB, 8)
	if _, err := compressor.Write(body); err != nil {
		return nil, err
	}
	err = compressor.Close()
	return out.Bytes(), err
}

type encoder struct {
	fsys    fs.FS
	numbers map[*Image]int
	images  []storedImage
	pixels  wire.Writer
}

func (e *encoder) tileset(s *Tileset) storedTileset {
	stored := storedTileset{Tileset: *s, Image: e.image(s.Image)}
	stored.Path = portable(s.Path)
	for _, t := range s.Tiles {
		tile := storedTile{
			ID: t.ID, Image: e.image(t.Image), Src: [4]int{t.Src.Min.X, t.Src.Min.Y, t.Src.Dx(), t.Src.Dy()},
			Class: t.Class, Shapes: portableObjects(t.Shapes), Properties: t.Properties, Probability: t.Probability,
		}
		for _, f := range t.Frames {
			tile.Frames = append(tile.Frames, storedFrame{f.Tile.ID, f.Duration})
		}
		stored.Tiles = append(stored.Tiles, tile)
	}
	return stored
}

// image returns the number of an image, which it stores the first time.
func (e *encoder) image(img *Image) int {
	if n, ok := e.numbers[img]; ok {
		return n
	}
	bounds := img.Pixels.Bounds()
	stored := storedImage{Path: img.Path, ColorKey: img.colorKey, Size: bounds.Size()}
	file, err := readNamedImage(e.fsys, stored)
	if err != nil || !reflect.DeepEqual(file.Pixels, img.Pixels) {
		stored.Embedded = true
		stored.Path = portable(img.Path)
		plain := image.NewNRGBA(image.Rectangle{Max: stored.Size})
		draw.Draw(plain, plain.Rect, img.Pixels, bounds.Min, draw.Src)
		e.pixels.Text(string(plain.Pix))
	}
	e.images = append(e.images, stored)
	e.numbers[img] = len(e.images)
	return len(e.images)
}

func isAmongFiles(name string) bool { return fs.ValidPath(name) && !strings.ContainsAny(name, `:\`) }

// portable leaves out the folders of a file that is not among the game's. They differ from
// machine to machine, and are no business of whoever gets a save.
func portable(name string) string {
	if isAmongFiles(name) {
		return name
	}
	return name[strings.LastIndexAny(name, `/:\`)+1:]
}

// portableObjects returns copies of objects, whose files are [portable].
func portableObjects(objects []*Object) []*Object {
	copies := slices.Clone(objects)
	for i, o := range objects {
		copies[i] = new(*o)
		copies[i].File = portable(o.File)
	}
	return copies
}

// readNamedImage reads an image from among the game's files. It follows no name that leads
// out of them, since the name may come from a save or a server.
func readNamedImage(fsys fs.FS, stored storedImage) (*Image, error) {
	if !isAmongFiles(stored.Path) {
		return nil, fmt.Errorf("the image %q is not among the game's files", stored.Path)
	}
	r := newReader(fsys, "a map made in play")
	top := &element{file: r.m.Path}
	_, data, ok := r.read(top, "image", stored.Path)
	if !ok {
		return nil, r.err
	}
	img := r.decode(top, fmt.Sprintf("image %q", stored.Path), imageKey{stored.Path, stored.ColorKey}, data)
	return img, r.err
}

func writeCells(w *wire.Writer, cells *Cells) {
	grid := cells.grid()
	w.Len(grid.Len())
	for _, at := range grid.Chunks() {
		w.Int(int64(at.X))
		w.Int(int64(at.Y))
		for _, gid := range grid.Chunk(at) {
			w.Uint(uint64(gid))
		}
	}
}
