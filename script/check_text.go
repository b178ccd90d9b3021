package script

import (
	"strings"

	"github.com/shoal/shoal/locale"
	"github.com/shoal/shoal/render"
)

// checkText finds the faults in a game's messages, the keys that scripts use and no language
// has, and icons that cannot be shown. Unless the scripts have run, only they know some names.
func (p *program) checkText(scriptsRan bool) (found []error) {
	for file := range p.files.read {
		if isMessages(file) {
			return nil // the game reads that folder in its own way
		}
	}
	fonts := render.NewFonts(p.files.store)
	checkMarkup := fonts.CheckMarkup
	if !scriptsRan {
		checkMarkup = func(string) error { return nil }
	}
	report := locale.Check(p.files.store.FS(), checkMarkup, func(font string) error {
		_, err := fonts.Load(font)
		return err
	})
	found = report.Faults
	if !scriptsRan {
		return found
	}
	for _, file := range p.files.names(".lua") {
		for _, s := range p.stringsOf(file) {
			at := place{file, s.Line}
			if !strings.Contains(s.Text, "%s") { // or string.format may yet name the icon
				found = append(found, at.blame(checkMarkup(s.Text)))
			}
			if name := strings.TrimPrefix(s.Receiver, "shoal."); name == "text.translate" || name == "text.message" {
				found = append(found, at.blame(report.Key(s.Text)))
			}
		}
	}
	return found
}

func isMessages(file string) bool { return strings.HasPrefix(file, locale.Folder+"/") }

// Untranslated reports whether the fault is only that a language lacks a message or a plural
// form. Other text stands in for that, so the game can still be shipped.
func (e *Error) Untranslated() bool {
	return isMessages(e.File) && strings.Contains(e.Message, `": `+locale.ErrUntranslated.Error())
}
