// Package peek shows the values of a running game, and evaluates code among them, for the
// debugger and the inspector. Start at [Machine].
package peek

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/syntax"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// Machine is one load of a game's scripts. Use it while no Lua runs, or from a [vm.Debugger].
type Machine struct {
	*bind.Codec
	library string // the globals that were there before any script ran, each between spaces
	printed *strings.Builder
}

// New returns the machine of a codec whose scripts have yet to run.
func New(c *bind.Codec) *Machine {
	m := &Machine{Codec: c}
	var library strings.Builder
	for key := range m.pairs(c.VM.Globals()) {
		library.WriteString(" " + c.VM.Text(key))
	}
	m.library = library.String() + " "
	return m
}

// Scope is the variables that code can name.
type Scope struct {
	Variables map[string]vm.Variable
	Globals   vm.Value
}

// ScopeOf returns what the running line of a call can name.
func (m *Machine) ScopeOf(call vm.Call) Scope {
	s := Scope{map[string]vm.Variable{}, m.VM.Env(call.Function)}
	for _, v := range append(m.VM.Upvalues(call.Function), m.VM.Locals(call.Frame)...) {
		s.Variables[v.Name] = v // the newer hides the older
	}
	return s
}

// Code is a line that someone has typed.
type Code struct {
	// IsExpression is false for statements.
	IsExpression bool
	chunk        *compile.Chunk
}

// chunkName is the file name of typed code.
const chunkName = "console"

var word = regexp.MustCompile(`[A-Za-z_]\w*`)

// names returns the words of a text that could be variables, each once.
func names(text string) []string {
	words := word.FindAllString(text, -1)
	slices.Sort(words)
	return slices.Compact(words)
}

// Declarations declares the variables that a text may name. Its code serves for any scope that
// gives the same.
func (s Scope) Declarations(text string) string {
	var declarations strings.Builder
	for _, name := range names(text) {
		if _, ok := s.Variables[name]; ok {
			declarations.WriteString("local " + name + " ")
		}
	}
	return declarations.String()
}

// Compile reads an expression, or else statements.
func Compile(text string, scope Scope) (Code, error) {
	body := "return " + text
	_, notExpression := syntax.Parse(chunkName, body)
	if notExpression != nil {
		body = text
	}
	if _, err := syntax.Parse(chunkName, body); err != nil {
		return Code{}, plain(furthest(notExpression, err))
	}
	source := scope.Declarations(text) + "return function(...) " + body + "\nend"
	chunk, err := compile.Source(chunkName, source)
	if err != nil {
		return Code{}, plain(err)
	}
	chunk.Text = source // for a save, should a function of it outlast the tick
	return Code{notExpression == nil, chunk}, nil
}

// furthest chooses between the faults of a text as an expression and as statements. One that
// ends in the middle of an expression is taken for that.
func furthest(asExpression, asStatements error) error {
	if strings.Contains(asExpression.Error(), "near '<eof>'") {
		return asExpression
	}
	return asStatements
}

// plain takes the place off an error that is in the typed code itself.
func plain(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(strings.TrimPrefix(err.Error(), chunkName+":1: "))
}

// Outcome is what running some code gave.
type Outcome struct {
	Results []Node
	Printed string
	// Wrote says that the code changed a variable or a table, which has been undone, or
	// tried to change the world.
	Wrote bool
}

// Text returns the results on one line.
func (o Outcome) Text() string {
	texts := make([]string, len(o.Results))
	for i, n := range o.Results {
		texts[i] = n.Text
	}
	return strings.Join(texts, ", ")
}

// Evaluate runs code, and leaves no trace of it.
func (m *Machine) Evaluate(code Code, scope Scope) (Outcome, error) {
	var o Outcome
	var values []vm.Value
	var err error
	o.Printed = m.capture(func() {
		o.Wrote, err = m.Look(func() { values = m.call(code, scope) })
	})
	o.Results = m.results(values)
	return o, plain(err)
}

// Holds reports whether an expression is true.
func (m *Machine) Holds(code Code, scope Scope) (holds bool, err error) {
	m.capture(func() {
		_, err = m.Look(func() {
			values := m.call(code, scope)
			holds = len(values) > 0 && values[0].Truth()
		})
	})
	return holds, plain(err)
}

// runBudget is what typed code may take of a tick: about a second.
const runBudget = 200_000_000

// Run runs code for real, within a run of scripts. It takes nothing from their budget.
func (m *Machine) Run(code Code, scope Scope) (Outcome, error) {
	var o Outcome
	var values []vm.Value
	var err error
	budget := m.VM.Budget()
	m.VM.SetBudget(runBudget)
	o.Printed = m.capture(func() {
		err = m.VM.Protect(func() { values = m.call(code, scope) })
	})
	m.VM.SetBudget(budget)
	m.VM.Unbind()
	o.Results = m.results(values)
	return o, plain(err)
}

func (m *Machine) call(code Code, scope Scope) []vm.Value {
	m.VM.Push(m.VM.Enclose(code.chunk, scope.Globals, scope.Variables))
	m.VM.CallTop(0, vm.AllResults)
	return slices.Clone(m.VM.Args())
}

func (m *Machine) results(values []vm.Value) []Node {
	return m.open(func() (entries []entry) {
		for _, v := range values {
			entries = append(entries, entry{value: v})
		}
		return entries
	})
}

// maxPrinted is how much is kept of what typed code prints.
const maxPrinted = 16 << 10

// Capture is offered what scripts print, and reports whether typed code has printed it.
func (m *Machine) Capture(text string) bool {
	if m.printed != nil {
		m.printed.WriteString(text[:min(len(text), maxPrinted-m.printed.Len())])
	}
	return m.printed != nil
}

func (m *Machine) capture(body func()) string {
	outer := m.printed
	m.printed = new(strings.Builder)
	defer func() { m.printed = outer }()
	body()
	return m.printed.String()
}
