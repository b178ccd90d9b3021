package script

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/lua51"
	"github.com/shoal/shoal/tilemap"
)

// Check returns every fault that can be found in a game's files without playing it,
// by file and line: syntax errors, faults in what the top level declares, strings
// that name a missing file, misspelt handlers, and maps, sheets, pictures, fonts and sounds that cannot
// be read. Give it an app with the default plugins, and do not run that app.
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
	for _, file := range h.files.names("") {
		found = append(found, p.checkFile(file))
		if tidy.Ext(file) == ".lua" {
			found = append(found, p.checkNamedFiles(file)...)
		}
	}
	found = append(found, p.checkHandlers()...)
	return sortFaults(found)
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
	return sortFaults(found)
}

// sortFaults sorts faults, and keeps one of those that are the same.
func sortFaults(found []error) (faults []*Error) {
	for _, err := range found {
		if err != nil {
			faults = append(faults, asError(err))
		}
	}
	slices.SortStableFunc(faults, func(a, b *Error) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	// A missing file is found by its string, and again by the declaration round that.
	missing := map[string]bool{}
	for _, f := range faults {
		if rest, ok := strings.CutPrefix(f.Message, `there is no file "`); ok {
			name, _, _ := strings.Cut(rest, `"`)
			missing[f.File+name] = true
		}
	}
	faults = slices.DeleteFunc(faults, func(f *Error) bool {
		_, rest, _ := strings.Cut(f.Message, `: there is no `)
		parts := strings.Split(rest, `"`)
		return len(parts) > 1 && missing[f.File+parts[1]]
	})
	return slices.CompactFunc(faults, func(a, b *Error) bool { return a.Error() == b.Error() })
}

// checkFile reads an asset, or compiles a script.
func (p *program) checkFile(file string) error {
	store := p.files.store
	var err error
	switch p.kindOf(file) {
	case imageFile:
		_, err = asset.ReadImage(store.FS(), file)
	case soundFile:
		_, err = audio.Read(store.FS(), file)
	case sheetFile:
		_, err = render.Sheets(store).Load(file)
	case fontFile:
		_, err = render.NewFonts(store).Load(file)
	case mapFile:
		_, err = tilemap.Read(store.FS(), file)
	case otherFile:
		if tidy.Ext(file) == ".lua" {
			return p.checkSyntax(file)
		}
	}
	if _, placed := errors.AsType[*asset.Error](err); err != nil && !placed {
		err = &Error{File: file, Message: err.Error()}
	}
	return err
}

func (p *program) checkSyntax(file string) error {
	text, err := asset.ReadFile(p.files.store.FS(), file)
	if err == nil {
		_, err = p.VM.Load(file, text)
	}
	return err
}

// checkNamedFiles looks for the files that a script's strings name.
func (p *program) checkNamedFiles(file string) (found []error) {
	text, _ := asset.ReadFile(p.files.store.FS(), file) // checkSyntax reports that
	for s := range lua51.Strings(text) {
		name := s.Text
		if s.Required {
			name = p.moduleFile(name)
		} else if ext := tidy.Ext(name); p.kindOf(name) == otherFile && ext != ".json" || name == ext || strings.ContainsAny(name, "%\n") {
			continue
		}
		if _, declared := p.declared[name]; name != "" && !declared && !p.files.exists(name) {
			found = append(found, place{file, s.Line}.blame(unknown("file", name, slices.AppendSeq(p.files.names(tidy.Ext(name)), maps.Keys(p.declared)))))
		}
	}
	return found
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
		text, _ := asset.ReadFile(p.files.store.FS(), file) // checkSyntax reports that
		for s := range lua51.Strings(text) {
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
		hint := suggest.Hint(l.event, known)
		if l.event == "update" { // as other engines call it
			hint = ` (did you mean "tick"?)`
		}
		if mentions[l.event] <= len(p.handlers[l.event]) && !slices.Contains(known, l.event) && strings.Contains(hint, "did you mean") {
			found = append(found, l.blame(fmt.Errorf("nothing sends the event %q%s", l.event, hint)))
		}
	}
	return found
}

// moduleFile returns the file that require would miss, or "" if it has the module.
func (p *program) moduleFile(module string) string {
	path := strings.ReplaceAll(module, ".", "/")
	if packages, ok := p.VM.Globals.RawGetString("package").(*lua.LTable); ok {
		for _, table := range []string{"loaded", "preload"} {
			if t, ok := packages.RawGetString(table).(*lua.LTable); ok && t.RawGetString(module) != lua.LNil {
				return ""
			}
		}
	}
	if p.files.exists(path + "/init.lua") {
		return ""
	}
	return path + ".lua"
}
