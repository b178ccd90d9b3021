// Package savefile reads and writes the format that docs/saves.md specifies.
//
// Writing goes from the parts of a world, to a [Body], to a file. Reading goes the
// other way, and a migration changes the Body in between.
package savefile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/wire"
)

const (
	headerBlock = 'H'
	bodyBlock   = 'B'
)

// Header is the part of a file that can be read without the rest.
type Header struct {
	Game    string `json:"game"`
	Version int    `json:"version"`
	Tick    uint64 `json:"tick"`
	Size    int64  `json:"size"` // of the body, before compression
	Format  int    `json:"-"`    // the version of the file's format
}

// Codec holds what reading and writing take from the game.
type Codec struct {
	// Types may be held by interfaces, besides the plain ones.
	Types []reflect.Type
	// Limit bounds the bytes of each stage of reading. It is less than 4 GiB.
	Limit int64
	// Declared gives the defaults that a script has declared for a type, or nil.
	Declared func(reflect.Type) unsafe.Pointer
	// Warn is told of the fields that [Codec.Cast] leaves out.
	Warn func(fields []string)
	// Describe gives the name and the file of an asset that is being written.
	Describe func(asset.ID) Asset
}

func (c Codec) boxable() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, v := range []any{
		false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), 0.0,
		ecs.Entity{}, geom.Vec2{}, []any{}, map[string]any{}, map[any]any{},
	} {
		types[schema.Of(reflect.TypeOf(v)).Name()] = reflect.TypeOf(v)
	}
	for _, typ := range c.Types {
		types[schema.Of(typ).Name()] = typ
	}
	return types
}

// Write returns the file of a world. It refuses one that would be too large to read.
func (c Codec) Write(h Header, world *ecs.Contents) ([]byte, error) {
	b := &Body{world: *world}
	e := newEncoder(b, c.boxable())
	for kind, lists := range world.Lists {
		for _, from := range lists {
			l := &list{ListHeader: from.ListHeader, byColumns: ecs.ListKind(kind) == ecs.ComponentList}
			if err := e.list(l, from.Values); err != nil {
				return nil, fmt.Errorf("%v %s: %w", ecs.ListKind(kind), l.Name, err)
			}
			b.lists[kind] = append(b.lists[kind], l)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(e.assets)) {
		if a := c.Describe(id); a.Name != "" {
			b.assets = append(b.assets, a)
		}
	}
	body := b.write()
	cost := e.cost + entityCost*int64(len(world.Entities)+len(world.Free)) + 1024*int64(len(b.types))
	for _, piece := range body {
		h.Size += int64(len(piece))
	}
	if max(h.Size, cost) > c.Limit {
		return nil, ErrTooLarge
	}
	return withChecksum(h, body)
}

// withChecksum returns the file of a header and the pieces of a body.
func withChecksum(h Header, body [][]byte) ([]byte, error) {
	header, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	z, err := newPacker()
	if err != nil {
		return nil, err
	}
	file := wire.AppendBlock(wire.Save.Begin(), headerBlock, header)
	file = slices.Grow(file, int(h.Size+h.Size/1024)+64)
	return wire.AppendBlockOf(file, bodyBlock, func(dst []byte) []byte {
		for _, piece := range body {
			dst = appendPacked(dst, piece, z, h.Size > smallBody)
		}
		return dst
	}), nil
}

// Open checks a file's checksums, and returns its header and its packed body.
func Open(data []byte) (h Header, packed []byte, err error) {
	blocks, err := wire.Save.Open(data)
	if err != nil {
		return h, nil, err
	}
	kind, header, err := blocks.Next()
	if err != nil {
		return h, nil, err
	}
	if kind != headerBlock || json.Unmarshal(header, &h) != nil || h.Size < 0 || h.Version < 0 {
		return h, nil, wire.ErrMalformed
	}
	h.Format = blocks.Version
	kind, packed, err = blocks.Next()
	if err != nil {
		return h, nil, err
	}
	// Next passes over the blocks that later releases may add, and must find no other.
	_, _, err = blocks.Next()
	if kind != bodyBlock || err == nil || !blocks.Done() {
		return h, nil, wire.ErrMalformed
	}
	return h, packed, nil
}

// Read unpacks a body, and finds its lists.
func (c Codec) Read(h Header, packed []byte) (*Body, error) {
	body, err := c.Unpack(h, packed)
	if err != nil {
		return nil, err
	}
	return readBody(body, h.Format, c.Limit)
}

// Decoded is a body as Go values.
type Decoded struct {
	*ecs.Contents
	// Kept names the types that have stand-ins, as "component Chest".
	Kept []string
	// Dropped names the fields that have no place, as "Health.Max".
	Dropped []string
	// Assets has the ids that the values hold, each with the name of a type that holds it.
	Assets map[asset.ID]string
}

// Decode gives a body's values the types that their names have in a world, or else stand-ins.
func (c Codec) Decode(b *Body, w *ecs.World) (Decoded, error) {
	world := b.world
	world.Convert = c.Cast
	var kept []string
	d := c.newDecoder(b)
	for kind := range ecs.ListKind(ecs.ListKinds) {
		for _, l := range b.lists[kind] {
			filled := ecs.List{ListHeader: l.ListHeader}
			filled.Name = b.nameOf(l, kind, w)
			typ := w.ListType(kind, filled.Name)
			if typ == nil {
				isZero := kind == ecs.ResourceList && len(bytes.Trim(l.data, "\x00")) == 0
				if l.count == 0 || isZero && (l.Fresh || b.format < 2) {
					continue // it is as good as absent
				}
				typ = d.standIn(l.typ)
				filled.StandIn = true
				kept = append(kept, kind.String()+" "+filled.Name)
			}
			var err error
			filled.Values, err = d.list(l, typ)
			if err != nil {
				return Decoded{}, fmt.Errorf("%v %s: %w", kind, l.Name, err)
			}
			world.Lists[kind] = append(world.Lists[kind], filled)
		}
	}
	slices.Sort(d.unmatched)
	return Decoded{&world, kept, slices.Compact(d.unmatched), d.assets}, nil
}

// nameOf returns the name that a list has in a world. A script's component whose fields
// were changed by a reload is "Name#2" until the process ends, and "Name" in the next.
func (b *Body) nameOf(l *list, kind ecs.ListKind, w *ecs.World) string {
	plain, _, reloaded := strings.Cut(l.Name, "#")
	if reloaded && w.ListType(kind, l.Name) == nil && w.ListType(kind, plain) != nil && b.named(plain) == nil {
		return plain
	}
	return l.Name
}
