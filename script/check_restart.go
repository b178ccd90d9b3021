package script

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

var (
	luaComment  = regexp.MustCompile(`--.*`)
	startsTask  = regexp.MustCompile(`\bshoal\.run\b|:run\s*\(\s*[^)\s]`)
	guardsStart = regexp.MustCompile(`:running\b|:cancel\b|\.lost\b`)
)

// checkRestarts finds the handlers of "restored" and "reloaded" that start a coroutine
// without asking whether it still runs.
func (p *program) checkRestarts() (found []error) {
	for _, event := range []string{restoredEvent, reloadedEvent} {
		for _, h := range p.handlers[event] {
			search := restartSearch{program: p, seen: map[vm.Value]bool{}}
			search.visit(h.run.Value())
			if search.start.line > 0 && !search.guarded {
				found = append(found, search.start.blame(fmt.Errorf("%q starts a coroutine here, which would run twice, since coroutines "+
					"outlast loads and reloads: keep what run returns, and start it only if that is nil or not :running()", event)))
			}
		}
	}
	return found
}

// restartSearch reads the text of a function, and of the functions that it names.
type restartSearch struct {
	*program
	seen    map[vm.Value]bool
	start   place // the first that starts a coroutine
	guarded bool
}

var luaName = regexp.MustCompile(`[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)?`)

func (s *restartSearch) visit(fn vm.Value) {
	if !fn.IsFunction() || s.seen[fn] {
		return
	}
	s.seen[fn] = true
	f := s.VM.Describe(fn)
	if f.Code == nil {
		return
	}
	lines := s.files.lines(f.File)
	for n := max(f.Code.Line, 1); n <= min(f.Code.EndLine, len(lines)); n++ {
		line := luaComment.ReplaceAllString(lines[n-1], "")
		s.guarded = s.guarded || guardsStart.MatchString(line)
		if s.start.line == 0 && startsTask.MatchString(line) {
			s.start = place{f.File, n}
		}
		for _, name := range luaName.FindAllString(line, -1) {
			s.visit(s.lookUp(fn, name))
		}
	}
}

// lookUp returns what a name such as "start" or "boss.start" means in a function, unless it is a local.
func (s *restartSearch) lookUp(fn vm.Value, name string) vm.Value {
	first, field, dotted := strings.Cut(strings.Replace(name, ":", ".", 1), ".")
	v := s.Field(s.VM.Globals(), first)
	for i, upvalue := range s.VM.Describe(fn).Code.Upvalues {
		if upvalue.Name == first {
			v = s.VM.Upvalue(fn, i)
		}
	}
	if dotted && v.IsTable() {
		return s.Field(v, field)
	}
	return v
}
