package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/sniff"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/syntax"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// stringsOf returns the strings in a script's text.
func (p *program) stringsOf(file string) []syntax.Mention {
	text, _ := asset.ReadFile(p.files.store.FS(), file) // checkSyntax reports that
	return syntax.Mentions(string(tidy.Text(text)))
}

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
	ext := tidy.Ext(file)
	if ext == "" || file == ext || strings.ContainsAny(file, "%\n") || strings.Contains(file, "://") {
		return nil
	}
	kind := p.kindOf(file)
	declaration, declared := p.declared[s.Text]
	if declaration.made {
		return nil // its declaration reads it
	}
	if !p.files.exists(file) {
		if !declared && (kind != otherFile || foreignKind(ext) != otherFile || ext == ".json") {
			return p.noFile(file)
		}
		return nil
	}
	switch wanted := kindWantedBy(s.Receiver); {
	case wanted == kind && kind != otherFile:
		return nil // checkFile reads it
	case wanted != otherFile:
		return p.readAs(wanted, file)
	case kind != otherFile || p.isMadeFrom(file):
		return nil
	case foreignKind(ext) != otherFile:
		return p.readAs(foreignKind(ext), file)
	}
	return p.readAs(p.kindOfContent(file), file)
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
func kindWantedBy(receiver string) fileKind {
	switch receiver {
	case "Sprite", "shoal.draw.image":
		return imageFile
	case "shoal.sound.play", "SoundLoop":
		return soundFile
	case "font":
		return fontFile
	case "shoal.map.spawn":
		return mapFile
	}
	return otherFile
}

// foreignKind returns what a file would be for, by an extension that [host.kindOf] passes
// over. Such a file is a fault only if a script names it.
func foreignKind(ext string) fileKind {
	switch ext {
	case ".gif", ".webp", ".bmp", ".tga", ".tif", ".tiff", ".svg", ".avif", ".heic", ".dds", ".qoi", ".psd", ".xcf", ".kra", ".jfif":
		return imageFile
	case ".flac", ".opus", ".oga", ".aif", ".aiff", ".m4a", ".aac", ".wma", ".midi", ".xm", ".s3m":
		return soundFile
	case ".ttc", ".woff", ".woff2":
		return fontFile
	case ".ase", ".aseprite":
		return sheetFile
	case ".ldtk":
		return mapFile
	}
	return otherFile
}

func (p *program) kindOfContent(file string) fileKind {
	data, _ := asset.ReadFile(p.files.store.FS(), file) // a folder is of no kind
	switch sniff.MediumOf(data) {
	case sniff.Image:
		return imageFile
	case sniff.Sound:
		return soundFile
	case sniff.Font:
		return fontFile
	}
	return otherFile
}
