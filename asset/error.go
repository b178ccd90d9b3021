package asset

import (
	"fmt"
	"io/fs"
)

// Error is a fault in a file. It prints as "file:line: cause".
type Error struct {
	File string
	Line int // counted from 1; 0 if the fault has no line
	Err  error
}

// Errorf returns an [*Error] whose cause is formatted as by [fmt.Errorf].
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Err: fmt.Errorf(format, args...)}
}

func (e *Error) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
	}
	return fmt.Sprintf("%s: %v", e.File, e.Err)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// notFound is an [fs.ErrNotExist] that may suggest another name.
type notFound struct{ hint string }

func (e notFound) Error() string { return "file not found" + e.hint }

func (notFound) Is(target error) bool { return target == fs.ErrNotExist }
