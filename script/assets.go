package script

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// assetDeclaration is an entry of shoal.assets.
type assetDeclaration struct {
	place
	file  string
	made  bool // from the file, rather than another name for it
	drawn bool // from no file, by shoal.image or shoal.sound.generate
}

// gridSheet is an image cut into frames of one size, which count from 1.
type gridSheet struct {
	Image                          string
	Width, Height, Margin, Spacing int
	FPS                            float32
	Clips                          map[string]gridClip
}

type gridClip struct {
	bind.InOrder
	From, To int
	FPS      float32
	PingPong bool
}

func (p *program) assetAPI() []bind.Func {
	return append([]bind.Func{
		def("shoal.assets(names: table<string, string|shoal.GridSheet|shoal.TextMap>)", bind.Loading,
			"Gives names to files, to images cut into frames for an Animation, and to maps written as text.\n"+
				"Wherever an asset is wanted, such a name or a file's own will do.", p.declareAssets),
	}, p.sheetAPI()...)
}

func (p *program) declareAssets(names bind.LuaTable) error {
	for key, v := range p.Pairs(names.Value) {
		if !key.IsString() {
			return bind.Wanted("a name", key)
		}
		if err := p.declareAsset(p.Text(key), v); err != nil {
			return bind.Within(p.Text(key), err)
		}
	}
	return nil
}

func (p *program) declareAsset(name string, v vm.Value) error {
	if _, taken := p.declared[name]; taken {
		return errors.New("the name is declared twice")
	}
	d := assetDeclaration{place: p.here(), made: true}
	var build func() error
	switch {
	case v.IsString():
		d.file = p.Text(v)
		d.made = false
		p.files.store.Alias(name, d.file)
	case p.Field(v, "rows") != vm.Nil || p.Field(v, "tiles") != vm.Nil:
		var level textMap
		if err := bind.Read(p.Codec, v, &level); err != nil {
			return err
		}
		d.file = level.Image
		build = func() error { return p.addTextMap(name, level) }
	default:
		var sheet gridSheet
		if err := bind.Read(p.Codec, v, &sheet); err != nil {
			return err
		}
		d.file = sheet.Image
		build = func() error { return p.addGrid(name, sheet) }
	}
	p.declared[name] = d
	p.assets[name] = p.files.store.ID(name)
	p.later(func() error {
		if !p.files.exists(wholeFile(p.fileOf(d.file))) && (!d.made || !p.declared[d.file].drawn) {
			return bind.Within(name, unknown("file", d.file, p.files.names("")))
		}
		if build == nil {
			return nil
		}
		return bind.Within(name, build())
	})
	return nil
}

// fileOf returns the file behind an asset's name.
func (p *program) fileOf(name string) string { return cmp.Or(p.declared[name].file, name) }

func (p *program) addGrid(name string, sheet gridSheet) error {
	store := p.files.store
	grid := render.Grid{
		Image: store.ID(sheet.Image), Width: sheet.Width, Height: sheet.Height,
		Margin: sheet.Margin, Spacing: sheet.Spacing, FPS: sheet.FPS,
	}
	for _, clip := range slices.Sorted(maps.Keys(sheet.Clips)) {
		c := sheet.Clips[clip]
		if c.From < 1 || c.To < 0 {
			return fmt.Errorf("clip %q: frames count from 1", clip)
		}
		grid.Clips = append(grid.Clips, render.GridClip{Name: clip, From: c.From - 1, To: cmp.Or(c.To, c.From) - 1, FPS: c.FPS, PingPong: c.PingPong})
	}
	_, err := render.AddGrid(store, name, grid)
	return err
}

// builtInFonts are the names of the ids from 1 up.
func builtInFonts() []string { return []string{"bold", "mono", "pixel"} }

// assetID returns the id of a name that is known to lead somewhere.
func (p *program) assetID(name string) (asset.ID, error) {
	if id, ok := p.assets[name]; ok || name == "" {
		return id, nil
	}
	if i := slices.Index(builtInFonts(), name); i >= 0 {
		return asset.ID(i + 1), nil
	}
	if p.madeByTick(name) { // not remembered, since a rewind may undo it
		return p.files.store.ID(name), nil
	}
	if !p.files.exists(wholeFile(name)) {
		known := slices.DeleteFunc(p.files.names(""), func(name string) bool { return tidy.Ext(name) == ".lua" })
		return 0, unknown("asset", name, slices.AppendSeq(known, maps.Keys(p.declared)))
	}
	p.assets[name] = p.files.store.ID(name)
	return p.assets[name], nil
}

func (p *program) readAsset(v vm.Value, dst *asset.ID) (err error) {
	switch {
	case v == vm.Nil:
		*dst = 0
	case v.IsString():
		*dst, err = p.assetID(p.Text(v))
	default:
		err = bind.Wanted("the name of an asset", v)
	}
	return err
}

func (p *program) showAsset(id asset.ID) vm.Value {
	switch fonts := builtInFonts(); {
	case id == 0:
		return vm.Nil
	case id <= asset.ID(len(fonts)):
		return p.VM.String(fonts[id-1])
	}
	if name := p.files.store.Name(id); name != "" {
		return p.VM.String(name)
	}
	return p.VM.String(id.String())
}
