package debugger

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/go-dap"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/peek"
)

type breakpoint struct {
	dap.SourceBreakpoint
	id int
	// hits counts the times that its condition has held. It stops from minHits on.
	hits, minHits int

	// line is where it falls in a chunk, which a reload replaces. conditions has its condition,
	// compiled by the declarations of the variables that are in scope there.
	chunk      *compile.Chunk
	line       int
	conditions map[string]peek.Code
}

// lineWithCode returns the first line from one on before which a chunk can stop, or 0.
func lineWithCode(chunk *compile.Chunk, from int) (found int) {
	for _, f := range chunk.Functions {
		for _, at := range chunk.LineStarts(f) {
			if line := int(chunk.Code[at].Line); line >= from && (found == 0 || line < found) {
				found = line
			}
		}
	}
	return found
}

func (d *Debugger) breakpointsAt(chunk *compile.Chunk, line int) (found []*breakpoint) {
	for _, b := range d.breakpoints[path.Clean(chunk.File)] {
		if b.chunk != chunk {
			b.chunk = chunk
			b.line = lineWithCode(chunk, b.Line)
			b.conditions = map[string]peek.Code{}
		}
		if b.line == line {
			found = append(found, b)
		}
	}
	return found
}

func (d *Debugger) setBreakpoints(args dap.SetBreakpointsArguments) dap.SetBreakpointsResponseBody {
	file, err := d.fileAt(args.Source.Path)
	var chunk *compile.Chunk
	if err == nil {
		d.paths[file] = args.Source.Path
		d.breakpoints[file] = nil
		chunk, err = d.compile(file)
	}
	body := dap.SetBreakpointsResponseBody{Breakpoints: []dap.Breakpoint{}}
	for _, wanted := range args.Breakpoints {
		d.version++
		b := &breakpoint{SourceBreakpoint: wanted, id: d.version}
		b.Line -= d.lineOffset
		shown := dap.Breakpoint{Id: b.id, Line: wanted.Line}
		fault := b.check()
		if fault == nil && file != "" { // even if the file has a fault, which the next save may mend
			d.breakpoints[file] = append(d.breakpoints[file], b)
		}
		switch {
		case fault != nil:
			shown.Message = fault.Error()
		case err != nil:
			shown.Message = err.Error()
		case lineWithCode(chunk, b.Line) == 0:
			shown.Message = "there is no code from this line on"
		default:
			shown.Verified = true
			shown.Line = lineWithCode(chunk, b.Line) + d.lineOffset
		}
		body.Breakpoints = append(body.Breakpoints, shown)
	}
	d.version++
	return body
}

func (b *breakpoint) check() (err error) {
	if count := strings.TrimSpace(b.HitCondition); count != "" {
		b.minHits, err = strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(count, ">=")))
		if err != nil {
			return fmt.Errorf("the hit count %q is not a whole number", count)
		}
	}
	if b.Condition != "" {
		_, err = expression(b.Condition, peek.Scope{})
	}
	return err
}

// fileAt returns the name that scripts have for a path of the editor's. Files that are built into
// a Go game are not under the folder, so those go by the longest end of the path that names one.
func (d *Debugger) fileAt(where string) (string, error) {
	name, err := filepath.Rel(resolved(d.game.Folder), resolved(where))
	if err != nil || !filepath.IsLocal(name) && !d.game.BuiltIn {
		name, err = filepath.Rel(d.game.Folder, where) // the file may be a link to elsewhere
	}
	for name = filepath.ToSlash(name); err == nil && name != ""; {
		if _, missing := fs.Stat(d.game.Files, name); missing == nil {
			return name, nil
		}
		if !d.game.BuiltIn {
			break
		}
		_, name, _ = strings.Cut(name, "/")
	}
	return "", fmt.Errorf("this is not a file of the game in %s", d.game.Folder)
}

func resolved(where string) string {
	if target, err := filepath.EvalSymlinks(where); err == nil {
		return target
	}
	return where
}

func (d *Debugger) compile(file string) (*compile.Chunk, error) {
	data, err := fs.ReadFile(d.game.Files, file)
	if err != nil {
		return nil, err
	}
	return d.game.Compile(file, data)
}

// triggers says whether a breakpoint that has been reached stops the game. One whose condition
// fails with an error does, so that the mistake is seen.
func (d *Debugger) triggers(b *breakpoint, m *peek.Machine) bool {
	if b.Condition != "" {
		holds, err := b.holds(m)
		if err != nil {
			d.output("stderr", fmt.Sprintf("%s:%d: in the breakpoint's condition: %v\n", b.chunk.File, b.line, err))
			return true
		}
		if !holds {
			return false
		}
	}
	b.hits++
	if b.hits >= b.minHits && b.LogMessage != "" {
		d.Print(interpolate(b.LogMessage, m) + "\n")
	}
	return b.hits >= b.minHits && b.LogMessage == ""
}

func (b *breakpoint) holds(m *peek.Machine) (bool, error) {
	scope := m.ScopeOf(m.VM.Calls(1)[0])
	key := scope.Declarations(b.Condition)
	code, compiled := b.conditions[key]
	if !compiled {
		var err error
		code, err = expression(b.Condition, scope)
		if err != nil {
			return false, err
		}
		b.conditions[key] = code
	}
	return m.Holds(code, scope)
}

var braced = regexp.MustCompile(`\{[^{}]+\}`)

// interpolate replaces each expression in braces with its value.
func interpolate(message string, m *peek.Machine) string {
	scope := m.ScopeOf(m.VM.Calls(1)[0])
	return braced.ReplaceAllStringFunc(message, func(part string) string {
		code, err := expression(part[1:len(part)-1], scope)
		var outcome peek.Outcome
		if err == nil {
			outcome, err = m.Evaluate(code, scope)
		}
		if err != nil {
			return "(" + err.Error() + ")"
		}
		return outcome.Text()
	})
}
