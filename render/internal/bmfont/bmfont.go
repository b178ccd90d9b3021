// Package bmfont reads the descriptions of AngelCode BMFont fonts, as text, XML or binary.
//
// The text and XML forms are the same records of named numbers, so both go through
// builder.add. The binary form is blocks of fixed layout.
package bmfont

import (
	"bytes"
	"errors"
	"fmt"
	"image"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/tidy"
)

// The limits of a font.
const (
	maxBytes  = 32 << 20
	maxPages  = 256
	maxLength = 1 << 15 // of any measure, in pixels
)

// Font is what a description says. Lengths are pixels of the pages.
type Font struct {
	Size       int // of the em
	LineHeight int
	Base       int // from the top of a line to its baseline
	// Packed says that each channel of a page holds glyphs of its own.
	Packed bool
	// Outlined says that a channel holds the outline in its lower half, and the glyph in its upper.
	Outlined bool
	Pages    []string // the images' names, from the description's folder
	Chars    map[rune]Char
	Kerning  map[[2]rune]int
}

// Char is the picture of a character.
type Char struct {
	Page    int
	Channel int // 1 blue, 2 green, 4 red, 8 alpha, or their sum
	Src     image.Rectangle
	Offset  image.Point // from the pen, at the top of the line, to the corner of Src
	Advance int
}

const magic = "BMF"

// Is reports whether a file starts as a description does.
func Is(data []byte) bool {
	if bytes.HasPrefix(data, []byte(magic)) {
		return true
	}
	head := bytes.TrimSpace(tidy.Text(data[:min(len(data), 4096)]))
	if bytes.HasPrefix(head, []byte("<")) {
		return bytes.Contains(head, []byte("<font")) && bytes.Contains(head, []byte("<common"))
	}
	return bytes.HasPrefix(head, []byte("info")) || bytes.HasPrefix(head, []byte("common"))
}

// Decode parses a description. Its error is an [*asset.Error] with the given name.
func Decode(name string, data []byte) (*Font, error) {
	if len(data) > maxBytes {
		return nil, asset.Errorf(name, 0, "is larger than the limit of %d MiB for a BMFont", maxBytes>>20)
	}
	b := builder{Font: Font{Chars: map[rune]Char{}, Kerning: map[[2]rune]int{}}}
	var line int
	var err error
	if bytes.HasPrefix(data, []byte(magic)) {
		err = b.readBinary(data[len(magic):])
	} else if text := tidy.Text(data); bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) {
		line, err = b.readXML(text)
	} else {
		line, err = b.readText(string(text))
	}
	if err == nil {
		line = 0
		err = b.finish()
	}
	if err != nil {
		return nil, &asset.Error{File: name, Line: line, Err: err}
	}
	return &b.Font, nil
}

// builder gathers a font from any of the forms.
type builder struct {
	Font
	outline      int
	alphaContent int
	promised     int // the count of characters that the file states
	listed       int
}

// glyphAndOutline is the code for a channel that holds both.
const glyphAndOutline = 2

func (b *builder) addPage(id int, file string) error {
	if id < 0 || id >= maxPages {
		return fmt.Errorf("page %d is not from 0 to %d", id, maxPages-1)
	}
	for len(b.Pages) <= id {
		b.Pages = append(b.Pages, "")
	}
	b.Pages[id] = file
	return nil
}

func (b *builder) addChar(id rune, c Char) {
	b.listed++
	if id >= 0 { // -1 is the font's picture for what it lacks, where fallbacks do better
		b.Chars[id] = c
	}
}

// finish checks that the parts fit together.
func (b *builder) finish() error {
	switch {
	case b.LineHeight <= 0:
		return errors.New(`it gives no line height: "common" is missing, or its lineHeight is not above 0`)
	case len(b.Chars) == 0:
		return errors.New("it has no characters")
	case b.listed+1 < b.promised: // some tools count one too many
		return fmt.Errorf("it is cut short: it has %d of its %d characters", b.listed, b.promised)
	}
	stray := rune(-1)
	for id, c := range b.Chars {
		if c.Page < 0 || c.Page >= len(b.Pages) || b.Pages[c.Page] == "" {
			stray = max(stray, id)
		}
	}
	if stray >= 0 {
		return fmt.Errorf("character %d is on page %d, which has no file", stray, b.Chars[stray].Page)
	}

	// The sign of the size only says how the tool was asked for it.
	b.Size = max(b.Size, -b.Size)
	if b.Size == 0 {
		b.Size = b.LineHeight
	}
	b.Outlined = b.outline > 0 && b.alphaContent == glyphAndOutline
	return nil
}
