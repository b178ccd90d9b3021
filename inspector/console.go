package inspector

import (
	"slices"
	"strings"

	"github.com/shoal/shoal/internal/luatools"
	"github.com/shoal/shoal/ui"
)

const (
	maxConsoleLines = 18
	maxHistory      = 100
)

// showConsole puts the field first, so that it stays in its place as answers come.
func (p *panels) showConsole() {
	u := p.ui
	l := &p.lua
	if code, _ := u.Prompt("##console", &l.typed, l.history); strings.TrimSpace(code) != "" {
		l.Enter(code)
		l.history = append(slices.DeleteFunc(l.history, func(old string) bool { return old == code }), code)
		l.history = l.history[max(len(l.history)-maxHistory, 0):]
	}
	lines := l.Transcript()
	if len(lines) == 0 {
		u.Note("Type Lua, and press Enter. What changes the game runs in the next tick, and is recorded.")
	}
	for _, line := range lines[max(len(lines)-maxConsoleLines, 0):] {
		switch line.Kind {
		case luatools.Typed:
			u.Text("> "+line.Text, ui.TextOptions{Color: u.Theme.Accent})
		case luatools.Answer:
			u.Label(line.Text)
		case luatools.Remark:
			u.Note(line.Text)
		case luatools.Failure:
			u.Warning(line.Text)
		}
	}
}
