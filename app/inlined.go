package app

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
)

// When Go inlines a small function that holds a closure, it copies the closure, and inlines
// nothing into the copy. A system whose loops are in such a copy runs several times slower.
// The app cannot undo that, but it can tell from the copy's name, which is the caller's, then
// the small function's, and then the closure's: "main.setup.mover.func1".

// manyEntities is how many a system must loop over before a slow loop is worth a warning.
const manyEntities = 2000

// callerNames returns the names of the functions on the stack.
func callerNames() []string {
	var counters [32]uintptr
	n := runtime.Callers(0, counters[:])
	names := make([]string, n, n+1)
	for i, next := range counters[:n] {
		names[i] = runtime.FuncForPC(next - 1).Name()
	}
	return names
}

func funcName[F System | func()](f F) string {
	return runtime.FuncForPC(reflect.ValueOf(f).Pointer()).Name()
}

// inlinedIn returns the name of the function whose inlining made a closure a copy, or the
// empty string. It needs the names of functions that the closure may be inside, since a
// name alone does not tell a function from a method's type.
func inlinedIn(closure string, functions []string) string {
	for _, function := range functions {
		if rest, ok := strings.CutPrefix(closure, function); ok && strings.HasPrefix(rest, ".") {
			parts := slices.DeleteFunc(strings.Split(rest[1:], "."), isClosureNumber)
			if len(parts) > 0 {
				return strings.Join(parts, ".")
			}
		}
	}
	return ""
}

// isClosureNumber reports whether a part of a name is such as "func1" or "2".
func isClosureNumber(part string) bool {
	part = strings.TrimPrefix(part, "func")
	return part != "" && '0' <= part[0] && part[0] <= '9'
}

// warnIfSlow says, once, that a system is a copy, if it has come to loop over many entities.
func (a *App) warnIfSlow(s *system) {
	if s.inlined == "" || s.access.Reach() < manyEntities {
		return
	}
	a.Logger().Warn("this system's loops run several times slower than they could, because Go inlined the small function "+
		"that makes it: put the line //go:noinline above that function", "system", s.name, "function", s.inlined)
	s.inlined = ""
}
