package typeset

import (
	"bytes"

	"github.com/go-text/typesetting/segmenter"
	"github.com/zeebo/xxh3"
)

// Setter lays out text. Its zero value is ready.
//
// It remembers layouts in two generations. New ones, and old ones that are used
// again, go to the young generation; when that is full the old one is emptied
// and the two change places. So a steady text is shaped once, and texts that
// change for ever reuse the same memory.
type Setter struct {
	young, old generation
	scratch    Layout
	paragraph  paragraph
	breaks     segmenter.Segmenter
}

// A generation is full at this many bytes of text, or this many layouts.
const (
	generationBytes   = 1 << 15
	generationLayouts = 1 << 11
)

type generation struct {
	layouts map[layoutKey]remembered
	text    []byte // these three hold the slices of the layouts
	lines   []Line
	glyphs  []Glyph
}

type layoutKey struct {
	family *Family
	hash   uint64
	width  float32
}

type remembered struct {
	Layout
	text []byte
}

// Set lays out text in lines no wider than width, which is zero for no limit.
// The result is good until the next call.
func (s *Setter) Set(family *Family, text []byte, width float32) Layout {
	key := layoutKey{family, xxh3.Hash(text), width}
	if r, ok := s.young.layouts[key]; ok && bytes.Equal(r.text, text) {
		return r.Layout
	}
	l := &s.scratch
	l.Lines, l.glyphs, l.Width = l.Lines[:0], l.glyphs[:0], 0
	if r, ok := s.old.layouts[key]; ok && bytes.Equal(r.text, text) {
		l.Lines, l.glyphs, l.Width = append(l.Lines, r.Lines...), append(l.glyphs, r.glyphs...), r.Width
	} else {
		s.set(family, text, width)
	}
	if len(s.young.text) >= generationBytes || len(s.young.layouts) >= generationLayouts {
		s.young, s.old = s.old, s.young
		s.young.empty()
	}
	s.young.keep(key, text, *l)
	return *l
}

func (s *Setter) set(family *Family, text []byte, width float32) {
	for start, more := 0, true; more; {
		var line []byte
		line, _, more = bytes.Cut(text[start:], []byte{'\n'})
		s.paragraph.shape(family, line, start)
		s.scratch.add(&s.paragraph, &s.breaks, width, start, start+len(line))
		start += len(line) + 1
	}
}

func (g *generation) empty() {
	clear(g.layouts)
	g.text, g.lines, g.glyphs = g.text[:0], g.lines[:0], g.glyphs[:0]
}

func (g *generation) keep(key layoutKey, text []byte, l Layout) {
	if g.layouts == nil {
		g.layouts = map[layoutKey]remembered{}
	}
	l.Lines, l.glyphs = copyInto(&g.lines, l.Lines), copyInto(&g.glyphs, l.glyphs)
	g.layouts[key] = remembered{l, copyInto(&g.text, text)}
}

// copyInto appends items to an arena and returns the copy.
func copyInto[T any](arena *[]T, items []T) []T {
	*arena = append(*arena, items...)
	return (*arena)[len(*arena)-len(items):]
}
