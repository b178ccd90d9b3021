package tilemap

import (
	"io/fs"
	"runtime"
	"sync"
	"weak"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/linked"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap/internal/ldtk"
)

// Read reads a Tiled map, as [tiled.Read] does, or a level of an LDtk project: "world.ldtk" is
// the first, and "world.ldtk#Cave" the one of that name. It is an [asset.Loader].
func Read(fsys fs.FS, name string) (*Map, error) { return new(reader).read(fsys, name) }

// reader reads maps. The levels that it reads of one project share what they can.
type reader struct {
	projects ldtk.Reader
	images   drawnImages
}

func (r *reader) read(fsys fs.FS, name string) (*Map, error) {
	file, level := filekind.Split(tidy.Name(name))
	var source *tiled.Map
	var err error
	switch tidy.Ext(file) {
	case ldtkExtension:
		source, err = r.readLevel(fsys, file, level)
	case ".ldtkl":
		err = asset.Errorf(file, 0, `is one level of an LDtk project, which it needs: name it as in "project.ldtk#Level"`)
	case ".world":
		err = asset.Errorf(file, 0, "is a world, not a map: spawn it with shoal.map.spawn_world or tilemap.SpawnWorld")
	default:
		source, err = tiled.Read(fsys, name)
	}
	if err != nil {
		return nil, err
	}
	m := NewMap(source)
	m.images = &r.images
	return m, nil
}

const ldtkExtension = ".ldtk"

func (r *reader) readLevel(fsys fs.FS, file, name string) (*tiled.Map, error) {
	project, err := r.projects.Open(fsys, file)
	if !linked.Maps || err != nil {
		return nil, err
	}
	level, err := project.Find(name)
	if err != nil {
		return nil, err
	}
	return project.Map(level)
}

// drawnImages gives the maps that share an image one copy of it to draw with. It keeps neither alive.
type drawnImages struct {
	mu     sync.Mutex
	copies map[weak.Pointer[tiled.Image]]weak.Pointer[draw.Image]
}

func (d *drawnImages) copyOf(source *tiled.Image) *draw.Image {
	d.mu.Lock()
	defer d.mu.Unlock()
	key := weak.Make(source)
	if img := d.copies[key].Value(); img != nil {
		return img
	}
	if d.copies == nil {
		d.copies = map[weak.Pointer[tiled.Image]]weak.Pointer[draw.Image]{}
	}
	img := draw.ImageOf(source.Pixels)
	img.CopyOf = asset.IDOf(source.Path)
	d.copies[key] = weak.Make(img)
	runtime.AddCleanup(source, d.forget, key)
	return img
}

func (d *drawnImages) forget(key weak.Pointer[tiled.Image]) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.copies, key)
}
