package render

import (
	"slices"
	"sync/atomic"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/pixelfont"
	"github.com/shoal/shoal/locale"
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
	store      *asset.Store
	files      *asset.Cache[*typeset.Font]
	fallbacks  map[asset.ID][]asset.ID
	bolds      map[asset.ID]asset.ID
	translator *locale.Translator // whose language may have fallbacks
	seconds    float32            // by which letters move
	released   atomic.Bool        // a font has left the store, and what was made from it must go
	warned     map[asset.ID]bool

	builtIn  [PixelFont + 1]*typeset.Face
	faces    map[asset.ID]*typeset.Face
	families [2]map[asset.ID]*typeset.Family // for plain text, and for markup
	layouts  typeset.LayoutCache
	atlas    typeset.Atlas
	icons    icons
	pixels   pixelfont.Font
	box      *typeset.Face
	chain    typeset.Family // scratch for family
	text     []byte         // scratch for layoutString
}

// NewFonts returns fonts that read their files from a store. With nil there are
// only the built-in fonts.
func NewFonts(store *asset.Store) *Fonts {
	if store == nil {
		store = asset.NewStore(nil)
	}
	f := &Fonts{
		store:      store,
		files:      asset.SharedCacheOf(store, typeset.Read),
		fallbacks:  map[asset.ID][]asset.ID{},
		bolds:      map[asset.ID]asset.ID{DefaultFont: BoldFont, BoldFont: BoldFont},
		translator: locale.NewTranslator(store),
		icons:      icons{store: store, byName: map[string]icon{}, warned: map[string]bool{}},
		box:        typeset.NewBoxFace(),
		warned:     map[asset.ID]bool{},
		faces:      map[asset.ID]*typeset.Face{},
		families:   [2]map[asset.ID]*typeset.Family{{}, {}},
	}
	f.files.OnRelease(func(*typeset.Font) { f.released.Store(true) })
	return f
}

// Load reads a TTF, OTF or BMFont font now, and returns its id for a [TextStyle].
//
// A style may also have the id of a font that was never loaded. That is read on
// first use; if it cannot be, the error is logged once and DefaultFont is used.
func (f *Fonts) Load(name string) (asset.ID, error) {
	id := f.store.ID(name)
	_, err := f.files.Get(id)
	return id, err
}

// SetFallbacks says where to look, in order, for the characters that a font
// lacks. The fonts of the language and the built-in ones come after them. It panics at over 100.
func (f *Fonts) SetFallbacks(font asset.ID, fallbacks ...asset.ID) {
	if len(fallbacks) > maxFallbacks {
		panic("render: SetFallbacks: a font may have at most 100 fallbacks")
	}
	f.fallbacks[font] = slices.Clone(fallbacks)
}

// SetBold says which font shows the bold text of another. For a font with none, each
// letter is struck twice.
func (f *Fonts) SetBold(font, bold asset.ID) { f.bolds[font] = bold }

// maxFallbacks bounds each list of fallbacks, since a family numbers its faces in a byte.
const maxFallbacks = 100

// family returns the faces of a font and its fallbacks as they are now, with their bold faces
// if it is for markup. The same faces give the same pointer, under which layouts are remembered.
func (f *Fonts) family(font asset.ID, markup bool) *typeset.Family {
	if f.released.Load() || f.pixels.Changed() {
		f.released.Store(false)
		f.builtIn[PixelFont] = nil
		clear(f.faces)
		clear(f.families[0])
		clear(f.families[1])
		f.layouts = typeset.LayoutCache{}
		f.atlas = typeset.Atlas{}
	}

	// Gather the chain afresh, since a font may have been reloaded.
	f.chain.Faces = f.chain.Faces[:0]
	f.chain.Bolds = f.chain.Bolds[:0]
	for _, ids := range [...][]asset.ID{{font}, f.fallbacks[font], f.translator.Fonts(), {DefaultFont, PixelFont}} {
		for _, id := range ids[:min(len(ids), maxFallbacks)] {
			f.addFace(id, markup)
		}
	}
	f.chain.Faces = append(f.chain.Faces, f.box)

	families := f.families[0]
	if markup {
		families = f.families[1]
	}
	family := families[font]
	if family == nil || !slices.Equal(family.Faces, f.chain.Faces) || !slices.Equal(family.Bolds, f.chain.Bolds) {
		family = &typeset.Family{
			Faces:     slices.Clone(f.chain.Faces),
			Bolds:     slices.Clone(f.chain.Bolds),
			IconWidth: func(name []byte) float32 { return f.icons.get(name).width() },
		}
		families[font] = family
	}
	return family
}

// addFace appends a font's face to the chain. It leaves out one that cannot be read.
func (f *Fonts) addFace(id asset.ID, withBold bool) {
	face := f.face(id)
	if face == nil {
		return
	}
	f.chain.Faces = append(f.chain.Faces, face)
	if !withBold {
		return
	}
	var boldFace *typeset.Face
	if bold, ok := f.bolds[id]; ok {
		boldFace = f.face(bold)
	}
	f.chain.Bolds = append(f.chain.Bolds, boldFace)
}

// face returns the face of a font, or nil if that cannot be read.
func (f *Fonts) face(id asset.ID) *typeset.Face {
	if id <= PixelFont {
		if f.builtIn[id] == nil {
			f.builtIn[id] = f.builtInFace(id)
		}
		return f.builtIn[id]
	}
	file, err := f.files.Get(id)
	if err != nil {
		if !f.warned[id] {
			f.warned[id] = true
			f.store.Logger().Warn("cannot use a font", "error", err)
		}
		return nil
	}
	face := f.faces[id]
	if face == nil || face.Font() != file {
		face = typeset.NewFace(file)
		f.faces[id] = face
	}
	return face
}

func (f *Fonts) builtInFace(id asset.ID) *typeset.Face {
	if id == PixelFont {
		return typeset.NewPixelFace(&f.pixels)
	}
	font, err := typeset.ParsePlain([...][]byte{goregular.TTF, gobold.TTF, gomono.TTF}[id])
	if err != nil {
		panic("render: a built-in font is damaged: " + err.Error())
	}
	return typeset.NewFace(font)
}
