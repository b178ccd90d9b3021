package debugger

import (
	"errors"
	"path"
	"path/filepath"

	"github.com/google/go-dap"

	"github.com/shoal/shoal/script/internal/lua/vm"
	"github.com/shoal/shoal/script/internal/peek"
)

// This file answers what an editor asks of a game that is stopped. A frame's id is its level.

// maxFrames is how many of the innermost calls are shown.
const maxFrames = 1000

var errStale = errors.New("that is of an earlier stop")

func (d *Debugger) stackTrace(args dap.StackTraceArguments) (body dap.StackTraceResponseBody, _ error) {
	if d.stop == nil {
		return body, errRunning
	}
	calls := d.stop.machine.VM.Calls(maxFrames)
	body.TotalFrames = len(calls)
	body.StackFrames = []dap.StackFrame{}
	for i := max(args.StartFrame, 0); i < len(calls) && (args.Levels <= 0 || i-args.StartFrame < args.Levels); i++ {
		frame := dap.StackFrame{Id: i + 1, Name: peek.Title(calls[i]), PresentationHint: "subtle"}
		if calls[i].Code != nil {
			frame.Source = d.sourceOf(calls[i])
			frame.Line = calls[i].Line + d.lineOffset
			frame.Column = 1
			frame.PresentationHint = ""
		}
		body.StackFrames = append(body.StackFrames, frame)
	}
	return body, nil
}

func (d *Debugger) sourceOf(call vm.Call) *dap.Source {
	if call.Text != "" {
		d.stop.texts = append(d.stop.texts, call.Text)
		return &dap.Source{Name: call.File, SourceReference: len(d.stop.texts)}
	}
	file := path.Clean(call.File)
	where, known := d.paths[file]
	if !known {
		where = filepath.Join(d.game.Folder, file)
	}
	return &dap.Source{Name: file, Path: where}
}

func (d *Debugger) sourceText(reference int) (body dap.SourceResponseBody, _ error) {
	if d.stop == nil || reference < 1 || reference > len(d.stop.texts) {
		return body, errStale
	}
	return dap.SourceResponseBody{Content: d.stop.texts[reference-1]}, nil
}

// call returns the call of a frame. For a native it is the script's call outside that, and for
// the id 0 the innermost. It has no Code if there is none.
func (d *Debugger) call(id int) (vm.Call, error) {
	if d.stop == nil {
		return vm.Call{}, errRunning
	}
	calls := d.stop.machine.VM.Calls(maxFrames)
	if id < 0 || id > len(calls) {
		return vm.Call{}, errStale
	}
	for _, c := range calls[max(id-1, 0):] {
		if c.Code != nil {
			return c, nil
		}
	}
	return vm.Call{}, nil
}

// refer returns the number by which an editor can open a node, or 0.
func (s *stop) refer(n peek.Node) int {
	if n.Open == nil {
		return 0
	}
	s.nodes = append(s.nodes, n)
	return len(s.nodes)
}

func (d *Debugger) scopes(id int) (body dap.ScopesResponseBody, _ error) {
	call, err := d.call(id)
	if err != nil {
		return body, err
	}
	m := d.stop.machine
	var groups []peek.Node
	if call.Code != nil {
		groups = append(groups, m.Variables("Locals", m.VM.Locals(call.Frame)), m.Variables("Upvalues", m.VM.Upvalues(call.Function)))
	}
	for _, g := range append(groups, m.Globals(), m.Entities()) {
		body.Scopes = append(body.Scopes, dap.Scope{Name: g.Name, VariablesReference: d.stop.refer(g), Expensive: g.Name == "Entities"})
	}
	return body, nil
}

func (d *Debugger) variables(reference int) (body dap.VariablesResponseBody, _ error) {
	if d.stop == nil || reference < 1 || reference > len(d.stop.nodes) {
		return body, errStale
	}
	body.Variables = []dap.Variable{}
	for _, n := range d.stop.nodes[reference-1].Open() {
		body.Variables = append(body.Variables, dap.Variable{Name: n.Name, Value: n.Text, Type: n.Type, VariablesReference: d.stop.refer(n)})
	}
	return body, nil
}

func (d *Debugger) evaluate(args dap.EvaluateArguments) (body dap.EvaluateResponseBody, _ error) {
	call, err := d.call(args.FrameId)
	if err != nil {
		return body, err
	}
	m := d.stop.machine
	scope := peek.Scope{Globals: m.VM.Globals()}
	if call.Code != nil {
		scope = m.ScopeOf(call)
	}
	code, err := expression(args.Expression, scope)
	if err != nil {
		return body, err
	}
	outcome, err := m.Evaluate(code, scope)
	if args.Context == "repl" && outcome.Printed != "" {
		d.Print(outcome.Printed)
	}
	if args.Context == "repl" && outcome.Wrote && err == nil {
		d.output("console", "What that changed has been undone.\n")
	}
	body.Result = outcome.Text()
	if len(outcome.Results) == 1 {
		body.Type = outcome.Results[0].Type
		body.VariablesReference = d.stop.refer(outcome.Results[0])
	}
	return body, err
}

func expression(text string, scope peek.Scope) (peek.Code, error) {
	code, err := peek.Compile(text, scope)
	if err == nil && !code.IsExpression {
		err = errors.New("that is not an expression, and the debugger only looks: to change the game, use the inspector's console")
	}
	return code, err
}
