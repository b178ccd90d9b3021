package ui

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// need is a file that a theme names.
type need struct {
	kind needKind
	id   asset.ID
	src  geom.Rect // the part of an image that is used
	line int
}

type needKind uint8

const (
	imageNeed needKind = iota
	soundNeed
	fontNeed
)

// ReadTheme returns the theme in a JSON file of a store, once it has loaded each image,
// sound and font that the file names. An error gives the file and the line.
//
// A [Context] that is given the theme follows those files as they are reloaded.
func ReadTheme(store *asset.Store, name string) (Theme, error) {
	set, err := skinSets(store).Load(name)
	if err != nil {
		return Theme{}, err
	}
	set.fetch(store)
	return set.theme, set.fault
}

// LoadTheme sets [Context.Theme] by [ReadTheme] from the game's files. After an error the
// theme is as it was. It is cheap enough to call before each window.
func (c *Context) LoadTheme(name string) error {
	theme, err := ReadTheme(c.store, name)
	if err == nil {
		c.Theme = theme
	}
	return err
}

func skinSets(store *asset.Store) *asset.Cache[*skinSet] {
	return asset.CacheOf(store, func(fsys fs.FS, name string) (*skinSet, error) { return readSkinSet(store, fsys, name) })
}

// followTheme takes up a change to the theme's file, or to one that it names.
func (c *Context) followTheme() {
	set := c.Theme.skins
	if set == nil || set == c.held && set.version == c.store.Version()+1 {
		return
	}
	if current, err := skinSets(c.store).Get(set.id); err == nil && current != set {
		set = current
		c.Theme = set.theme
	}
	old := set.fault
	set.fetch(c.store)
	if set.fault != nil && (old == nil || old.Error() != set.fault.Error()) {
		c.store.Logger().Warn("cannot use all of a theme", "error", set.fault)
	}

	// The looks point at images, so a sweep of the store must leave those alone.
	c.held = set
	c.assets.Hold(set.id)
	for _, n := range set.needs {
		c.assets.Hold(n.id)
	}
}

// fetch loads what the set names, unless the store is as it was at the last fetch.
func (s *skinSet) fetch(store *asset.Store) {
	if s.version == store.Version()+1 {
		return
	}
	s.fault = nil
	for _, n := range s.needs {
		if err := n.load(store); err != nil {
			s.fault = cmp.Or(s.fault, asset.Errorf(s.file, n.line, "%w", err))
		}
	}
	for i := range s.parts {
		s.parts[i].fetch(store)
	}
	for _, variant := range s.variants {
		variant.fetch(store)
	}
	s.version = store.Version() + 1
}

func (s *skin) fetch(store *asset.Store) {
	for i := range s.looks {
		if l := &s.looks[i]; l.cut {
			l.image, _ = render.Images(store).Get(l.imageID) // the set's fault has the error
		}
	}
}

func (n need) load(store *asset.Store) error {
	switch n.kind {
	case soundNeed:
		_, err := audio.Sounds(store).Get(n.id)
		return err
	case fontNeed:
		_, err := render.NewFonts(store).Load(store.Name(n.id))
		return err
	}
	if n.id == 0 {
		return errors.New(`"src" needs an "image", here or in the skin "default"`)
	}
	img, err := render.Images(store).Get(n.id)
	if err == nil && img.Bounds().Union(n.src) != img.Bounds() {
		return fmt.Errorf(`"src" reaches outside %s, which is %v by %v`, store.Name(n.id), img.Size().X, img.Size().Y)
	}
	return err
}
