package bind

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/script/internal/lua51"
)

// Func is a function of the API: the one source of what a script calls and of what
// its editor shows.
type Func struct {
	// Signature is the name and the parameters: "shoal.draw.circle(x, y, radius, color?)".
	// A method of entities is "Entity:name(...)", and leaves out the entity. A type of
	// LuaLS may follow a parameter or the closing bracket, after a colon, where the Go
	// type says too little. An optional parameter that is left out is its zero value.
	Signature string
	// When is when a script may call it.
	When Mode
	Doc  string
	// Cost is what a call takes from the budget, beyond what any call does.
	Cost int
	// Go is any Go function. It may take the *lua.LState first, and return an error
	// last. A func(*lua.LState) int is called as it is, and must give all its types.
	Go any
}

type parameter struct {
	name, hint string
	optional   bool
	typ        reflect.Type // nil in a function that takes the bare stack
	// slot holds the argument on its way in. Reflection copies it as the call begins,
	// and no script runs before that, so one serves every call.
	slot reflect.Value
	how  *custom
}

// function is a Func, taken apart.
type function struct {
	name, results string
	params        []parameter // for a method, the entity is first
	method        bool
	value         reflect.Value
	bare          lua.LGFunction
	takesState    bool
	failable      bool
	skippable     int             // see findSkippable
	args          []reflect.Value // reused, as a parameter's slot is
}

var namePattern = regexp.MustCompile(`^[A-Za-z_]\w*([.:][A-Za-z_]\w*)*$`)

func parse(f Func) (*function, error) {
	name, rest, _ := strings.Cut(f.Signature, "(")
	fn := &function{name: name, method: strings.HasPrefix(name, "Entity:"), value: reflect.ValueOf(f.Go)}
	if !namePattern.MatchString(name) || !strings.Contains(rest, ")") {
		return nil, fmt.Errorf(`%q is not a signature, such as "game.heal(target, amount?)"`, f.Signature)
	}
	if fn.value.Kind() != reflect.Func || fn.value.IsNil() {
		return nil, fmt.Errorf("%s is given a %T, not a function", name, f.Go)
	}
	if fn.method {
		fn.params = []parameter{{name: "self"}}
	}
	fn.parseParameters(rest)
	fn.skippable = fn.findSkippable()
	if bare, ok := f.Go.(func(*lua.LState) int); ok {
		fn.bare = bare
		return fn, nil
	}
	t := fn.value.Type()
	types := slices.Collect(t.Ins())
	fn.takesState = len(types) > 0 && types[0] == reflect.TypeFor[*lua.LState]()
	if fn.takesState {
		types = types[1:]
	}
	if len(types) != len(fn.params) {
		return nil, fmt.Errorf("%s names %d parameters, but its Go function has %d", f.Signature, len(fn.params), len(types))
	}
	for i := range types {
		fn.params[i].typ = types[i]
	}
	fn.failable = t.NumOut() > 0 && t.Out(t.NumOut()-1) == reflect.TypeFor[error]()
	return fn, nil
}

// parseParameters reads what follows the opening bracket.
func (fn *function) parseParameters(text string) {
	start := 0
	depth := 0
	for i, c := range text {
		if depth == 0 && (c == ',' || c == ')') {
			if name, hint, _ := strings.Cut(strings.TrimSpace(text[start:i]), ": "); name != "" {
				name, optional := strings.CutSuffix(name, "?")
				fn.params = append(fn.params, parameter{name: name, hint: hint, optional: optional})
			}
			start = i + 1
			if c == ')' {
				fn.results = strings.TrimPrefix(text[start:], ": ")
				return
			}
		} else if strings.ContainsRune("(<{", c) {
			depth++
		} else if strings.ContainsRune(")>}", c) {
			depth--
		}
	}
}

// findSkippable returns the optional parameter that comes before a required one, or -1.
// A call with too few arguments has left that one out.
func (fn *function) findSkippable() int {
	for i := 0; i+1 < len(fn.params); i++ {
		if next := fn.params[i+1]; fn.params[i].optional && !next.optional && next.name != "..." {
			return i
		}
	}
	return -1
}

// Install makes a function callable.
func (c *Codec) Install(f Func) error {
	fn, err := parse(f)
	if err != nil {
		return err
	}
	for i := range fn.params {
		if p := &fn.params[i]; p.typ != nil {
			p.slot = reflect.New(p.typ).Elem()
			p.how = c.custom[p.typ]
		}
	}
	call := c.VM.Function(func(l *lua.LState) int {
		c.Allow(l, f.When, fn.name)
		c.VM.Charge(f.Cost)
		if fn.bare != nil {
			return fn.bare(l)
		}
		return c.call(l, fn)
	})
	if fn.method {
		c.members[strings.TrimPrefix(fn.name, "Entity:")] = member{method: call}
		return nil
	}
	return c.Publish(fn.name, call)
}

// callCost is what a call through reflection costs the budget.
const callCost = 30

func (c *Codec) call(l *lua.LState, fn *function) int {
	c.VM.Charge(callCost)
	args, err := c.arguments(l, fn)
	if err != nil {
		lua51.Raise(l, "%s: %v", fn.name, err)
	}
	defer func() {
		c.Moves++
		switch r := recover().(type) {
		case nil:
		case *lua.ApiError:
			panic(r)
		default:
			lua51.Raise(l, "%s: %v", fn.name, r)
		}
	}()
	var results []reflect.Value
	if fn.value.Type().IsVariadic() {
		results = fn.value.CallSlice(args)
	} else {
		results = fn.value.Call(args)
	}
	if last := len(results) - 1; fn.failable {
		if err, _ := results[last].Interface().(error); err != nil {
			lua51.Raise(l, "%s: %v", fn.name, err)
		}
		results = results[:last]
	}
	for _, result := range results {
		l.Push(c.ToLua(result))
	}
	return len(results)
}

func (c *Codec) arguments(l *lua.LState, fn *function) ([]reflect.Value, error) {
	args := fn.args[:0]
	if fn.takesState {
		args = append(args, reflect.ValueOf(l))
	}
	if _, ok := EntityOf(l.Get(1)); fn.method && !ok {
		return nil, errors.New("it is a method: call it with a colon")
	}
	if i := fn.skippable; i >= 0 && l.GetTop() == i+1 {
		l.Insert(lua.LNil, i+1)
	}
	variadic := fn.value.Type().IsVariadic()
	if !variadic && l.GetTop() > len(fn.params) && l.Get(len(fn.params)+1) != lua.LNil {
		return nil, errors.New("too many arguments")
	}
	for i := range fn.params {
		p := &fn.params[i]
		p.slot.SetZero()
		var err error
		switch v := l.Get(i + 1); {
		case variadic && i == len(fn.params)-1:
			err = c.rest(l, i+1, p.slot)
		case v != lua.LNil || !p.optional || p.typ == valueType:
			err = c.convert(l, p.how, v, p.slot, 0)
		}
		if err != nil {
			return nil, p.blame(err)
		}
		args = append(args, p.slot)
	}
	fn.args = args
	return args, nil
}

// rest sets a slice to the arguments from the first on.
func (c *Codec) rest(l *lua.LState, first int, list reflect.Value) error {
	n := max(0, l.GetTop()-first+1)
	list.Grow(n)
	list.SetLen(n)
	for i := range n {
		if err := c.FromLua(l, l.Get(first+i), list.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (p *parameter) blame(err error) error {
	if p.name == "self" || p.name == "..." {
		return err
	}
	return Within(p.name, err)
}
