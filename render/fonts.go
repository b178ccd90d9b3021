package render

import (
	"slices"
	"sync/atomic"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/render/internal/typeset"
)

// The built-in fonts. The first three are the Go fonts, which cover Latin, Greek
// and Cyrillic. Every font falls back on DefaultFont and then on PixelFont.
const (
	DefaultFont asset.ID = iota
	BoldFont
	MonoFont
	// PixelFont is a bitmap font that also has Korean, Japanese and Chinese. It
	// is crisp at sizes that are multiples of 12.
	PixelFont
)

// Fonts measures and draws text. It reads no font until it needs one, and keeps
// recent layouts and glyphs within a fixed budget. One goroutine may use it at a
// time. It is outside the simulation, so ticks should not use it.
type Fonts struct {
	store     *asset.Store
	files     *asset.Cache[*typeset.Font]
	fallbacks map[asset.ID][]asset.ID
	released  atomic.Bool // a font has left the store, and what was made from it must go
	warned    map[asset.ID]bool

	faces    map[asset.ID]*typeset.Face
	families map[asset.ID]*typeset.Family
	layouts  typeset.LayoutCache
	atlas    typeset.Atlas
	chain    []*typeset.Face // scratch for family
	text     []byte          // scratch for layoutString
}

// NewFonts returns fonts that read their files from a store. With nil there are
// only the built-in fonts.
func NewFonts(store *asset.Store) *Fonts {
	if store == nil {
		store = asset.NewStore(nil)
	}
	f := &Fonts{
		store:     store,
		files:     asset.CacheOf(store, typeset.Read),
		fallbacks: map[asset.ID][]asset.ID{},
		warned:    map[asset.ID]bool{},
		faces:     map[asset.ID]*typeset.Face{},
		families:  map[asset.ID]*typeset.Family{},
	}
	f.files.OnRelease(func(*typeset.Font) { f.released.Store(true) })
	return f
}

// Load reads a TTF or OTF font now, and returns its id for a [TextStyle].
//
// A style may also have the id of a font that was never loaded. That is read on
// first use; if it cannot be, the error is logged once and DefaultFont is used.
func (f *Fonts) Load(name string) (asset.ID, error) {
	id := f.store.ID(name)
	_, err := f.files.Get(id)
	return id, err
}

// SetFallbacks says where to look, in order, for the characters that a font
// lacks. The built-in fallbacks come after them. It panics at over 100.
func (f *Fonts) SetFallbacks(font asset.ID, fallbacks ...asset.ID) {
	if len(fallbacks) > 100 {
		panic("render: SetFallbacks: a font may have at most 100 fallbacks")
	}
	f.fallbacks[font] = slices.Clone(fallbacks)
}

// family returns the faces of a font and its fallbacks as they are now. The same
// faces give the same pointer, under which layouts are remembered.
func (f *Fonts) family(font asset.ID) *typeset.Family {
	if f.released.Load() {
		f.released.Store(false)
		clear(f.faces)
		clear(f.families)
		f.layouts = typeset.LayoutCache{}
		f.atlas = typeset.Atlas{}
	}

	// Gather the chain afresh, since a font may have been reloaded.
	f.chain = f.chain[:0]
	f.addFace(font)
	for _, id := range f.fallbacks[font] {
		f.addFace(id)
	}
	f.addFace(DefaultFont)
	f.addFace(PixelFont)
	family := f.families[font]
	if family == nil || !slices.Equal(family.Faces, f.chain) {
		family = &typeset.Family{Faces: slices.Clone(f.chain)}
		f.families[font] = family
	}
	return family
}

// addFace appends a font's face to the chain. It leaves out one that cannot be read.
func (f *Fonts) addFace(id asset.ID) {
	face := f.faces[id]
	if id > PixelFont {
		file, err := f.files.Get(id)
		if err != nil {
			if !f.warned[id] {
				f.warned[id] = true
				f.store.Logger().Warn("cannot use a font", "error", err)
			}
			return
		}
		if face == nil || face.Font() != file {
			face = typeset.NewFace(file)
			f.faces[id] = face
		}
	} else if face == nil {
		face = builtInFace(id)
		f.faces[id] = face
	}
	f.chain = append(f.chain, face)
}

func builtInFace(id asset.ID) *typeset.Face {
	if id == PixelFont {
		return typeset.NewPixelFace()
	}
	font, err := typeset.Parse([...][]byte{goregular.TTF, gobold.TTF, gomono.TTF}[id])
	if err != nil {
		panic("render: a built-in font is damaged: " + err.Error())
	}
	return typeset.NewFace(font)
}
