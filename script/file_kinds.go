package script

import (
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/sniff"
	"github.com/shoal/shoal/internal/tidy"
)

// kindOf returns what the engine reads a file as. For a format that it cannot read, that is Other.
func (h *host) kindOf(file string) filekind.Kind {
	if tidy.Ext(file) != ".json" {
		if format := filekind.Of(file); !format.Is(filekind.Foreign) {
			return format.Kind
		}
		return filekind.Other
	}
	if isMessages(file) {
		return filekind.Other
	}
	switch text, _ := asset.ReadText(h.files.store.FS(), file); {
	case strings.Contains(string(text), `"tilesets"`):
		return filekind.Map
	case strings.Contains(string(text), `"frames"`):
		return filekind.Sheet
	}
	return filekind.Other
}

func (p *program) kindOfContent(file string) filekind.Kind {
	data, _ := asset.ReadFile(p.files.store.FS(), file) // a folder is of no kind
	switch sniff.MediumOf(data) {
	case sniff.Image:
		return filekind.Image
	case sniff.Sound:
		return filekind.Sound
	case sniff.Font:
		return filekind.Font
	}
	return filekind.Other
}

// wholeFile returns the file that has a part such as "world.ldtk#Cave", or any other name as it is.
func wholeFile(name string) string {
	file, _ := filekind.Split(name)
	return file
}
