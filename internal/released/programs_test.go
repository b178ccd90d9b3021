//go:build released

package released

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"path"
	"regexp"
	"strings"
)

const (
	module        = "github.com/shoal/shoal"
	releaseModule = "release"
)

// game returns a game that plays headless for some ticks, and draws the last.
func game(name, dir string, ticks int) program {
	args := []string{"--headless", "--ticks", fmt.Sprint(ticks), "--screenshot", path.Join(dir, "screenshot.png")}
	return program{name: name, dir: dir, args: args, isGame: true}
}

// goGames makes each Go game in examples/ a package that the runner can import.
func (tr *tree) goGames() (programs []program) {
	for _, main := range tr.glob("examples/*/main.go") {
		dir := path.Dir(main)
		for _, name := range tr.glob(dir + "/*.go") {
			source := tr.read(name)
			tr.write(name, strings.Replace(source, "package main\n", "package game\n", 1))
			if !strings.HasSuffix(name, "_test.go") {
				tr.covered.WriteString(source)
			}
		}
		tr.write(dir+"/entry.go", "package game\nfunc Entry() { main() }\n")
		p := game(dir, dir, 200)
		p.entry = "Entry"
		programs = append(programs, p)
	}
	return programs
}

// gallery is the program that draws the manual's pictures, from which some pages quote.
func (tr *tree) gallery() []program {
	const dir = "internal/gallery"
	for _, name := range tr.glob(dir + "/*.go") {
		tr.covered.WriteString(tr.read(name))
	}
	tr.write(dir+"/entry.go", `package gallery
import "`+module+`/render"
func Entry() {
	for _, scene := range Scenes() {
		a, err := scene.New()
		if err == nil {
			_, err = render.Screenshot(a)
		}
		if err != nil {
			panic(scene.Name + ": " + err.Error())
		}
		a.Close()
	}
}
`)
	return []program{{name: dir, dir: dir, entry: "Entry"}}
}

// luaGames returns the Lua games in examples/, with the tutorial's steps. A step that has
// an input file plays it, and must print what the tutorial says that it does.
func (tr *tree) luaGames() (programs []program) {
	for _, main := range append(tr.glob("examples/*/main.lua"), tr.glob("examples/tutorial/*/main.lua")...) {
		dir := path.Dir(main)
		p := game(dir, dir, 1000)
		if _, err := os.Stat(tr.path(dir + "/moves.txt")); err == nil {
			p.args = append(p.args, "--input", dir+"/moves.txt")
			texts := codeBlocks(tr.read("docs/tutorial.md"), "text")
			p.output = texts[len(texts)-1]
		}
		programs = append(programs, p)
	}
	return programs
}

// luaBlocks makes a game of each block of Lua in the manual, with the files that those
// blocks name. The tutorial's blocks are not whole programs, but parts of its steps.
func (tr *tree) luaBlocks() (programs []program) {
	// A WAV file of two samples.
	const silence = "RIFF\x28\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x44\xac\x00\x00\x88\x58\x01\x00\x02\x00\x10\x00data\x04\x00\x00\x00\x00\x00\x00\x00"
	var picture strings.Builder
	must(tr.t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 16))))
	outputs := map[string]string{"docs/lua.md#5": "boom at\t0\nred\tlost one\n"}

	for _, page := range tr.find(".md") {
		if page == "docs/tutorial.md" {
			continue
		}
		for i, block := range codeBlocks(tr.read(page), "lua") {
			dir := fmt.Sprint("blocks/", len(programs))
			tr.write(dir+"/main.lua", block)
			tr.write(dir+"/chime.wav", silence)
			for _, name := range []string{"tiles", "ship", "crate", "hero", "coin"} {
				tr.write(dir+"/"+name+".png", picture.String())
			}
			p := game(fmt.Sprint(page, "#", i+1), dir, 200)
			p.output = outputs[p.name]
			programs = append(programs, p)
		}
	}
	if len(programs) == 0 {
		tr.t.Fatal("the released manual has no block of Lua")
	}
	return programs
}

// checkSnippetsAreCovered checks that each block of Go in the manual is quoted from one of
// the programs that have been found. A line "// ..." in a block stands for anything.
func (tr *tree) checkSnippetsAreCovered() {
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), "") }
	covered := squeeze(tr.covered.String())
	gap := regexp.MustCompile(`(?m)^\s*// \.\.\.\s*$`)
	for _, page := range tr.find(".md") {
		for _, block := range codeBlocks(tr.read(page), "go") {
			for _, quoted := range gap.Split(block, -1) {
				if !strings.Contains(covered, squeeze(quoted)) {
					tr.t.Errorf("%s: none of the programs holds\n%s", page, quoted)
				}
			}
		}
	}
}

func codeBlocks(page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}
