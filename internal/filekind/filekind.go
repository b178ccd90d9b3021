// Package filekind is the one table of what a file's extension says about it.
package filekind

import (
	"slices"
	"strings"

	"github.com/shoal/shoal/internal/tidy"
)

// Kind is the sort of asset that a file is.
type Kind uint8

// The kinds. A JSON file is Other, since only its content can tell.
const (
	Other Kind = iota
	Image
	Sound
	Map
	Sheet
	Font
	Shader
)

// Traits are what else is known of a format.
type Traits uint8

// The traits.
const (
	// Foreign is a format that the engine cannot read.
	Foreign Traits = 1 << iota
	// Layered is an art program's own document.
	Layered
	// HasParts is a file whose parts are assets, named as in "world.ldtk#Cave".
	HasParts
	// NamesFiles is a text that may refer to images.
	NamesFiles
	// Prose is a file whose words are the game's own, and no settings.
	Prose
	// World is a file that lays out several maps.
	World
)

// Format is a row of the table.
type Format struct {
	Kind       Kind
	traits     Traits
	extensions string
}

// Is reports whether the format has any of the traits.
func (f Format) Is(t Traits) bool { return f.traits&t != 0 }

func table() [18]Format {
	return [...]Format{
		{Image, 0, "png jpg jpeg jfif webp gif bmp"},
		{Image, Foreign, "tga tif tiff svg avif heic dds qoi"},
		{Image, Foreign | Layered, "psd xcf kra"},
		{Other, Foreign | Layered, "psb ora clip procreate afphoto afdesign pdn pxo pyxel ai blend blend1"},
		{Sheet, Layered | HasParts, "aseprite ase"},
		{Sound, 0, "wav ogg mp3 flac"},
		{Sound, Foreign, "opus oga aif aiff m4a aac wma midi xm s3m"},
		{Font, 0, "ttf otf ttc"},
		{Font, NamesFiles, "fnt"},
		{Font, Foreign, "woff woff2"},
		{Shader, 0, "kage"},
		{Map, NamesFiles | Prose, "tmx tmj"},
		{Map, NamesFiles | Prose | World | HasParts, "ldtk"},
		{Map, World, "world"},
		{Other, NamesFiles | Prose, "ldtkl"},
		{Other, NamesFiles, "tsx tsj tx tj xml csv"},
		{Other, NamesFiles | HasParts, "json"},
		{Other, Prose, "lua"},
	}
}

// Of returns the format of a file, or of the one that a part is in. An unknown one is zero.
func Of(name string) Format {
	file, _ := Split(name)
	return byExtension(file)
}

func byExtension(file string) Format {
	ext := strings.TrimPrefix(tidy.Ext(file), ".")
	for _, f := range table() {
		for known := range strings.FieldsSeq(f.extensions) {
			if known == ext {
				return f
			}
		}
	}
	return Format{}
}

// Extensions returns those of a kind that the engine reads, without their dots.
func Extensions(k Kind) (all []string) {
	for _, f := range table() {
		if f.Kind == k && !f.Is(Foreign) {
			all = slices.AppendSeq(all, strings.FieldsSeq(f.extensions))
		}
	}
	return all
}

// FramesPart is the part of a sheet that is an image of all its frames.
const FramesPart = "frames"

// Split cuts a name such as "world.ldtk#Cave" into its file and its part. In any other name,
// a "#" belongs to the file.
func Split(name string) (file, part string) {
	i := strings.LastIndexByte(name, '#')
	if i < 0 || strings.Contains(name[i:], ".") || !byExtension(name[:i]).Is(HasParts) {
		return name, ""
	}
	return name[:i], name[i+1:]
}

// Join undoes [Split].
func Join(file, part string) string {
	if part == "" {
		return file
	}
	return file + "#" + part
}
