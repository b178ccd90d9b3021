package asefile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"
)

var errCutShort = errors.New("the Aseprite document is cut short")

func damaged(format string, args ...any) error {
	return fmt.Errorf("the Aseprite document is damaged: "+format, args...)
}

// cursor reads little-endian fields. Past the end it gives zeros, and notes that.
type cursor struct {
	data  []byte
	short bool
}

func (c *cursor) take(n int64) []byte {
	if n < 0 || n > int64(len(c.data)) {
		c.short = true
		c.data = nil
		return make([]byte, 4)
	}
	taken := c.data[:n]
	c.data = c.data[n:]
	return taken
}

func (c *cursor) byte() uint8   { return c.take(1)[0] }
func (c *cursor) word() int     { return int(binary.LittleEndian.Uint16(c.take(2))) }
func (c *cursor) signed() int   { return int(int16(c.word())) }
func (c *cursor) dword() uint32 { return binary.LittleEndian.Uint32(c.take(4)) }
func (c *cursor) long() int     { return int(int32(c.dword())) }
func (c *cursor) text() string  { return string(c.take(int64(c.word()))) }

func (c *cursor) size() image.Point { return image.Pt(c.word(), c.word()) }

func (c *cursor) rect() image.Rectangle {
	corner := image.Pt(c.long(), c.long())
	return image.Rectangle{Min: corner, Max: corner.Add(image.Pt(c.long(), c.long()))}
}

// parser holds what one chunk leaves for those after it.
type parser struct {
	*File
	frame Frame
	// hasNewPalette says to pass over the old forms, which are written beside it.
	hasNewPalette bool
	// ownsPalette says that no earlier frame shares that of frame.
	ownsPalette bool
	// owners take the texts of the next user data chunks, in turn.
	owners []*string
}

// Parse reads a document's structure. Its error reads well after a file's name.
func Parse(data []byte) (*File, error) {
	const headerSize = 128
	if len(data) < headerSize {
		return nil, errCutShort
	}
	header := cursor{data: data[6:headerSize]}
	count := header.word()
	f := &File{Size: header.size(), tilesets: map[uint32]*bitmap{}}
	bits := header.word()
	f.depth = bits / 8
	f.flags = header.dword()
	speed := header.word()
	header.take(8)
	f.transparent = header.byte()
	switch {
	case count == 0 || area(f.Size) == 0:
		return nil, damaged("it has %d frames of %d x %d px", count, f.Size.X, f.Size.Y)
	case bits != 8 && bits != 16 && bits != 32:
		return nil, damaged("it has %d bits in a pixel", bits)
	case area(f.Size) > maxPixels:
		return nil, tooLarge("the canvas", f.Size)
	}

	p := parser{File: f, frame: Frame{palette: new(palette)}}
	body := cursor{data: data[headerSize:]}
	for range count {
		frame := cursor{data: body.take(int64(body.dword()) - 4)}
		if body.short {
			return nil, errCutShort
		}
		if err := p.readFrame(&frame, speed); err != nil {
			return nil, err
		}
	}
	f.fitTags()
	return f, f.checkWork()
}

func tooLarge(what string, size image.Point) error {
	return fmt.Errorf("%s is %d x %d px; the limit is %d million pixels", what, size.X, size.Y, maxPixels/1_000_000)
}

// readFrame adds a frame. One with no time of its own lasts for speed milliseconds.
func (p *parser) readFrame(c *cursor, speed int) error {
	const frameMagic = 0xf1fa
	number := len(p.Frames) + 1 // as the editor counts
	if c.word() != frameMagic {
		return damaged("frame %d has no header", number)
	}
	oldCount := uint32(c.word())
	milliseconds := cmp.Or(c.word(), speed, 100)
	c.take(2)
	count := cmp.Or(c.dword(), oldCount)

	p.frame = Frame{Duration: time.Duration(milliseconds) * time.Millisecond, palette: p.frame.palette}
	p.ownsPalette = false
	for range count {
		chunk := cursor{data: c.take(int64(c.dword()) - 4)}
		if c.short {
			return damaged("a chunk runs past the end of frame %d", number)
		}
		kind := chunk.word()
		err := p.readChunk(kind, &chunk)
		if chunk.short {
			return damaged("a chunk of type %#04x in frame %d is too short", kind, number)
		}
		if err != nil {
			return err
		}
	}
	slices.SortStableFunc(p.frame.cels, func(a, b cel) int { return a.layer.index - b.layer.index })
	p.Frames = append(p.Frames, p.frame)
	return nil
}

// checkWork sees that each tile map has its tiles, and that painting would not take too long.
func (f *File) checkWork() error {
	var work int64
	for _, set := range f.tilesets {
		work += area(set.size)
	}
	for _, frame := range f.Frames {
		cels := frame.shownCels()
		work += f.groupWork(cels, 0)
		for _, c := range cels {
			if c.content.tiles != nil && f.tilesets[c.layer.tileset] == nil {
				return fmt.Errorf("the tiles of layer %q are not in the document: embed its tileset", c.layer.name)
			}
			work += area(c.content.size)
			if c.content.tiles != nil {
				work += area(f.Size)
			}
		}
	}
	if work > maxWork {
		return fmt.Errorf("the cels of all frames hold %d million pixels; the limit is %d million", work/1_000_000, maxWork/1_000_000)
	}
	return nil
}

// groupWork returns the pixels of the groups that are painted apart, from some depth of nesting in.
func (f *File) groupWork(cels []cel, depth int) (work int64) {
	for _, s := range f.plan(cels, depth) {
		if s.group != nil {
			work += area(f.groupBounds(s.cels).Size()) + f.groupWork(s.cels, depth+1)
		}
	}
	return work
}

// fitTags holds the tags within the timeline, as the editor does.
func (f *File) fitTags() {
	for i := range f.Tags {
		t := &f.Tags[i]
		t.To = min(t.To, len(f.Frames)-1)
		t.From = min(t.From, t.To)
	}
}
