package main

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/cmd/shoal/internal/ship"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script"
)

// plainName returns the name of a folder in small letters, digits and hyphens.
func plainName(dir string) string {
	full, _ := filepath.Abs(dir) // if that fails, any name will do
	name := regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(filepath.Base(full)), "-")
	return cmp.Or(strings.Trim(name, "-"), "game")
}

// newID returns an id that no other game has. It is short enough for a folder's name.
func newID(dir string) string {
	return fmt.Sprintf("%.40s-%.8s", plainName(dir), strings.ToLower(rand.Text()))
}

// withID gives a starter an id of its own.
func withID(starter, id string) string {
	return strings.Replace(starter, `"coins"`, strconv.Quote(id), 1)
}

// checkID refuses a game whose saves go by the name of its folder, which other games share
// and which may change. A game that does not load is for the check to refuse.
func checkID(dir string) error {
	const fault = "the game has neither an id nor a title, so another game could take its saves"
	if ship.IsGoGame(dir) {
		if place := parseGoSource(dir).namelessGame(); place != "" {
			return fmt.Errorf("%s: %s: this field of its shoal.Game gives it an id, and keeps today's saves: ID: %q", place, fault, programName(dir))
		}
		return nil
	}
	game, err := luaGame(dir, script.Options{Output: io.Discard})
	if err != nil {
		return err
	}
	folder := game.Title
	game.Title = ""
	if a, err := shoal.New(game, app.Config{Workers: 1}); err == nil {
		defer a.Close()
		if ecs.ReadResource[save.Saves](a.World()).Game == "" {
			return fmt.Errorf("%s: this line in main.lua gives it an id, and keeps today's saves: shoal.set_id(%q)", fault, folder)
		}
	}
	return nil
}

// programName returns what "go build" would call the program in a folder. A game with no id
// and no title keeps its saves under that.
func programName(dir string) string {
	list := exec.Command("go", "list", "-e", "-f", "{{.ImportPath}}", ".")
	list.Dir = dir
	out, _ := list.Output() // without Go, the build is refused all the same
	return path.Base(regexp.MustCompile(`/v\d+$`).ReplaceAllString(strings.TrimSpace(string(out)), ""))
}
