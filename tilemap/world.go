package tilemap

import (
	"image"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap/internal/ldtk"
)

// Layout says where maps lie side by side: the levels of an LDtk project, or the maps of a
// Tiled world. It never changes.
type Layout struct {
	// Places are in the order of the file. There is at least one.
	Places []Place
}

// Place is one map of a [Layout].
type Place struct {
	// Name is the level's, or that of the map's file without folder and extension.
	Name string
	// Map is the name to give to [Spawn].
	Map    string
	Bounds geom.Rect
	// World is the world of an LDtk project that has the level, and Depth its storey in that.
	World string
	Depth int
}

// Layouts returns the store's layouts, which is where the name given to [SpawnWorld] leads.
func Layouts(store *asset.Store) *asset.Cache[*Layout] { return asset.SharedCacheOf(store, ReadLayout) }

// ReadLayout reads a Tiled world, or an LDtk project. Of a project with several worlds it
// lists all levels, or for "project.ldtk#Underworld" those of one. It is an [asset.Loader].
func ReadLayout(fsys fs.FS, name string) (*Layout, error) {
	file, world := filekind.Split(tidy.Name(name))
	if tidy.Ext(file) == ldtkExtension {
		return readProjectLayout(fsys, file, world)
	}
	placements, err := tiled.ReadWorld(fsys, name)
	if err != nil {
		return nil, err
	}
	layout := new(Layout)
	for _, p := range placements {
		place := Place{Name: strings.TrimSuffix(path.Base(p.Path), path.Ext(p.Path)), Map: p.Path, Bounds: rectOf(p.Bounds)}
		if p.Bounds.Empty() { // as old versions of the editor wrote it
			m, err := Read(fsys, p.Path)
			if err != nil {
				return nil, err
			}
			place.Bounds.Max = place.Bounds.Min.Add(m.Bounds().Size())
		}
		layout.Places = append(layout.Places, place)
	}
	return layout, nil
}

func readProjectLayout(fsys fs.FS, file, world string) (*Layout, error) {
	project, err := new(ldtk.Reader).Open(fsys, file)
	if err != nil {
		return nil, err
	}
	layout := new(Layout)
	var worlds []string
	for _, l := range project.Levels {
		worlds = append(worlds, l.World)
		if world == "" || l.World == world {
			place := Place{Name: l.Name, Map: filekind.Join(file, l.Name), Bounds: rectOf(l.Bounds), World: l.World, Depth: l.Depth}
			layout.Places = append(layout.Places, place)
		}
	}
	if len(layout.Places) == 0 {
		return nil, asset.Errorf(file, 0, "there is no world %q%s", world, suggest.Hint(world, slices.Compact(worlds)))
	}
	return layout, nil
}

func rectOf(r image.Rectangle) geom.Rect { return geom.Rect{Min: vecOf(r.Min), Max: vecOf(r.Max)} }

// SideBySide returns the places that are in the same world as the first, and at the same depth.
// Others would lie on top of them.
func (l *Layout) SideBySide() []Place {
	first := l.Places[0]
	return slices.DeleteFunc(slices.Clone(l.Places), func(p Place) bool { return p.World != first.World || p.Depth != first.Depth })
}

// SpawnWorld is [Spawn] for each map of [Layout.SideBySide], at its place. The layout's
// (0, 0) goes to options.At. If it fails, none of the maps is left in the world.
func SpawnWorld(w *ecs.World, name string, options SpawnOptions) ([]Level, error) {
	layout, err := Layouts(storeOf(w)).Load(name)
	if err != nil {
		return nil, err
	}
	origin := options.At
	var levels []Level
	for _, p := range layout.SideBySide() {
		options.At = origin.Add(p.Bounds.Min)
		level, err := Spawn(w, p.Map, options)
		if err != nil {
			for _, spawned := range levels {
				w.Despawn(spawned.Entity)
			}
			return nil, err
		}
		levels = append(levels, level)
	}
	return levels, nil
}
