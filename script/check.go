package script

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/aseprite"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/render"
)

// Check returns every fault that can be found in a game's files without playing it,
// by file and line: syntax errors, faults in what the top level declares, strings
// that name a missing file, misspelt handlers, coroutines that would start twice, and maps, sheets,
// pictures, fonts, sounds and data that cannot be read, and messages that a language lacks.
// Give it an app with the default plugins, and do not run that app.
func Check(a *app.App, options Options) []*Error {
	options.Output = io.Discard
	h, err := newHost(a, options)
	if err != nil {
		return []*Error{asError(err)}
	}
	p, err := h.load()
	if p == nil {
		return []*Error{asError(err)}
	}
	found := []error{err}
	if err == nil {
		for _, c := range p.checks {
			found = append(found, c.blame(c.run()))
		}
		found = slices.Concat(found, p.rehearse(), p.makePrefabs())
	}
	for _, file := range h.files.names(".lua") {
		found = append(found, p.checkFile(file))
		found = append(found, p.checkNamedFiles(file)...)
	}
	for _, file := range h.files.names("") {
		// A file that a script reads is its own data, even if it looks like a sheet.
		if tidy.Ext(file) != ".lua" && h.files.read[file] == nil {
			found = append(found, p.checkFile(file))
		}
	}
	return sortFaults(slices.Concat(found, p.checkHandlers(), p.checkRestarts(), p.checkText(err == nil)))
}

// CheckFiles is the part of [Check] that suits a Go game: it reads each asset and compiles
// each script, but runs none, since only the game knows what they may call and name.
func CheckFiles(a *app.App) []*Error {
	h, err := newHost(a, Options{Output: io.Discard})
	if err != nil {
		return []*Error{asError(err)}
	}
	p, err := h.newProgram()
	if err != nil {
		return []*Error{asError(err)}
	}
	var found []error
	for _, file := range h.files.names("") {
		found = append(found, p.checkFile(file))
	}
	return sortFaults(append(found, p.checkText(false)...))
}

// sortFaults sorts faults, and keeps one of those that are the same.
func sortFaults(found []error) (faults []*Error) {
	for _, err := range found {
		if err != nil {
			faults = append(faults, asError(err))
		}
	}
	slices.SortStableFunc(faults, func(a, b *Error) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	// A missing file is found by its string, and again by the declaration round that,
	// whose message is the longer.
	type key struct{ file, missing string }
	shortest := map[key]string{}
	for _, f := range faults {
		k := key{f.File, f.missing}
		if known, ok := shortest[k]; !ok || len(f.Message) < len(known) {
			shortest[k] = f.Message
		}
	}
	faults = slices.DeleteFunc(faults, func(f *Error) bool { return f.missing != "" && f.Message != shortest[key{f.File, f.missing}] })
	// The top level may have stopped at it too, with an error that has passed through Lua as text.
	for k := range shortest {
		raised := unknown("asset", k.missing, nil).Error()
		faults = slices.DeleteFunc(faults, func(f *Error) bool {
			return k.missing != "" && f.missing == "" && f.File == k.file && strings.Contains(f.Message, raised)
		})
	}
	return slices.CompactFunc(faults, func(a, b *Error) bool { return a.Error() == b.Error() })
}

// checkFile reads an asset, or compiles a script.
func (p *program) checkFile(file string) error {
	if tidy.Ext(file) == ".lua" {
		return p.checkSyntax(file)
	}
	if p.isTheme(file) {
		return p.checkTheme(file)
	}
	return p.readAs(p.kindOf(file), file)
}

// readAs reads a file as an asset of a kind. Its error names the file.
func (p *program) readAs(kind filekind.Kind, file string) error {
	store := p.files.store
	var err error
	switch kind {
	case filekind.Image:
		_, err = aseprite.ReadImage(store.FS(), file)
	case filekind.Sound:
		_, err = audio.Read(store.FS(), file)
	case filekind.Sheet:
		var sheet *render.Sheet
		sheet, err = render.Sheets(store).Load(file)
		if err == nil {
			_, err = aseprite.ReadImage(store.FS(), store.Name(sheet.Image()))
		}
	case filekind.Font:
		_, err = render.NewFonts(store).Load(file)
	case filekind.Shader:
		_, err = render.Shaders(store).Load(file)
	case filekind.Map:
		err = p.checkMaps(file)
	}
	if _, placed := errors.AsType[*asset.Error](err); err != nil && !placed {
		err = &Error{File: file, Message: err.Error()}
	}
	return err
}

func (p *program) checkSyntax(file string) error {
	text, err := asset.ReadFile(p.files.store.FS(), file)
	if err == nil {
		_, err = compileFile(file, text)
	}
	return err
}

// listener is the name of an event, where a handler for it is declared.
type listener struct {
	place
	event string
}

// checkHandlers finds the handlers that were meant for an event of the engine's: the name
// is close to that event's, and no other string of any script could send it.
func (p *program) checkHandlers() (found []error) {
	mentions := map[string]int{}
	for _, file := range p.files.names(".lua") {
		for _, s := range p.stringsOf(file) {
			mentions[s.Text]++
		}
	}
	known := []string{"tick"}
	for _, e := range engineEvents() {
		known = append(known, e.name)
	}
	for _, b := range p.bindings {
		if b.event != nil {
			known = append(known, b.event.name)
		}
	}
	for _, l := range p.listeners {
		meant := suggest.Nearest(l.event, known)
		if l.event == "update" { // as other engines call it
			meant = "tick"
		}
		if mentions[l.event] <= len(p.handlers[l.event]) && !slices.Contains(known, l.event) && meant != "" {
			found = append(found, l.blame(fmt.Errorf("nothing sends the event %q (did you mean %q?)", l.event, meant)))
		}
	}
	return found
}
