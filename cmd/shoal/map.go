package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

func mapCommand() *cobra.Command {
	var (
		out     string
		options tilemap.DrawOptions
		sheet   tiled.Sheet
	)
	cmd := &cobra.Command{
		Use:   "map FILE --out FILE.png",
		Short: "Draw a Tiled map, or a CSV grid of tile numbers, as a PNG",
		Example: "  shoal map levels/cave.tmx --out cave.png --hide-layer fog\n" +
			"  shoal map jungle.csv --tileset jungle.png --tile-size 32 --out jungle.png",
		Args: cli.Arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return cli.Usagef("map needs --out FILE.png")
			}
			if err := cli.CheckPNG("out", out); err != nil {
				return err
			}
			m, err := loadMap(args[0], sheet)
			if err != nil {
				return err
			}
			for _, warning := range append(unknownLayers(m.Source, options.Hide), m.Warnings...) {
				fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
			}
			picture, err := m.Picture(options)
			if err != nil {
				return err
			}
			return cli.SavePNG(out, picture)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&out, "out", "", "write the picture to `FILE.png`")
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

func mapExtensions() []string { return []string{"tmx", "tmj", "json", "xml"} }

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
func unknownLayers(m *tiled.Map, names []string) (warnings []error) {
	known := make([]string, len(m.Layers))
	folded := map[string]bool{}
	for i, l := range m.Layers {
		known[i] = l.Name
		folded[strings.ToLower(l.Name)] = true
	}
	for _, name := range names {
		if !folded[strings.ToLower(name)] {
			warnings = append(warnings, asset.Errorf(m.Path, 0, "there is no layer %q to hide%s", name, suggest.Hint(name, known)))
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
