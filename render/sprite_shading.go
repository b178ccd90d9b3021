package render

import (
	"slices"

	"github.com/shoal/shoal/draw"
)

// spriteShadings holds how the batcher's quads are shaded. A view in which none is leaves it alone.
type spriteShadings struct {
	inUse     bool
	materials []*draw.Material // by quad
	values    []draw.Values    // by quad
	// arena is to values what the batcher's is to its quads.
	arena []draw.Values
}

// makeRoomForShadings readies the shadings for the quads of a view, if any may be shaded.
func (sb *spriteBatcher) makeRoomForShadings(room int, extra []sortedQuad) {
	k := &sb.shadings
	k.inUse = false
	for i := 0; i < len(sb.chunks) && !k.inUse; i++ {
		k.inUse = sb.chunks[i].Material != nil || sb.chunks[i].Effects != nil
	}
	for i := 0; i < len(extra) && !k.inUse; i++ {
		// The tiles of a layer follow each other, and need asking about only once.
		e := extra[i].shadedAs
		k.inUse = (i == 0 || e != extra[i-1].shadedAs) && sb.canvas.isShaded(e)
	}
	if !k.inUse {
		return
	}
	k.materials = slices.Grow(k.materials[:0], room)[:room]
	k.arena = slices.Grow(k.arena, room)
	k.values = k.arena[len(k.arena):][:room]
	k.arena = k.arena[:len(k.arena)+room]
}

// shade sets the shadings of the quads, from first on, that some rows of a chunk have just made.
func (b *spriteBlock) shade(sb *spriteBatcher, c *spriteColumns, from, to, first int) {
	if b.nextQuad-first < to-from {
		b.keepMargins(sb, c, from, to)
	}
	clear(sb.shadings.materials[first:b.nextQuad])
	if c.Effects != nil {
		b.shadeByEffects(sb, c, from, to)
	}
	if c.Material != nil {
		b.shadeByMaterials(sb, c, from, to)
	}
}

// keepMargins makes quads for the sprites that were culled, but whose margin is in view.
func (b *spriteBlock) keepMargins(sb *spriteBatcher, c *spriteColumns, from, to int) {
	for row := from; row < to && b.err == nil; row++ {
		var margin float32
		if c.Material != nil && c.Material[row].Shader != 0 {
			margin = c.Material[row].Margin
		} else if c.Effects != nil && c.Effects[row].Outline > 0 {
			margin = float32(c.Effects[row].margin())
		}
		if e := c.Entities[row]; margin > 0 && sb.byEntity[e.Index()] == 0 {
			b.buildQuad(sb, e, &c.Sprite[row], b.positions[row-from], b.axes[row-from], margin)
		}
	}
}

// Neighbours mostly share a material, so these two ask the cache only when it differs.

func (b *spriteBlock) shadeByEffects(sb *spriteBatcher, c *spriteColumns, from, to int) {
	byEntity := sb.byEntity
	materials := sb.shadings.materials
	values := sb.shadings.values
	effects := c.Effects[from:to]
	var last *SpriteEffects
	var material *draw.Material
	for i, entity := range c.Entities[from:to] {
		quad := byEntity[entity.Index()]
		if quad == 0 {
			continue
		}
		e := &effects[i]
		if last == nil || !e.sharesWith(last) {
			var err error
			material, err = sb.canvas.materials.ofEffects(e)
			if err != nil {
				b.err = materialError(entity, err)
			}
			last = e
		}
		materials[quad-1] = material
		values[quad-1] = e.values()
	}
}

func (b *spriteBlock) shadeByMaterials(sb *spriteBatcher, c *spriteColumns, from, to int) {
	byEntity := sb.byEntity
	materials := sb.shadings.materials
	values := sb.shadings.values
	components := c.Material[from:to]
	last := new(Material)
	var material *draw.Material
	for i, entity := range c.Entities[from:to] {
		quad := byEntity[entity.Index()]
		m := &components[i]
		if quad == 0 || m.Shader == 0 {
			continue
		}
		if m.Shader != last.Shader || m.Uniforms != last.Uniforms || m.Images != last.Images || m.Filter != last.Filter || m.Margin != last.Margin {
			var err error
			material, err = sb.canvas.materials.of(m)
			if err != nil {
				b.err = materialError(entity, err)
			}
			last = m
		}
		materials[quad-1] = material
		values[quad-1] = m.Values
	}
}

// emitShaded is emit for a view with materials. Each run of one material is a batch.
func (sb *spriteBatcher) emitShaded(l *draw.List, keys []uint64) {
	k := &sb.shadings
	mask := sb.sorter.quadMask
	for len(keys) > 0 {
		material := k.materials[keys[0]&mask]
		n := 1
		for n < len(keys) && k.materials[keys[n]&mask] == material {
			n++
		}
		l.Material(material)
		if material == nil {
			sb.emitPlain(l, keys[:n])
		} else {
			sb.emitWithValues(l, keys[:n])
		}
		keys = keys[n:]
	}
	l.Material(nil)
}

func (sb *spriteBatcher) emitWithValues(l *draw.List, keys []uint64) {
	mask := sb.sorter.quadMask
	for len(keys) > 0 {
		n := inSequence(keys, mask)
		if n >= minBorrow {
			first := int(keys[0] & mask)
			l.BorrowShaded(sb.quads[first:first+n], sb.shadings.values[first:])
			sb.keepQuads()
		} else {
			n = min(len(keys), minBorrow)
			quads, values := l.ShadedQuads(n)
			gather(quads, sb.quads, keys[:n], mask)
			gather(values, sb.shadings.values, keys[:n], mask)
		}
		keys = keys[n:]
	}
}
