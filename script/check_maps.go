package script

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/script/internal/lua/syntax"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

// checkMaps reads a map, or each map of a world or a project.
func (p *program) checkMaps(file string) error {
	store := p.files.store
	if !filekind.Of(file).Is(filekind.World) {
		m, err := tilemap.Read(store.FS(), file)
		if err != nil {
			return err
		}
		return p.checkMapProperties(file, m.Source)
	}
	if strings.Contains(file, "/backups/") { // LDtk's copies, whose paths lead nowhere
		return nil
	}
	layout, err := tilemap.Layouts(store).Load(file)
	if err != nil {
		return err
	}
	var maps []*tiled.Map
	for _, place := range layout.Places {
		m, err := tilemap.Maps(store).Load(place.Map)
		if errors.Is(err, fs.ErrNotExist) && tidy.Ext(file) == ".world" {
			return &asset.Error{File: file, Err: err}
		}
		if err != nil {
			return err
		}
		maps = append(maps, m.Source)
	}
	// Properties come last, so that a damaged level is not blamed on a door that leads to it.
	for i, place := range layout.Places {
		if err := p.checkMapProperties(place.Map, maps[i]); err != nil {
			return err
		}
	}
	return nil
}

// checkMapProperties opens the files that a map's properties name, as it would a script's
// strings, and returns the first fault.
func (p *program) checkMapProperties(name string, m *tiled.Map) (first error) {
	opened := map[string]bool{} // many objects may name one file
	check := func(file string, line int, list tiled.Properties) {
		for _, property := range list {
			for _, named := range appendFiles(nil, property) {
				if first != nil || opened[named] {
					continue
				}
				opened[named] = true
				if err := p.checkNamedAsset(syntax.Mention{Text: named}); err != nil {
					first = &asset.Error{File: file, Line: line, Err: fmt.Errorf("property %q: %w", property.Name, err)}
				}
			}
		}
	}
	check(name, 0, m.Properties)
	for _, set := range m.Tilesets {
		check(name, 0, set.Properties)
		for _, tile := range set.Tiles {
			check(name, 0, tile.Properties)
		}
	}
	for _, layer := range m.Layers {
		check(name, 0, layer.Properties)
		for _, object := range layer.Objects {
			check(cmp.Or(object.File, name), object.Line, object.Properties)
		}
	}
	return first
}

// appendFiles appends the file that a property names, and those of its members.
func appendFiles(dst []string, property tiled.Property) []string {
	if property.Kind == "file" {
		dst = append(dst, property.Value)
	}
	for _, member := range property.Members {
		dst = appendFiles(dst, member)
	}
	return dst
}
