package lua51

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// Error is a fault in a script.
type Error struct {
	File    string
	Line    int // 0 if it has none
	Message string
	// Traceback has a line for each call, innermost first, each ending in "\n".
	Traceback string
}

func (e *Error) Error() string {
	switch {
	case e.File == "":
		return e.Message
	case e.Line == 0:
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

var placed = regexp.MustCompile(`(?s)^([^\n]+?):(\d+): (.*)$`)

// report describes the failure that ended a thread.
func (vm *VM) report(t *thread, failure *lua.ApiError) *Error {
	e := &Error{Traceback: traceback(failure.StackTrace, t, 0)}
	e.File, e.Line = Place(t.state)
	var ok bool
	if e.Message, ok = toString(failure.Object); !ok {
		e.Message = fmt.Sprintf("(error object is a %s value)", TypeOf(failure.Object))
		if t.state.GetMetaField(failure.Object, "__tostring") != lua.LNil {
			// If that fails too, the message stays as it is.
			_ = vm.protect(vm.borrow(), func(l *lua.LState) { e.Message = vm.ToString(l, failure.Object) })
		}
	}
	if m := placed.FindStringSubmatch(e.Message); m != nil {
		e.File, e.Message = m[1], m[3]
		e.Line, _ = strconv.Atoi(m[2])
	}
	return e
}

// Raise raises an error at the line of Lua that is running. It does not return.
func Raise(l *lua.LState, format string, args ...any) {
	throw(l, lua.LString(Where(l)+fmt.Sprintf(format, args...)), "")
}

// raiseAt is Raise for the libraries, which name no line unless Lua called them.
func raiseAt(l *lua.LState, format string, args ...any) {
	throw(l, lua.LString(level(l, 1).where()+fmt.Sprintf(format, args...)), "")
}

// Rethrow raises an error of [VM.Load], [VM.Do] or [Task.Resume] as it is.
func Rethrow(l *lua.LState, err error) {
	inner := ""
	if e, ok := err.(*Error); ok { //nolint:errorlint // a wrapped one has another text
		inner = e.Traceback
	}
	throw(l, lua.LString(err.Error()), inner)
}

// throw raises a value. Inner is the traceback of the coroutine that it comes from.
func throw(l *lua.LState, value lua.LValue, inner string) {
	if t := threadOf(l); t.coroutine {
		t.trace = traceback(inner, t, 0)
	}
	panic(&lua.ApiError{Type: lua.ApiErrorRun, Object: value, StackTrace: inner})
}

// reword raises the error that the interpreter has left on the stack, in Lua's words.
func reword(l *lua.LState) {
	message, f := l.Get(-1).String(), topFrame(l)
	if m := placed.FindStringSubmatch(message); m != nil {
		message = m[3]
	}
	if f != nil && !f.Fn.IsG {
		message = explain(l, f, message)
	} else if strings.HasPrefix(message, "attempt to call") {
		message = "attempt to call a value that is not a function"
	}
	Raise(l, "%s", plainPanic(strings.TrimSpace(message)))
}

func plainPanic(message string) string {
	if message == "lua callstack overflow" || message == "registry overflow" {
		return "stack overflow"
	}
	return message
}

// calls yields the calls under way, innermost first, as far as the start of the
// coroutine. A call that a tail call has replaced is nil.
func calls(t *thread) iter.Seq[*frame] {
	return func(yield func(*frame) bool) {
		for ; t != nil; t = t.caller {
			for f := topFrame(t.state); f != nil; f = f.Parent {
				if t.coroutine && f.Parent == nil {
					return // the engine's own wrapper
				}
				if !t.vm.isOperator(f.Fn) && !yield(f) {
					return
				}
				for range min(f.TailCall, tracedCalls) {
					if !yield(nil) {
						return
					}
				}
			}
		}
	}
}

func (vm *VM) isOperator(fn *lua.LFunction) bool {
	for _, op := range vm.operators {
		if op == fn {
			return true
		}
	}
	return false
}

// level returns the call that is n out from the running one, or nil.
func level(l *lua.LState, n int) *frame {
	for f := range calls(threadOf(l)) {
		if n--; n < 0 {
			return f
		}
	}
	return nil
}

func (f *frame) isLua() bool { return f != nil && !f.Fn.IsG }

func (f *frame) line() int { return f.Fn.Proto.DbgSourcePositions[max(f.Pc, 1)-1] }

func (f *frame) where() string {
	if !f.isLua() {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", f.Fn.Proto.SourceName, f.line())
}

// Place returns the innermost line of Lua that is running, or zero values.
func Place(l *lua.LState) (file string, line int) {
	for f := range calls(threadOf(l)) {
		if f.isLua() {
			return f.Fn.Proto.SourceName, f.line()
		}
	}
	return "", 0
}

// Where is [Place] as the start of a message.
func Where(l *lua.LState) string {
	if file, line := Place(l); file != "" {
		return fmt.Sprintf("%s:%d: ", file, line)
	}
	return ""
}

// tracedCalls is how many calls a traceback shows at each end of a long stack.
const tracedCalls = 10

// traceback describes the calls of a thread, less some, after the lines of inner.
func traceback(inner string, t *thread, skip int) string {
	frames := slices.Collect(calls(t))
	frames = frames[min(max(skip, 0), len(frames)):]
	lines := slices.Collect(strings.Lines(inner))
	for i, f := range frames {
		if i < tracedCalls || i >= len(frames)-tracedCalls-1 {
			lines = append(lines, "\t"+f.describe()+"\n")
		}
	}
	if len(lines) > 2*tracedCalls {
		lines = slices.Replace(lines, tracedCalls, len(lines)-tracedCalls, "\t...\n")
	}
	return strings.Join(lines, "")
}

func (f *frame) describe() string {
	if f == nil {
		return "(tail call): ?"
	}
	_, name := f.name()
	switch {
	case f.Fn.IsG && name == "":
		return "[Go]: ?"
	case f.Fn.IsG:
		return "[Go]: in function '" + name + "'"
	case name != "":
		return f.where() + "in function '" + name + "'"
	case f.Fn.Proto.LineDefined == 0:
		return f.where() + "in main chunk"
	}
	return fmt.Sprintf("%sin function <%s:%d>", f.where(), f.Fn.Proto.SourceName, f.Fn.Proto.LineDefined)
}
