//go:build !headless && linux

package window

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/shoal/shoal/internal/testtool"
)

func TestTheClipboardIsSharedWithAnotherProgram(t *testing.T) {
	d := desktop{t, testtool.Display(t, "64x64")}
	xclip := testtool.Need(t, "xclip")
	t.Setenv("DISPLAY", d.display)
	c := newClipboard(slog.Default())
	if !c.connected() {
		t.Fatal("it cannot reach the display")
	}
	t.Cleanup(c.conn.Close)

	c.SetText("물고기")
	if got := c.Text(); got != "물고기" {
		t.Errorf("it pasted %q from itself", got)
	}
	if got := d.run(xclip, "-selection", "clipboard", "-out"); got != "물고기" {
		t.Errorf("xclip pasted %q", got)
	}

	owner := d.command(xclip, "-selection", "clipboard", "-quiet") // which keeps it in the foreground
	owner.Stdin = strings.NewReader("鱼\nさかな")
	d.background(owner)
	d.eventually("it pastes what xclip copied", func() bool { return c.Text() == "鱼\nさかな" })
}
