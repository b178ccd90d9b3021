package script

import (
	"bytes"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ui"
)

// checkTheme reads a theme, and each file that it names.
func (p *program) checkTheme(file string) error {
	_, err := ui.ReadTheme(p.files.store, file)
	return err
}

// isTheme reports whether a file is a theme, even though no script may say so.
func (p *program) isTheme(file string) bool {
	if !strings.HasSuffix(strings.ToLower(file), "theme.json") {
		return false
	}
	text, _ := asset.ReadText(p.files.store.FS(), file) // one that cannot be read is of no kind
	return bytes.Contains(text, []byte(`"skins"`))
}
