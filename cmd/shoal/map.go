package main

import (
	"errors"
	"fmt"
	"image"
	"path"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

func mapCommand() *cobra.Command {
	var (
		out     string
		level   string
		options tilemap.DrawOptions
		sheet   tiled.Sheet
	)
	cmd := &cobra.Command{
		Use:   "map FILE --out FILE.png",
		Short: "Draw a Tiled map or world, an LDtk level or a CSV grid as a PNG",
		Example: "  shoal map levels/cave.tmx --out cave.png --hide-layer fog\n" +
			"  shoal map world.ldtk --level Cave --out cave.png\n" +
			"  shoal map jungle.csv --tileset jungle.png --tile-size 32 --out jungle.png",
		Args: cli.Arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return cli.Usagef("map needs --out FILE.png")
			}
			if err := cli.CheckPNG("out", out); err != nil {
				return err
			}
			maps, paint, err := loadMaps(args[0], level, sheet)
			if err != nil {
				return err
			}
			warnings := unknownLayers(maps, options.Hide)
			for _, m := range maps {
				warnings = append(warnings, m.Warnings...)
			}
			for _, warning := range warnings {
				fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
			}
			picture, err := paint(options)
			if err != nil {
				return err
			}
			return cli.SavePNG(out, picture)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&out, "out", "", "write the picture to `FILE.png`")
	flags.StringVar(&level, "level", "", "draw the level of an LDtk project, or the map of a Tiled world, of this `name`")
	flags.StringArrayVar(&options.Hide, "hide-layer", nil, "leave out the layer or group of this `name`; may be repeated")
	flags.BoolVar(&options.Shapes, "shapes", false, "also draw the objects that are not tiles")
	flags.DurationVar(&options.Time, "time", 0, "how far tile animations have run, such as 250ms")
	flags.StringVar(&sheet.Path, "tileset", "", "read a CSV grid, whose tiles are in the tileset or image in `FILE`")
	flags.Var(tileSizeFlag{&sheet}, "tile-size", "the size of a grid's tiles in pixels, such as 16 or 16x24")
	flags.IntVar(&sheet.First, "first-tile", 0, "the `number` of the first tile in a grid; lower numbers are empty")
	cli.CompleteFiles(cmd, "out", "png")
	cmd.ValidArgsFunction = cobra.FixedCompletions(append(mapExtensions(), "csv"), cobra.ShellCompDirectiveFilterFileExt)
	return cmd
}

func mapExtensions() []string { return append(filekind.Extensions(filekind.Map), "json", "xml") }

type painter func(tilemap.DrawOptions) (*image.RGBA, error)

// loadMaps returns one map, or those of a Tiled world, and what paints them.
func loadMaps(file, level string, sheet tiled.Sheet) ([]*tilemap.Map, painter, error) {
	switch {
	case tidy.Ext(file) == ".world":
		return loadWorld(file, level)
	case level != "" && !filekind.Of(file).Is(filekind.World):
		return nil, nil, cli.Usagef("%s: --level is for an LDtk project or a Tiled world", file)
	case level != "":
		project, _ := filekind.Split(file)
		file = filekind.Join(project, level)
	}
	m, err := loadMap(file, sheet)
	if err != nil {
		return nil, nil, err
	}
	return []*tilemap.Map{m}, m.Picture, nil
}

// loadWorld is loadMaps for a Tiled world.
func loadWorld(file, level string) ([]*tilemap.Map, painter, error) {
	store := asset.NewStore(asset.Dir("."))
	layout, err := tilemap.Layouts(store).Load(file)
	if err != nil {
		return nil, nil, err
	}
	chosen := new(tilemap.Layout)
	var maps []*tilemap.Map
	var names []string
	for _, place := range layout.Places {
		names = append(names, place.Name)
		if level != "" && level != place.Name && level != path.Base(place.Map) {
			continue
		}
		m, err := tilemap.Maps(store).Load(place.Map)
		if err != nil {
			return nil, nil, err
		}
		chosen.Places = append(chosen.Places, place)
		maps = append(maps, m)
	}
	if maps == nil {
		return nil, nil, asset.Errorf(file, 0, "there is no map %q%s", level, suggest.Hint(level, names))
	}
	return maps, func(o tilemap.DrawOptions) (*image.RGBA, error) { return chosen.Picture(tilemap.Maps(store), o) }, nil
}

func loadMap(file string, sheet tiled.Sheet) (*tilemap.Map, error) {
	if sheet.Path == "" {
		if tidy.Ext(file) == ".csv" {
			return nil, cli.Usagef("%s: a grid of tile numbers needs --tileset, and for an image --tile-size", file)
		}
		return tilemap.Read(asset.Dir("."), file)
	}
	return tilemap.ReadCSV(asset.Dir("."), file, sheet)
}

// unknownLayers warns of each name that no layer has. Case does not matter.
func unknownLayers(maps []*tilemap.Map, names []string) (warnings []error) {
	var known []string
	folded := map[string]bool{}
	for _, m := range maps {
		for _, l := range m.Source.Layers {
			known = append(known, l.Name)
			folded[strings.ToLower(l.Name)] = true
		}
	}
	for _, name := range names {
		if !folded[strings.ToLower(name)] {
			warnings = append(warnings, asset.Errorf(maps[0].Source.Path, 0, "there is no layer %q to hide%s", name, suggest.Hint(name, known)))
		}
	}
	return warnings
}

type tileSizeFlag struct{ sheet *tiled.Sheet }

func (f tileSizeFlag) Type() string   { return "size" }
func (f tileSizeFlag) String() string { return "" }

func (f tileSizeFlag) Set(text string) error {
	width, height, both := strings.Cut(text, "x")
	if !both {
		height = width
	}
	w, errW := strconv.Atoi(width)
	h, errH := strconv.Atoi(height)
	if errW != nil || errH != nil || w < 1 || h < 1 {
		return errors.New("want a size such as 16 or 16x24")
	}
	f.sheet.TileWidth, f.sheet.TileHeight = w, h
	return nil
}
