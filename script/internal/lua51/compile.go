package lua51

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/shoal/shoal/internal/sniff"
	"github.com/shoal/shoal/internal/tidy"
)

// Load compiles a file's text to a function. A byte order mark, a first line that
// begins with "#" and any kind of line end are fine. Its error is an [*Error].
func (vm *VM) Load(name string, source []byte) (*lua.LFunction, error) {
	chunk, err := parseText(name, source)
	if err != nil {
		return nil, err
	}
	proto, err := lua.Compile(new(rewriter).block(chunk), name)
	if err != nil {
		if failure, ok := errors.AsType[*lua.CompileError](err); ok {
			return nil, &Error{File: name, Line: failure.Line, Message: failure.Message}
		}
		return nil, &Error{File: name, Message: err.Error()}
	}
	vm.link(proto)
	return vm.root.NewFunctionFromProto(proto), nil
}

func parseText(name string, source []byte) ([]ast.Stmt, error) {
	text := tidy.Text(source)
	if bytes.HasPrefix(text, []byte("#")) {
		text = append([]byte("--"), text...)
	}
	chunk, err := parse.Parse(bytes.NewReader(text), name)
	if err == nil {
		return chunk, nil
	}
	failure, ok := errors.AsType[*parse.Error](err)
	switch {
	case bytes.HasPrefix(source, []byte("\x1bLua")):
		return nil, &Error{File: name, Line: 1, Message: "this is compiled Lua: give the source"}
	case bytes.IndexByte(text, 0) >= 0:
		return nil, &Error{File: name, Line: 1, Message: "this is not Lua source, but " + sniff.Kind(source)}
	case !ok:
		return nil, &Error{File: name, Message: err.Error()}
	}
	line, near := failure.Pos.Line, failure.Token
	what := strings.ToLower(failure.Message)
	if line < 1 {
		line, near = tidy.LineAt(text, int64(len(bytes.TrimRight(text, "\n")))), "<eof>"
		if what == "syntax error" {
			return nil, &Error{File: name, Line: line, Message: "syntax error near '<eof>': is an 'end' or a bracket missing?"}
		}
	} else if what == "unterminated string" {
		line = max(1, line-1) // the scanner has already counted the end of the line
	}
	near, _, _ = strings.Cut(near, "\n")
	return nil, &Error{File: name, Line: line, Message: fmt.Sprintf("%s near '%.40s'", what, near)}
}

// link puts the functions of operators in place of the constants that stand for them.
func (vm *VM) link(proto *lua.FunctionProto) {
	for i, constant := range proto.Constants {
		if fn, ok := vm.operators[constant]; ok {
			proto.Constants[i] = fn
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		vm.link(inner)
	}
}
