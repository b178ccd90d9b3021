package tiled

import (
	"image"
	"io/fs"
	"regexp"
	"strconv"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/linked"
	"github.com/shoal/shoal/internal/tidy"
)

// maxWorldMaps is the most maps and patterns that a world may have.
const maxWorldMaps = 1 << 16

// Placement is a map's place in a world.
type Placement struct {
	// Path is the map's file, from the root of the world's file system.
	Path string
	// Bounds is in pixels. It is empty if the world gives no size.
	Bounds image.Rectangle
}

// ReadWorld reads a .world file, but none of its maps. Those that it lists come first, and then
// those in its folder that each of its patterns matches, by name. It is an [asset.Loader].
func ReadWorld(fsys fs.FS, name string) ([]Placement, error) {
	r := newReader(fsys, name)
	data, err := asset.ReadText(fsys, name)
	if err != nil {
		return nil, err
	}
	root := r.parse(r.m.Path, "world", data)
	if !linked.Maps || root == nil {
		return nil, r.err
	}
	var all []Placement
	for e := range root.all("map") {
		if e.str("fileName", "") == "" {
			r.fail(e, "a map of the world has no fileName")
		}
		box := image.Rect(0, 0, r.intIn(e, "width", 0, 0, 1<<30), r.intIn(e, "height", 0, 0, 1<<30))
		all = append(all, Placement{asset.Resolve(e.file, e.str("fileName", "")), box.Add(image.Pt(r.int(e, "x", 0), r.int(e, "y", 0)))})
	}
	for e := range root.all("pattern") {
		if r.err == nil && len(all) <= maxWorldMaps {
			all = r.appendMatches(all, e)
		}
	}
	switch {
	case len(all) == 0:
		r.fail(root, "the world lists no map, and its patterns match none")
	case len(all) > maxWorldMaps:
		r.fail(root, "the world is past the limit of %d maps", maxWorldMaps)
	}
	if r.err != nil {
		return nil, r.err
	}
	return all, nil
}

// appendMatches appends the files that a pattern matches. Its two groups are a column and a row.
func (r *reader) appendMatches(all []Placement, e *element) []Placement {
	pattern, err := regexp.Compile(e.str("regexp", ""))
	if err != nil {
		r.fail(e.at("regexp"), "a pattern of the world: %w", err)
		return all
	}
	if pattern.NumSubexp() != 2 {
		r.fail(e.at("regexp"), "the pattern %s needs two groups, for x and y, and has %d", quote(pattern.String()), pattern.NumSubexp())
		return all
	}
	step := image.Pt(r.int(e, "multiplierX", 1), r.int(e, "multiplierY", 1))
	offset := image.Pt(r.int(e, "offsetX", 0), r.int(e, "offsetY", 0))
	box := image.Rect(0, 0, r.intIn(e, "mapWidth", max(step.X, -step.X), 0, 1<<30), r.intIn(e, "mapHeight", max(step.Y, -step.Y), 0, 1<<30))

	// Opening the folder makes a watching store read the world again when a map is added.
	folder := tidy.Dir(e.file)
	if f, err := r.fsys.Open(folder); err == nil {
		_ = f.Close() // nothing was read
	}
	entries, err := fs.ReadDir(r.fsys, folder)
	if err != nil {
		r.fail(e, "the world's folder cannot be listed: %w", err)
	}
	for _, entry := range entries {
		match := pattern.FindStringSubmatch(entry.Name())
		if match == nil || entry.IsDir() {
			continue
		}
		column, _ := strconv.ParseInt(match[1], 10, 32) // as in the editor, what is no number is 0
		row, _ := strconv.ParseInt(match[2], 10, 32)
		corner := image.Pt(int(column)*step.X, int(row)*step.Y).Add(offset)
		all = append(all, Placement{tidy.Join(folder, entry.Name()), box.Add(corner)})
	}
	return all
}
