package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/syntax"
	"github.com/shoal/shoal/script/internal/lua/vm"
	"github.com/shoal/shoal/tilemap"
)

// checkNamedFiles opens the files that a script's strings name.
func (p *program) checkNamedFiles(file string) (found []error) {
	literals := p.stringsOf(file)
	// Code that the script tries for under pcall, or with loadfile, may be missing.
	optional := map[string]bool{}
	for _, s := range literals {
		if s.Protected || s.Receiver == "loadfile" {
			optional[s.Text] = true
		}
	}
	for _, s := range literals {
		var err error
		switch {
		case s.Receiver == "shoal.read":
			err = p.checkData(s)
		case s.Receiver == "shoal.ui.theme" && !s.Protected && p.files.exists(p.fileOf(s.Text)):
			err = p.checkTheme(p.fileOf(s.Text))
		case s.Receiver != "require" && s.Receiver != "dofile":
			err = p.checkNamedAsset(s)
		case optional[s.Text]:
		case s.Receiver == "require":
			err = p.checkModule(s.Text)
		case !p.files.exists(s.Text):
			err = p.noFile(s.Text)
		}
		found = append(found, place{file, s.Line}.blame(err))
	}
	return found
}

// checkData reads a file as shoal.read will. With options it might be read in any way, so
// then it only has to be text.
func (p *program) checkData(s syntax.Mention) error {
	var o readOptions
	switch {
	case s.Protected:
		return nil
	case s.Followed:
		o.As = textFormat
	}
	var fault error
	raised := p.do(bind.Loading, func(*program) { _, fault = p.readData(s.Text, o) })
	if fault != nil {
		return fmt.Errorf("shoal.read: %w", fault) // as it is raised, so that it is listed once
	}
	return raised
}

// checkModule returns an error if require would not find a module.
func (p *program) checkModule(module string) error {
	patterns := "?.lua;?/init.lua"
	packages := p.Field(p.VM.Globals(), "package")
	for _, table := range []string{"loaded", "preload"} {
		if p.Field(p.Field(packages, table), module) != vm.Nil {
			return nil
		}
	}
	if path := p.Field(packages, "path"); path.IsString() {
		patterns = p.Text(path)
	}
	path := strings.ReplaceAll(module, ".", "/")
	for pattern := range strings.SplitSeq(patterns, ";") {
		if pattern != "" && p.files.exists(strings.ReplaceAll(pattern, "?", path)) {
			return nil
		}
	}
	return p.noFile(path + ".lua")
}

func (p *program) noFile(name string) error {
	return unknown("file", name, slices.AppendSeq(p.files.names(tidy.Ext(name)), maps.Keys(p.declared)))
}

// checkNamedAsset reads the file that a string names, if it names one, as what the
// game will take it for.
func (p *program) checkNamedAsset(s syntax.Mention) error {
	file := p.fileOf(s.Text)
	ext := tidy.Ext(wholeFile(file))
	if ext == "" || wholeFile(file) == ext || strings.HasSuffix(file, "#") || strings.ContainsAny(file, "%\n") || strings.Contains(file, "://") {
		return nil
	}
	kind := p.kindOf(file)
	declaration, declared := p.declared[s.Text]
	if declaration.made {
		return nil // its declaration reads it
	}
	format := filekind.Of(file)
	if !p.files.exists(wholeFile(file)) {
		if !declared && (format.Kind != filekind.Other || ext == ".json") {
			return p.noFile(wholeFile(file))
		}
		return nil
	}
	switch wanted := kindWantedBy(s.Receiver); {
	case file != wholeFile(file) && kind == filekind.Map:
		return p.checkLevelOrWorld(file)
	case wanted == filekind.Map && ext == ".world":
		_, err := tilemap.Read(p.files.store.FS(), file) // which says how to spawn it
		return err
	case wanted == kind && kind != filekind.Other:
		return nil // checkFile reads it
	case wanted != filekind.Other:
		return p.readAs(wanted, file)
	case kind != filekind.Other || p.isMadeFrom(file):
		return nil
	case format.Kind != filekind.Other: // one that the engine cannot read is a fault only if a script names it
		return p.readAs(format.Kind, file)
	}
	return p.readAs(p.kindOfContent(file), file)
}

// checkLevelOrWorld sees that a part of an LDtk project is one of its worlds or levels.
func (p *program) checkLevelOrWorld(name string) error {
	_, err := tilemap.Maps(p.files.store).Load(name)
	if err != nil {
		if _, notAWorld := tilemap.Layouts(p.files.store).Load(name); notAWorld == nil {
			return nil
		}
	}
	return err
}

// isMadeFrom reports whether a declaration makes a sheet or a map of a file.
func (p *program) isMadeFrom(file string) bool {
	for _, d := range p.declared {
		if d.made && p.fileOf(d.file) == file {
			return true
		}
	}
	return false
}

// kindWantedBy returns the kind of asset that a function or a component takes by name.
func kindWantedBy(receiver string) filekind.Kind {
	switch receiver {
	case "Sprite", "shoal.draw.image":
		return filekind.Image
	case "shoal.sound.play", "SoundLoop":
		return filekind.Sound
	case "font":
		return filekind.Font
	case "shoal.map.spawn":
		return filekind.Map
	}
	return filekind.Other
}
