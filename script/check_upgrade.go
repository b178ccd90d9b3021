package script

import (
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/shoal/shoal/app"
)

// Upgrades points at the lines of a game's scripts that may need one of the changelog's
// upgrade steps. They are guesses, and no faults. A game that has an id was written for this
// release or has been upgraded, so it hears only of lines that are likely to be wrong in any
// game. Give it an app as for [Check].
func Upgrades(a *app.App) []*Error {
	h, err := newHost(a, Options{Output: io.Discard})
	if err != nil {
		return nil // Check reports it
	}
	p, err := h.load()
	if err != nil {
		return nil
	}
	found := p.noteFrameWrites()
	for _, file := range h.files.names(".lua") {
		found = append(found, p.noteLines(file)...)
	}
	return sortFaults(found)
}

const (
	intoState = `\bstate(?:\.\w+|\[[^\]]*\])+\s*=\s*`
	valueEnds = `\s*(?:$|;|end\b)`
)

var (
	waitsAFraction = regexp.MustCompile(`\bshoal\.wait\s*\(\s*0?\.\d*[1-9]`)
	loveCallback   = regexp.MustCompile(`^function\s+(shoal\.(?:load|update|draw|keypressed|mousepressed))\s*\(`)
	colorInBytes   = regexp.MustCompile(`(?:color|tint|background)\s*=\s*\{(?:\s*\d+\s*,){0,2}\s*[1-9]\d+\s*[,}]`)
	keepsView      = regexp.MustCompile(intoState + `[^={]*\.[A-Z][a-z]\w*` + valueEnds)
	keepsVariable  = regexp.MustCompile(intoState + `([A-Za-z_]\w*)` + valueEnds)
	namesTable     = regexp.MustCompile(`^\s*(?:local\s+)?([A-Za-z_]\w*)\s*=\s*\{.*[^,\s]\s*$|^\s*(?:local\s+)?([A-Za-z_]\w*)\s*=\s*\{\s*$`)
	walksState     = regexp.MustCompile(`\bpairs\s*\([^)]*\.state\b`)
)

// noteLines reads a file's text.
func (p *program) noteLines(file string) (found []error) {
	tables := map[string]bool{} // the variables that were given one, so far
	for i, line := range p.files.lines(file) {
		line = luaComment.ReplaceAllString(line, "")
		if m := namesTable.FindStringSubmatch(line); m != nil {
			tables[m[1]+m[2]] = true
		}
		var note string
		switch kept := keepsVariable.FindStringSubmatch(line); {
		case waitsAFraction.MatchString(line):
			note = "shoal.wait counts ticks, and less than one is an error: for seconds, use shoal.sleep"
		case loveCallback.MatchString(line):
			note = loveCallback.FindStringSubmatch(line)[1] + ` is never called by the engine: use shoal.on("start", f) or shoal.system`
		case colorInBytes.MatchString(line):
			note = `a colour's numbers go from 0 to 1, and any higher counts as 1: divide by 255, or write "#ff8000"`
		case p.hasID:
		case kept != nil && tables[kept[1]]:
			note = fmt.Sprintf("this table is now shared with %s, and no longer copied: copy it if either is changed later", kept[1])
		case keepsView.MatchString(line):
			note = "this keeps a live view of the component, and no longer a copy: for the value of the moment, copy its fields"
		case walksState.MatchString(line):
			note = "pairs no longer sorts the keys of the world's tables: sort them if their order matters"
		}
		if note != "" {
			found = append(found, place{file, i + 1}.blame(errors.New("note: "+note)))
		}
	}
	return found
}
