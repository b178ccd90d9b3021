// Package blame finds the line of a game that led to a panic.
package blame

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Place returns " at file.go:12" for the innermost caller that is neither Go's
// runtime nor the machinery that runs systems, or nothing. Call it from the
// deferred function that recovers.
func Place() string {
	const module = "github.com/shoal/shoal"
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		pkg, _, _ := strings.Cut(strings.TrimPrefix(f.Function, module), ".")
		switch pkg {
		case "runtime", "/app", "/ecs", "/jobs":
		default:
			return fmt.Sprintf(" at %s:%d", path.Base(f.File), f.Line)
		}
	}
	return ""
}
