//go:build !headless && (windows || darwin)

package window

import (
	"log/slog"

	system "github.com/atotto/clipboard"
)

// clipboard is that of Windows or macOS.
type clipboard struct{ logger *slog.Logger }

func newClipboard(logger *slog.Logger) *clipboard { return &clipboard{logger} }

func (c *clipboard) Text() string {
	text, _ := system.ReadAll() // it fails if the clipboard holds no text
	return text
}

func (c *clipboard) SetText(text string) {
	if err := system.WriteAll(text); err != nil {
		c.logger.Warn("cannot use the clipboard", "error", err)
	}
}
