package debugger

import (
	"errors"
	"fmt"
	"slices"

	"github.com/google/go-dap"
)

// threadID is that of the one thread, whose stack runs across coroutines.
const threadID = 1

// The filters of errors.
const (
	uncaughtErrors = "uncaught"
	caughtErrors   = "caught"
)

var errRunning = errors.New("the game is running: pause it first")

func (d *Debugger) receive(m message) {
	if m.request == nil {
		if m.from == d.client {
			d.endSession()
		}
		return
	}
	request := m.request.GetRequest()
	if hello, ok := m.request.(*dap.InitializeRequest); ok && d.client == nil {
		d.beginSession(m.from, hello)
		return
	}
	if m.from != d.client {
		err := errors.New("another editor is attached to this game")
		if d.client == nil {
			err = errors.New("a session begins with the request initialize")
		}
		m.from.respond(request, nil, err)
		return
	}
	body, err := d.answer(m.request)
	m.from.respond(request, body, err)
}

func (d *Debugger) beginSession(c *client, hello *dap.InitializeRequest) {
	d.session = session{client: c, breakpoints: map[string][]*breakpoint{}, paths: map[string]string{}}
	if !hello.Arguments.LinesStartAt1 {
		d.lineOffset = -1
	}
	c.respond(&hello.Request, dap.Capabilities{
		SupportsConfigurationDoneRequest:  true,
		SupportsConditionalBreakpoints:    true,
		SupportsHitConditionalBreakpoints: true,
		SupportsLogPoints:                 true,
		SupportsEvaluateForHovers:         true,
		SupportsTerminateRequest:          true,
		SupportTerminateDebuggee:          true,
		ExceptionBreakpointFilters: []dap.ExceptionBreakpointsFilter{
			{Filter: uncaughtErrors, Label: "Uncaught errors", Default: true},
			{Filter: caughtErrors, Label: "Errors that pcall or coroutine.resume catches"},
		},
	}, nil)
	c.send(&dap.InitializedEvent{Event: event("initialized")})
}

// endSession lets the game run on.
func (d *Debugger) endSession() {
	d.session = session{}
	d.version++
}

// answer returns the body of a request's response.
func (d *Debugger) answer(request dap.RequestMessage) (body any, err error) {
	switch r := request.(type) {
	case *dap.LaunchRequest, *dap.AttachRequest:
	case *dap.ConfigurationDoneRequest:
		d.configured = true
	case *dap.SetBreakpointsRequest:
		body = d.setBreakpoints(r.Arguments)
	case *dap.SetExceptionBreakpointsRequest:
		d.stopsOnUncaught = slices.Contains(r.Arguments.Filters, uncaughtErrors)
		d.stopsOnCaught = slices.Contains(r.Arguments.Filters, caughtErrors)
	case *dap.ThreadsRequest:
		body = dap.ThreadsResponseBody{Threads: []dap.Thread{{Id: threadID, Name: "Lua"}}}
	case *dap.PauseRequest:
		if d.stop == nil {
			d.setStep(step{kind: pausing})
		}
	case *dap.TerminateRequest:
		d.game.Quit()
	case *dap.DisconnectRequest:
		if r.Arguments != nil && r.Arguments.TerminateDebuggee {
			d.game.Quit()
		}
		d.endSession()
	case *dap.ContinueRequest:
		return dap.ContinueResponseBody{AllThreadsContinued: true}, d.resume(noStep)
	case *dap.NextRequest:
		err = d.resume(stepOver)
	case *dap.StepInRequest:
		err = d.resume(stepIn)
	case *dap.StepOutRequest:
		err = d.resume(stepOut)
	case *dap.StackTraceRequest:
		return d.stackTrace(r.Arguments)
	case *dap.ScopesRequest:
		return d.scopes(r.Arguments.FrameId)
	case *dap.VariablesRequest:
		return d.variables(r.Arguments.VariablesReference)
	case *dap.EvaluateRequest:
		return d.evaluate(r.Arguments)
	case *dap.SourceRequest:
		return d.sourceText(r.Arguments.SourceReference)
	default:
		err = fmt.Errorf("the request %q is not supported", request.GetRequest().Command)
	}
	return body, err
}

func (d *Debugger) resume(kind stepKind) error {
	if d.stop == nil {
		return errRunning
	}
	d.setStep(step{kind, d.stop.machine, d.stop.machine.VM.Position()})
	d.stop = nil
	return nil
}
