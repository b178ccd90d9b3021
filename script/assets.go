package script

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua51"
)

// assetDeclaration is an entry of shoal.assets.
type assetDeclaration struct {
	place
	file string
	made bool // from the file, rather than another name for it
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
	return []bind.Func{
		def("shoal.assets(names: table<string, string|shoal.GridSheet|shoal.TextMap>)", bind.Loading,
			"Gives names to files, to images cut into frames for an Animation, and to maps written as text.\n"+
				"Wherever an asset is wanted, such a name or a file's own will do.", p.declareAssets),
	}
}

func (p *program) declareAssets(l *lua.LState, names *lua.LTable) error {
	t, _ := lua51.AsTable(names)
	for key, v := range lua51.Pairs(l, t) {
		if key.Type() != lua.LTString {
			return bind.Wanted("a name", key)
		}
		if err := p.declareAsset(l, key.String(), v); err != nil {
			return bind.Within(key.String(), err)
		}
	}
	return nil
}

func (p *program) declareAsset(l *lua.LState, name string, v lua.LValue) error {
	if _, taken := p.declared[name]; taken {
		return errors.New("the name is declared twice")
	}
	d := assetDeclaration{place: placeOf(l), made: true}
	var build func() error
	switch t, _ := v.(*lua.LTable); {
	case v.Type() == lua.LTString:
		d.file = v.String()
		d.made = false
		p.files.store.Alias(name, d.file)
	case t != nil && (t.RawGetString("rows") != lua.LNil || t.RawGetString("tiles") != lua.LNil):
		var level textMap
		if err := bind.Read(p.Codec, l, v, &level); err != nil {
			return err
		}
		d.file = level.Image
		build = func() error { return p.addTextMap(name, level) }
	default:
		var sheet gridSheet
		if err := bind.Read(p.Codec, l, v, &sheet); err != nil {
			return err
		}
		d.file = sheet.Image
		build = func() error { return p.addGrid(name, sheet) }
	}
	p.declared[name] = d
	p.assets[name] = p.files.store.ID(name)
	p.later(l, func() error {
		if !p.files.exists(p.fileOf(d.file)) {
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
	if !p.files.exists(name) {
		known := slices.DeleteFunc(p.files.names(""), func(name string) bool { return tidy.Ext(name) == ".lua" })
		return 0, unknown("asset", name, slices.AppendSeq(known, maps.Keys(p.declared)))
	}
	p.assets[name] = p.files.store.ID(name)
	return p.assets[name], nil
}

func (p *program) readAsset(_ *lua.LState, v lua.LValue, dst *asset.ID) (err error) {
	if v.Type() != lua.LTString && v != lua.LNil {
		return bind.Wanted("the name of an asset", v)
	}
	*dst, err = p.assetID(lua.LVAsString(v))
	return err
}

func (p *program) showAsset(id asset.ID) lua.LValue {
	switch fonts := builtInFonts(); {
	case id == 0:
		return lua.LNil
	case id <= asset.ID(len(fonts)):
		return lua.LString(fonts[id-1])
	}
	if name := p.files.store.Name(id); name != "" {
		return lua.LString(name)
	}
	return lua.LString(id.String())
}
