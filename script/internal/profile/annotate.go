package profile

import (
	"bytes"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"

	pprof "github.com/google/pprof/profile"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// annotator rewrites the samples of one profile.
type annotator struct {
	*pprof.Profile
	folder string
	// These are what the names of functions begin with: those of package vm, and of this one.
	machine, recorder string

	functions map[call]*pprof.Function
	locations map[call]*pprof.Location
	outer     map[*stack][]*pprof.Location
}

// Annotate returns a CPU profile with the calls of Lua in the place of the interpreter and of
// generated code. Their files are in a folder.
func (r *Recorder) Annotate(data []byte, folder string) ([]byte, error) {
	p, err := pprof.ParseData(data)
	if err != nil {
		return nil, err
	}
	a := annotator{
		Profile: p, folder: folder,
		machine: reflect.TypeFor[vm.VM]().PkgPath() + ".", recorder: reflect.TypeFor[Recorder]().PkgPath() + ".",
		functions: map[call]*pprof.Function{}, locations: map[call]*pprof.Location{}, outer: map[*stack][]*pprof.Location{},
	}
	for _, sample := range p.Sample {
		id, err := strconv.Atoi(strings.Join(sample.Label[label], ""))
		if err != nil || id < 0 || id >= len(r.stacks) {
			continue
		}
		delete(sample.Label, label)
		if inner, ok := a.withinLua(sample.Location); ok {
			sample.Location = slices.Concat(inner, a.callers(r.stacks[id]))
		}
	}
	var out bytes.Buffer
	err = p.Compact().Write(&out)
	return out.Bytes(), err
}

// nameOf returns the function that a location is in, whatever has been inlined there.
func nameOf(l *pprof.Location) string {
	if len(l.Line) == 0 {
		return ""
	}
	return l.Line[len(l.Line)-1].Function.Name
}

// withinLua reports whether a sample was taken while Lua ran, and returns the calls of Go that
// Lua had made. Both lists are innermost first.
func (a *annotator) withinLua(calls []*pprof.Location) (inner []*pprof.Location, ok bool) {
	for i, l := range calls {
		name := nameOf(l)
		if name == "runtime._ExternalCode" { // as Go calls generated code
			return nil, true
		}
		if strings.HasPrefix(name, a.recorder) { // whose work is no script's
			return nil, false
		}
		name, ours := strings.CutPrefix(name, a.machine)
		if ours && (name == "(*VM).run" || name == "(*VM).runCompiled" || name == "(*VM).interpret" || strings.Contains(name, ".profiled.")) {
			return calls[:i], true
		}
	}
	return nil, false
}

// callers returns the calls of Lua in a stack, and then those of Go that led to them.
func (a *annotator) callers(s *stack) []*pprof.Location {
	if list, ok := a.outer[s]; ok {
		return list
	}
	var outer []*pprof.Location
	frames := runtime.CallersFrames(s.goCalls)
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		switch name, ours := strings.CutPrefix(f.Function, a.machine); {
		case ours && (name == "(*VM).run" || name == "(*VM).safepoint" || strings.Contains(name, ".profiled.")):
			outer = outer[:0] // all that was inside Lua
		case !ours && f.Function != "runtime.goexit":
			outer = append(outer, a.location(call{name: f.Function, file: f.File, line: f.Line}))
		}
	}
	var list []*pprof.Location
	for _, c := range s.calls {
		if c.file != "" {
			c.file = filepath.Join(a.folder, c.file)
		}
		list = append(list, a.location(c))
	}
	a.outer[s] = append(list, outer...)
	return a.outer[s]
}

// location numbers what it adds after the runtime's own, which count from 1.
func (a *annotator) location(c call) *pprof.Location {
	if l := a.locations[c]; l != nil {
		return l
	}
	whole := call{name: c.name, file: c.file, defined: c.defined}
	f := a.functions[whole]
	if f == nil {
		f = &pprof.Function{ID: uint64(len(a.Function) + 1), Name: c.name, SystemName: c.name, Filename: c.file, StartLine: int64(c.defined)}
		a.Function = append(a.Function, f)
		a.functions[whole] = f
	}
	l := &pprof.Location{ID: uint64(len(a.Location) + 1), Line: []pprof.Line{{Function: f, Line: int64(c.line)}}}
	a.Location = append(a.Location, l)
	a.locations[c] = l
	return l
}
