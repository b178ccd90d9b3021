package asefile

import (
	"fmt"
	"image"
	"image/color"
	"slices"
)

// The types of chunk that matter here. Others, such as colour profiles, are skipped.
const (
	oldPaletteChunk = 0x0004
	vgaPaletteChunk = 0x0011 // its channels have six bits
	layerChunk      = 0x2004
	celChunk        = 0x2005
	tagsChunk       = 0x2018
	paletteChunk    = 0x2019
	userDataChunk   = 0x2020
	sliceChunk      = 0x2022
	tilesetChunk    = 0x2023
)

func (p *parser) readChunk(kind int, c *cursor) error {
	if kind == userDataChunk {
		p.readUserData(c)
		return nil
	}
	p.owners = nil
	switch kind {
	case oldPaletteChunk, vgaPaletteChunk:
		p.readOldPalette(c, kind == vgaPaletteChunk)
	case paletteChunk:
		p.readPalette(c)
	case layerChunk:
		return p.readLayer(c)
	case celChunk:
		return p.readCel(c)
	case tagsChunk:
		p.readTags(c)
	case sliceChunk:
		p.readSlice(c)
	case tilesetChunk:
		return p.readTileset(c)
	}
	return nil
}

func (p *parser) readUserData(c *cursor) {
	const hasText = 1
	if len(p.owners) == 0 {
		return
	}
	if c.dword()&hasText != 0 {
		*p.owners[0] = c.text()
	}
	p.owners = p.owners[1:]
}

// setColor changes the palette from this frame on.
func (p *parser) setColor(index int, c color.NRGBA) {
	if p.depth != 1 || index < 0 || index >= len(p.frame.palette) {
		return
	}
	if !p.ownsPalette {
		p.frame.palette = new(*p.frame.palette)
		p.ownsPalette = true
	}
	p.frame.palette[index] = c
}

func (p *parser) readOldPalette(c *cursor, sixBits bool) {
	if p.hasNewPalette {
		return
	}
	channel := func() uint8 {
		v := c.byte()
		if sixBits {
			return v<<2 | v>>4
		}
		return v
	}
	index := 0
	for packets := c.word(); packets > 0 && !c.short; packets-- {
		index += int(c.byte())
		count := int(c.byte()-1) + 1 // 0 means 256
		for range count {
			p.setColor(index, color.NRGBA{R: channel(), G: channel(), B: channel(), A: 255})
			index++
		}
	}
}

func (p *parser) readPalette(c *cursor) {
	const hasName = 1
	p.hasNewPalette = true
	c.take(4)
	first := c.long()
	last := c.long()
	c.take(8)
	for i := first; i <= last && !c.short; i++ {
		flags := c.word()
		p.setColor(i, color.NRGBA{R: c.byte(), G: c.byte(), B: c.byte(), A: c.byte()})
		if flags&hasName != 0 {
			c.text()
		}
	}
}

func (p *parser) readLayer(c *cursor) error {
	const visible, background, reference = 1, 8, 64
	const tileMapLayer = 2
	flags := c.word()
	kind := c.word()
	level := c.word()
	c.take(4)
	l := &layer{index: len(p.layers), mode: blendMode(c.word()), opacity: c.byte()}
	c.take(3)
	l.name = c.text()
	if kind == tileMapLayer {
		l.tileset = c.dword()
	}
	l.background = flags&background != 0
	l.shown = flags&visible != 0 && flags&reference == 0
	if p.flags&hasLayerOpacity == 0 || l.background {
		l.opacity = 255
	}

	// The layer before this one is its group, or lies in its elder sibling, or is that.
	var before []*layer
	if l.index > 0 {
		last := p.layers[l.index-1]
		before = append(slices.Clone(last.groups), last)
	}
	switch {
	case l.mode > divide:
		return fmt.Errorf("layer %q has the unknown blend mode %d", l.name, l.mode)
	case level > maxNesting:
		return fmt.Errorf("layer %q is in more than %d groups", l.name, maxNesting)
	case level > len(before):
		return damaged("layer %q is in a group that is missing", l.name)
	case level < len(before):
		l.rank = before[level].rank + 1
	}
	l.groups = before[:level]
	if level > 0 && !l.groups[level-1].shown {
		l.shown = false
	}
	p.layers = append(p.layers, l)
	return nil
}

func (p *parser) readCel(c *cursor) error {
	const raw, linked, compressed, tileMap = 0, 1, 2, 3
	index := c.word()
	if index >= len(p.layers) {
		return damaged("frame %d has a cel of layer %d, which is missing", len(p.Frames)+1, index+1)
	}
	made := cel{layer: p.layers[index], at: image.Pt(c.signed(), c.signed()), opacity: c.byte()}
	kind := c.word()
	made.z = c.signed()
	c.take(5)
	what := func() string { return fmt.Sprintf("the cel of layer %q in frame %d", made.layer.name, len(p.Frames)+1) }

	switch kind {
	case linked:
		made.content = p.contentOf(c.word(), index)
		if made.content == nil {
			return damaged("%s is linked to none", what())
		}
		p.frame.cels = append(p.frame.cels, made)
		return nil
	case raw, compressed:
		made.content = &bitmap{size: c.size(), unit: p.depth, compressed: kind == compressed}
	case tileMap:
		made.content = &bitmap{size: c.size(), unit: c.word() / 8, compressed: true}
		made.content.tiles = &tileBits{id: c.dword(), flipX: c.dword(), flipY: c.dword(), diagonal: c.dword()}
		c.take(10)
		if !slices.Contains([]int{1, 2, 4}, made.content.unit) {
			return damaged("%s has tile numbers of %d bytes", what(), made.content.unit)
		}
	default:
		return fmt.Errorf("%s is of the unknown type %d", what(), kind)
	}
	made.content.data = c.data
	p.frame.cels = append(p.frame.cels, made)
	return made.content.check(what)
}

// contentOf returns what a layer shows in an earlier frame, or nil.
func (p *parser) contentOf(frame, layer int) *bitmap {
	if frame >= len(p.Frames) {
		return nil
	}
	cels := p.Frames[frame].cels
	i, found := slices.BinarySearchFunc(cels, layer, func(c cel, layer int) int { return c.layer.index - layer })
	if !found {
		return nil
	}
	return cels[i].content
}

// check refuses a bitmap that is too large, or larger than its data could be.
func (b *bitmap) check(what func() string) error {
	const maxDeflateRatio = 1032 // a run of 258 bytes takes two bits at least
	most := int64(len(b.data))
	if b.compressed {
		most *= maxDeflateRatio
	}
	switch {
	case area(b.size) > maxPixels:
		return tooLarge(what(), b.size)
	case area(b.size)*int64(b.unit) > most:
		return damaged("%s has too little data for %d x %d", what(), b.size.X, b.size.Y)
	}
	return nil
}

func (p *parser) readTileset(c *cursor) error {
	const external, embedded = 1, 2
	id := c.dword()
	flags := c.dword()
	count := int64(c.dword())
	tile := c.size()
	c.take(16)
	name := c.text()
	if flags&external != 0 {
		c.take(8)
	}
	if flags&embedded == 0 {
		return nil
	}
	if area(tile) == 0 || count*int64(tile.Y) > maxPixels {
		return damaged("tileset %q has %d tiles of %d x %d px", name, count, tile.X, tile.Y)
	}
	set := &bitmap{size: image.Pt(tile.X, tile.Y*int(count)), unit: p.depth, compressed: true, tileHeight: tile.Y}
	set.data = c.take(int64(c.dword()))
	p.tilesets[id] = set
	return set.check(func() string { return fmt.Sprintf("tileset %q", name) })
}

func (p *parser) readTags(c *cursor) {
	const directions = 4
	first := len(p.Tags)
	count := c.word()
	c.take(8)
	for ; count > 0 && !c.short; count-- {
		t := Tag{From: c.word(), To: c.word(), Direction: c.byte(), Repeat: c.word()}
		c.take(10)
		t.Name = c.text()
		if t.Direction >= directions { // the editor plays it forward
			t.Direction = 0
		}
		p.Tags = append(p.Tags, t)
	}
	for i := first; i < len(p.Tags); i++ {
		p.owners = append(p.owners, &p.Tags[i].Data)
	}
}

func (p *parser) readSlice(c *cursor) {
	const nineSlice, hasPivot = 1, 2
	count := c.dword()
	flags := c.dword()
	c.take(4)
	s := Slice{Name: c.text()}
	for ; count > 0 && !c.short; count-- {
		key := SliceKey{Frame: c.long(), Bounds: c.rect()}
		if flags&nineSlice != 0 {
			key.Center = c.rect()
		}
		if flags&hasPivot != 0 {
			key.Pivot = image.Pt(c.long(), c.long())
		}
		s.Keys = append(s.Keys, key)
	}
	slices.SortStableFunc(s.Keys, func(a, b SliceKey) int { return a.Frame - b.Frame })
	p.Slices = append(p.Slices, s)
	p.owners = []*string{&p.Slices[len(p.Slices)-1].Data}
}
