package locale

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"

	"golang.org/x/text/feature/plural"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/suggest"
)

// ErrUntranslated marks a fault that a game can live with, since other text stands in.
var ErrUntranslated = errors.New("not translated")

// Report is what [Check] finds in a game's messages.
type Report struct {
	// Faults are each an [*asset.Error]: a file that cannot be read, a key or a plural form
	// that a language lacks, or a placeholder that the base language does not have.
	Faults     []error
	catalog    *catalog
	unreadable bool // some file is, so any key may be in it
}

// Check reads the messages among a game's files, and compares the languages. It also gives each
// text and each font that a file names to a function, whose errors it lists under that file.
func Check(fsys fs.FS, checkText, checkFont func(string) error) *Report {
	r := new(Report)
	r.catalog, r.Faults = readFolder(fsys, Folder)
	r.unreadable = len(r.Faults) > 0

	// Check each message by itself.
	all := map[string]string{} // each key, and a file that has it
	for _, l := range r.catalog.languages {
		for _, font := range l.fonts {
			r.note(l.file, fontsKey, checkFont(font))
		}
		for _, key := range slices.Sorted(maps.Keys(l.byKey)) {
			e := l.byKey[key]
			if all[key] == "" || l == r.catalog.base() {
				all[key] = e.file
			}
			r.note(e.file, key, missingForm(l, e))
			for _, text := range e.forms {
				r.note(e.file, key, checkText(text))
				r.note(e.file, key, r.strayPlaceholder(key, text))
			}
		}
	}
	if r.unreadable {
		return r // every key of that file would be listed
	}

	// List the keys that each language lacks.
	for _, l := range r.catalog.languages {
		sources := r.catalog.withParents(l)
		for _, key := range slices.Sorted(maps.Keys(all)) {
			if !slices.ContainsFunc(sources, func(s *messages) bool { return s.byKey[key].forms != nil }) {
				r.note(l.file, key, fmt.Errorf("%w: it is in %s", ErrUntranslated, all[key]))
			}
		}
	}
	return r
}

func (r *Report) note(file, key string, err error) {
	if err != nil {
		r.Faults = append(r.Faults, asset.Errorf(file, 0, "%q: %w", key, err))
	}
}

// missingForm finds a plural form that a language uses for whole numbers and a message lacks.
func missingForm(l *messages, e entry) error {
	if !e.isPlural() {
		return nil
	}
	for n := range 103 { // by which every rule has shown all its forms
		form := formFor(l.tag, strconv.Itoa(n))
		if e.forms[form] == "" && form != plural.Other {
			return fmt.Errorf("%w in the plural form %q, as for a count of %d", ErrUntranslated, formName(form), n)
		}
	}
	return nil
}

// strayPlaceholder finds a placeholder that the game would not fill, as the base has none such.
func (r *Report) strayPlaceholder(key, text string) error {
	original := r.catalog.base().byKey[key]
	used := placeholdersOf(text)
	if original.forms == nil || len(used) == 0 {
		return nil
	}
	known := []string{countName}
	for _, form := range original.forms {
		known = append(known, placeholdersOf(form)...)
	}
	for _, name := range used {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%s has no placeholder {%s}%s", original.file, name, suggest.Hint(name, known))
		}
	}
	return nil
}

// Key returns an error if no language has a key that the game uses.
func (r *Report) Key(key string) error {
	if r.unreadable {
		return nil
	}
	for _, l := range r.catalog.languages {
		if l.byKey[key].forms != nil {
			return nil
		}
	}
	var known []string
	if base := r.catalog.base(); base != nil {
		known = slices.Sorted(maps.Keys(base.byKey))
	}
	return fmt.Errorf("no file in %s has the key %q%s", Folder, key, suggest.Hint(key, known))
}
