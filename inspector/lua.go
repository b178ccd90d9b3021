package inspector

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/luatools"
)

// The pages of the tab Lua.
const (
	profilePage = iota
	variablesPage
	consolePage
)

// luaTab is the state of the tab Lua.
type luaTab struct {
	luatools.Scripts // nil if the game has none
	page             int

	// timed says that scripts are being measured, and wanted that this frame has shown them.
	timed, wanted    bool
	frames           int // since the last refresh
	functions, lines hottest
	heap             int

	variables    []luatools.Variable
	open, inView map[string]bool // the paths of the trees that are open: in the last frame, and in this
	seed         maphash.Seed

	typed   string
	history []string
}

// hottest is the mean time in a frame of each function or line, by its name.
type hottest map[string]time.Duration

func (l *luaTab) enter(w *ecs.World) {
	if ecs.HasResource[luatools.Link](w) {
		l.Scripts = ecs.ResourceOf[luatools.Link](w).Scripts
	}
	l.seed = maphash.MakeSeed()
}

// endFrame has scripts measured only while their profile is on show.
func (l *luaTab) endFrame() {
	if l.timed != l.wanted {
		l.timed = l.wanted
		l.SetTimed(l.timed)
		l.Times()
		l.frames = 0
		l.functions = hottest{}
		l.lines = hottest{}
	}
	l.wanted = false
}

func (p *panels) showLua() {
	l := &p.lua
	if p.ui.Tabs("##lua", &l.page, "Profile", "Variables", "Console") {
		p.refresh = true
	}
	if p.refresh {
		l.heap = l.HeapSize()
	}
	switch l.page {
	case profilePage:
		p.showProfile()
	case variablesPage:
		p.showVariables()
	case consolePage:
		p.showConsole()
	}
}

func (p *panels) showProfile() {
	l := &p.lua
	l.wanted = true
	if l.timed {
		l.frames++
	}
	if p.refresh && l.timed {
		functions, lines := l.Times()
		l.functions.blend(functions, l.frames)
		l.lines.blend(lines, l.frames)
		l.frames = 0
	}
	var total time.Duration
	for _, took := range l.functions {
		total += took
	}
	p.ui.Value("Heap", size(l.heap))
	p.ui.Value("Lua, each frame", duration(total))
	p.showHottest("Functions", l.functions, total)
	p.showHottest("Lines", l.lines, total)
}

// blend moves each mean halfway to the latest, so that the rows do not flicker.
func (h hottest) blend(latest map[string]time.Duration, frames int) {
	weight := time.Duration(min(len(h), 1) + 1)
	for name := range h {
		h[name] /= weight
	}
	for name, took := range latest {
		h[name] += took / time.Duration(frames) / weight
	}
	maps.DeleteFunc(h, func(_ string, took time.Duration) bool { return took < 50*time.Nanosecond })
}

func (p *panels) showHottest(title string, times hottest, total time.Duration) {
	const maxRows = 8
	p.ui.Tree(title, true, func() {
		names := slices.SortedFunc(maps.Keys(times), func(a, b string) int {
			return cmp.Or(cmp.Compare(times[b], times[a]), cmp.Compare(a, b))
		})
		for _, name := range names[:min(len(names), maxRows)] {
			p.ui.Meter(literal(name), duration(times[name]), float32(times[name])/float32(max(total, 1)))
		}
	})
}

// literal keeps a widget from taking a part of its label for an id.
func literal(text string) string {
	for strings.Contains(text, "##") {
		text = strings.ReplaceAll(text, "##", "# #")
	}
	return text
}

func (p *panels) showVariables() {
	l := &p.lua
	if p.refresh || !maps.Equal(l.open, l.inView) {
		l.open = l.inView
		l.variables = l.Variables(func(path string) bool { return l.open[path] })
	}
	l.inView = map[string]bool{}
	p.showTree(l.variables, true)
}

func (p *panels) showTree(variables []luatools.Variable, startOpen bool) {
	l := &p.lua
	for _, v := range variables {
		if v.Path == "" {
			p.ui.Value(literal(v.Name), clipped(v.Text, 28))
			continue
		}
		label := v.Name
		if v.Text != "" {
			label = clipped(v.Name+"  "+v.Text, 42)
		}
		p.ui.Scope(maphash.String(l.seed, v.Path), func() {
			p.ui.Tree(literal(label)+" ##"+literal(v.Name), startOpen, func() {
				l.inView[v.Path] = true
				p.showTree(v.Children, false)
			})
		})
	}
}

func clipped(text string, limit int) string {
	if short := fmt.Sprintf("%.*s", limit, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}
