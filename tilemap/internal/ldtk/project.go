package ldtk

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"reflect"
	"strings"
	"sync"
	"weak"

	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/imagefile"
	"github.com/shoal/shoal/internal/linked"
	"github.com/shoal/shoal/internal/sniff"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/tiled"
)

// Reader reads projects. It keeps the last one, and the images that maps still use, for as
// long as their files stay the same: so all levels of a project cost one parse, and share
// their tilesets' pixels. Its zero value works, and it is safe for concurrent use.
type Reader struct {
	mu      sync.Mutex
	last    *projectJSON
	lastSum uint64
	images  map[string]keptImage
}

type keptImage struct {
	sum   uint64
	image weak.Pointer[tiled.Image]
}

// Project is a project that has been opened.
type Project struct {
	// Levels are those of each world in turn.
	Levels []Level

	reader *Reader
	fsys   fs.FS
	file   string
	defs   *definitions
	// nameOfLevel is by iid.
	nameOfLevel map[string]string
}

// Level says where a level lies. [Project.Map] reads it.
type Level struct {
	// Name is its identifier, which in a project of several worlds follows that of its World and a slash.
	Name, World string
	Bounds      image.Rectangle
	Depth       int

	stored *levelJSON
}

// Open reads a project, but none of the files that it names. Its error is an [*asset.Error].
func (r *Reader) Open(fsys fs.FS, name string) (*Project, error) {
	data, err := asset.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	name = tidy.Name(name)
	if !linked.Maps {
		return nil, &asset.Error{File: name, Err: linked.ErrLeftOut}
	}
	stored, err := r.parse(name, data)
	if err != nil {
		return nil, err
	}
	p := &Project{reader: r, fsys: fsys, file: name, defs: &stored.Defs, nameOfLevel: map[string]string{}}
	p.addWorld(&stored.worldJSON, false)
	for i := range stored.Worlds {
		p.addWorld(&stored.Worlds[i], len(stored.Worlds) > 1)
	}
	if len(p.Levels) == 0 {
		return nil, asset.Errorf(name, 0, "the project has no levels")
	}
	return p, nil
}

func (r *Reader) parse(name string, data []byte) (*projectJSON, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	sum := xxh3.Hash(data)
	if r.last != nil && sum == r.lastSum {
		return r.last, nil
	}
	stored := new(projectJSON)
	if err := decodeFile(name, "project", data, stored); err != nil {
		return nil, err
	}
	if stored.JSONVersion == "" {
		return nil, asset.Errorf(name, 0, `the file is not an LDtk project: it has no "jsonVersion"`)
	}
	var major, minor int
	if _, err := fmt.Sscanf(stored.JSONVersion, "%d.%d", &major, &minor); err == nil && major == 0 && minor < 8 {
		return nil, asset.Errorf(name, 0, "the project is from LDtk %.20s: save it again with 0.8 or later", stored.JSONVersion)
	}
	r.last = stored
	r.lastSum = sum
	return stored, nil
}

// decodeFile parses JSON, and gives a fault its line.
func decodeFile[T any](name, what string, data []byte, into *T) error {
	text := tidy.Text(data)
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) && !bytes.Contains(text, []byte("\n{")) {
		return asset.Errorf(name, 0, "is %s, not an LDtk %s", sniff.Kind(data), what)
	}
	err := json.Unmarshal(text, into)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		text = tidy.WithoutZeroFractions(text)
		*into = *new(T)
		err = json.Unmarshal(text, into)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := tidy.LineAt(text, syntax.Offset-1)
		if syntax.Offset >= int64(len(text)) {
			return asset.Errorf(name, line, "the file ends early")
		}
		return asset.Errorf(name, line, "bad JSON: %w", err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		return asset.Errorf(name, tidy.LineAt(text, wrong.Offset-1), "%q must be %s, not %s", field, describe(wrong.Type), wrong.Value)
	}
	if err != nil {
		return &asset.Error{File: name, Err: err}
	}
	return nil
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Float32:
		return "a number"
	case reflect.Slice, reflect.Array:
		return "an array"
	case reflect.Struct:
		return "an object"
	}
	return "a whole number"
}

// addWorld lists the levels of a world. Those of a linear one are laid edge to edge.
func (p *Project) addWorld(w *worldJSON, oneOfSeveral bool) {
	var next image.Point
	for i := range w.Levels {
		stored := &w.Levels[i]
		corner := image.Pt(stored.X, stored.Y)
		switch w.Layout {
		case "LinearHorizontal":
			corner = next
			next.X += stored.Width
		case "LinearVertical":
			corner = next
			next.Y += stored.Height
		}
		level := Level{Name: stored.Identifier, World: w.Identifier, Depth: stored.Depth, stored: stored}
		level.Bounds = image.Rect(0, 0, stored.Width, stored.Height).Add(corner)
		if oneOfSeveral {
			level.Name = w.Identifier + "/" + level.Name
		}
		p.nameOfLevel[stored.IID] = level.Name
		p.Levels = append(p.Levels, level)
	}
}

// Find returns the first level with a name, an identifier or an iid. With "" it is the first of all.
func (p *Project) Find(name string) (Level, error) {
	var names []string
	for _, l := range p.Levels {
		if name == "" || name == l.Name || name == l.stored.Identifier || name == l.stored.IID {
			return l, nil
		}
		names = append(names, l.Name)
	}
	return Level{}, asset.Errorf(p.file, 0, "there is no level %q%s", name, suggest.Hint(name, names))
}

// image reads an image that the project names.
func (p *Project) image(relative string) (*tiled.Image, error) {
	name := asset.Resolve(p.file, relative)
	data, err := asset.ReadFile(p.fsys, name)
	if err != nil {
		return nil, err
	}
	r := p.reader
	r.mu.Lock()
	defer r.mu.Unlock()
	sum := xxh3.Hash(data)
	if img := r.images[name].image.Value(); img != nil && r.images[name].sum == sum {
		return img, nil
	}
	pixels, err := imagefile.Decode(data)
	if err != nil {
		return nil, &asset.Error{File: name, Err: err}
	}
	if r.images == nil {
		r.images = map[string]keptImage{}
	}
	img := &tiled.Image{Path: name, Pixels: pixels}
	r.images[name] = keptImage{sum, weak.Make(img)}
	return img, nil
}
