// Package typeset turns strings into placed glyphs, and glyphs into pictures.
//
// A [LayoutCache] shapes and wraps text in a [Family] of faces, and remembers recent
// results. An [Atlas] rasterizes glyphs into shared images. Both have a fixed
// budget of memory. Lengths in a layout are in ems, so one layout serves every
// size and zoom.
//
// A paragraph goes through decode.go (markup, normal form, graphemes), shape.go (faces,
// directions, glyphs) and wrap.go (lines).
package typeset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/linked"
	"github.com/shoal/shoal/internal/sniff"
	"github.com/shoal/shoal/render/internal/bmfont"
)

// Font is a parsed font file. It never changes, so goroutines may share it.
type Font struct {
	tables *font.Font
	bitmap *bitmapFont // in place of tables
	// plain says that it has no rules for shaping, no marks and no script that joins.
	plain bool
}

// Read reads a TrueType or OpenType font, the first of a collection, or a BMFont.
func Read(fsys fs.FS, name string) (*Font, error) {
	data, err := asset.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	if bmfont.Is(data) {
		return readBitmapFont(fsys, name, data)
	}
	switch string(data[:min(4, len(data))]) {
	case "\x00\x01\x00\x00", "true", "OTTO", "ttcf":
	default:
		return nil, asset.Errorf(name, 0, "is %s, not a TTF or OTF font, or a BMFont", sniff.Kind(data))
	}
	if !linked.Fonts {
		return nil, &asset.Error{File: name, Err: linked.ErrLeftOut}
	}
	f, err := Parse(data)
	if err != nil {
		return nil, asset.Errorf(name, 0, "the font is damaged or cut short: %w", err)
	}
	return f, nil
}

// ParsePlain is [Parse] for a font in which each character has its own glyph, whatever its neighbours.
func ParsePlain(data []byte) (*Font, error) {
	f, err := Parse(data)
	if err == nil {
		f.plain = true
	}
	return f, err
}

// Parse parses the bytes of a font file.
func Parse(data []byte) (f *Font, err error) {
	defer func() {
		if r := recover(); r != nil { // the parser trusts some offsets
			f, err = nil, fmt.Errorf("%v", r)
		}
	}()
	if err := checkTables(data); err != nil {
		return nil, err
	}
	loaders, err := opentype.NewLoaders(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	tables, err := font.NewFont(loaders[0])
	if err != nil {
		return nil, err
	}
	if tables.Upem() == 0 {
		return nil, errors.New("it has no size")
	}
	f = &Font{tables: tables}
	// Read now what every text needs, so that damage there is an error of the load.
	NewFace(f).outlines.HorizontalAdvance(0)
	return f, nil
}

// checkTables makes sure that each table lies within the file. The parser would
// allocate whatever length is claimed, and pass over a table that it cannot read.
func checkTables(data []byte) error {
	// The table directory is a header, with the count of tables at byte 4, and a record
	// for each: tag, checksum, offset, length. In a collection, byte 12 has its offset.
	const header, record = 12, 16
	be := binary.BigEndian
	index := data
	if len(data) >= 16 && string(data[:4]) == "ttcf" {
		index = data[min(int64(be.Uint32(data[12:])), int64(len(data))):]
	}
	if len(index) < header || len(index) < header+record*int(be.Uint16(index[4:])) {
		return errors.New("its list of tables is incomplete")
	}
	for i := range int(be.Uint16(index[4:])) {
		table := index[header+record*i:]
		if int64(be.Uint32(table[8:]))+int64(be.Uint32(table[12:])) > int64(len(data)) {
			return fmt.Errorf("its table %q ends past the end of the file", table[:4])
		}
	}
	return nil
}
