package typeset

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// LayoutCache lays out text, and keeps recent results. Its zero value is ready.
//
// It remembers layouts in two generations. New ones, and old ones that are used
// again, go to the young generation; when that is full the old one is emptied
// and the two change places. So a steady text is shaped once, and texts that
// change for ever reuse the same memory.
type LayoutCache struct {
	young, old generation
	scratch    Layout
	paragraph  paragraph
	source     source
	wrapper    wrapper
}

// A generation is full at this many bytes of text beyond room for a few of its longest, or
// at this many layouts. Without that room, long texts would push each other out on every frame.
const (
	generationBytes   = 1 << 15
	generationLayouts = 1 << 11
)

type generation struct {
	layouts map[layoutKey]cachedLayout
	text    []byte // these three hold the slices of the layouts
	lines   []Line
	glyphs  []Glyph
	longest int // of its texts, in bytes
}

// layoutKey has no floats and no padding, so that a map hashes it in one go.
type layoutKey struct {
	family *Family
	hash   uint64
	width  uint32
	icons  uint32 // zero without markup
}

// Options say how to lay out a text.
type Options struct {
	Width  float32 // of the lines, or zero for no limit
	Markup bool
	// Icons must change whenever a result of [Family.IconWidth] may have.
	Icons uint64
}

type cachedLayout struct {
	Layout
	text []byte
}

// Get lays out a text. The result is good until the next call.
func (s *LayoutCache) Get(family *Family, text []byte, o Options) Layout {
	key := layoutKey{family: family, hash: xxh3.Hash(text), width: math.Float32bits(o.Width)}
	if o.Markup {
		key.icons = uint32(o.Icons)<<1 | 1
	}
	if r, ok := s.young.layouts[key]; ok && bytes.Equal(r.text, text) {
		return r.Layout
	}

	// Copy it from the old generation, whose memory may be reused below, or make it.
	l := &s.scratch
	*l = Layout{Lines: l.Lines[:0], glyphs: l.glyphs[:0]}
	if r, ok := s.old.layouts[key]; ok && bytes.Equal(r.text, text) {
		l.Lines = append(l.Lines, r.Lines...)
		l.glyphs = append(l.glyphs, r.glyphs...)
		l.Width = r.Width
	} else {
		s.layOut(family, text, o)
	}
	if len(s.young.text) >= generationBytes+3*s.young.longest || len(s.young.layouts) >= generationLayouts {
		s.young, s.old = s.old, s.young
		s.young.reset()
	}
	s.young.store(key, text, *l)
	return *l
}

// layOut shapes and wraps each paragraph of text into the scratch layout.
func (s *LayoutCache) layOut(family *Family, text []byte, o Options) {
	s.scratch.glyphs = slices.Grow(s.scratch.glyphs, utf8.RuneCount(text))
	s.source.reset(text, o.Markup)
	for more := true; more; {
		more = s.paragraph.decode(&s.source)
		s.paragraph.shape(family, text)
		s.wrapper.wrap(&s.scratch, &s.paragraph, family, o.Width)
	}
}

// Graphemes returns how many a text has, line ends and tags aside. No font has a say in that.
func (s *LayoutCache) Graphemes(text []byte, markup bool) int {
	s.source.reset(text, markup)
	for more := true; more; {
		more = s.paragraph.decode(&s.source)
	}
	return int(s.source.graphemes)
}

func (g *generation) reset() {
	clear(g.layouts)
	g.longest = 0
	g.text = g.text[:0]
	g.lines = g.lines[:0]
	g.glyphs = g.glyphs[:0]
}

func (g *generation) store(key layoutKey, text []byte, l Layout) {
	if g.layouts == nil {
		g.layouts = map[layoutKey]cachedLayout{}
	}
	g.longest = max(g.longest, len(text))
	l.Lines = copyInto(&g.lines, l.Lines)
	l.glyphs = copyInto(&g.glyphs, l.glyphs)
	g.layouts[key] = cachedLayout{l, copyInto(&g.text, text)}
}

// copyInto appends items to an arena and returns the copy.
func copyInto[T any](arena *[]T, items []T) []T {
	*arena = append(*arena, items...)
	return (*arena)[len(*arena)-len(items):]
}
