package bind

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/script/internal/lua/vm"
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
	// Go is any Go function. It may return an error last. A func(*vm.VM) int is called
	// as it is, and must give all its types. It may also be a [Direct].
	Go any
}

// Direct is a Go function with a way to call it that needs no reflection.
type Direct struct {
	Go any
	// Call calls Go with the arguments in the slots, and puts the results in those after them.
	Call func(Slots)
}

// Slots has the address of each parameter of a function, and then that of each result.
type Slots []unsafe.Pointer

type parameter struct {
	name, hint string
	optional   bool
	typ        reflect.Type // nil in a function that takes the bare stack
	// slot holds the argument on its way in. Reflection copies it as the call begins,
	// and no script runs before that, so one serves every call.
	slot  reflect.Value
	how   *custom
	plain reflect.Kind // of its type, unless that has a custom conversion
}

// function is a Func, taken apart.
type function struct {
	name, results string
	params        []parameter // for a method, the entity is first
	method        bool
	value         reflect.Value
	bare          vm.Native
	failable      bool
	skippable     int             // see findSkippable
	args          []reflect.Value // the parameters' slots
	variadic      bool

	direct  func(Slots) // or nil
	slots   Slots
	returns []reflect.Value // the slots of the results of direct
	shown   []*custom       // of each result
}

var namePattern = regexp.MustCompile(`^[A-Za-z_]\w*([.:][A-Za-z_]\w*)*$`)

func parse(f Func) (*function, error) {
	name, rest, _ := strings.Cut(f.Signature, "(")
	direct, isDirect := f.Go.(Direct)
	if isDirect {
		f.Go = direct.Go
	}
	fn := &function{name: name, method: strings.HasPrefix(name, "Entity:"), value: reflect.ValueOf(f.Go), direct: direct.Call}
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
	if bare, ok := f.Go.(func(*vm.VM) int); ok {
		fn.bare = bare
		return fn, nil
	}
	t := fn.value.Type()
	types := slices.Collect(t.Ins())
	if len(types) != len(fn.params) {
		return nil, fmt.Errorf("%s names %d parameters, but its Go function has %d", f.Signature, len(fn.params), len(types))
	}
	for i := range types {
		fn.params[i].typ = types[i]
	}
	fn.variadic = t.IsVariadic()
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
			p.how = c.custom[idOf(p.typ)]
			if p.how == nil {
				p.plain = p.typ.Kind()
			}
			fn.args = append(fn.args, p.slot)
			fn.slots = append(fn.slots, addressOf(p.slot))
		}
	}
	for t := range fn.value.Type().Outs() {
		result := reflect.New(t).Elem()
		fn.shown = append(fn.shown, c.custom[idOf(t)])
		fn.returns = append(fn.returns, result)
		fn.slots = append(fn.slots, addressOf(result))
	}
	call := c.Native(fn.name, func(l *vm.VM) int {
		c.Allow(f.When, fn.name)
		l.Charge(f.Cost)
		c.swapping = false // if that ended in an error
		if f.When&Drawing == 0 {
			l.Unbind() // it may move components, which nothing that can draw does
		}
		if fn.bare != nil {
			return fn.bare(l)
		}
		return c.call(fn)
	})
	if fn.method {
		c.members[strings.TrimPrefix(fn.name, "Entity:")] = member{method: c.Hold(fn.name, call)}
		return nil
	}
	return c.Publish(fn.name, call)
}

// callCost is what any call costs the budget.
const callCost = 30

func (c *Codec) call(fn *function) int {
	c.VM.Charge(callCost)
	if err := c.readArguments(fn); err != nil {
		c.VM.Raise("%s: %v", fn.name, err)
	}
	defer func() {
		switch r := recover(); {
		case r == nil:
		case c.VM.Raised(r):
			panic(r)
		default:
			c.VM.Raise("%s: %v", fn.name, r)
		}
	}()
	results := fn.returns
	switch {
	case fn.direct != nil:
		fn.direct(fn.slots)
	case fn.variadic:
		results = fn.value.CallSlice(fn.args)
	default:
		results = fn.value.Call(fn.args)
	}
	if last := len(results) - 1; fn.failable {
		if !results[last].IsNil() {
			c.VM.Raise("%s: %v", fn.name, results[last].Interface())
		}
		results = results[:last]
	}
	for i, result := range results {
		c.VM.Push(c.show(fn.shown[i], result, 0))
	}
	return len(results)
}

// readArguments fills the slots of the parameters.
func (c *Codec) readArguments(fn *function) error {
	l := c.VM
	if fn.method && l.Arg(1).Type() != vm.TypeEntity {
		return errors.New("it is a method: call it with a colon")
	}
	if i := fn.skippable; i >= 0 && l.Top() == i+1 {
		l.Push(l.Arg(i + 1))
		l.SetArg(i+1, vm.Nil)
	}
	if !fn.variadic && l.Top() > len(fn.params) && l.Arg(len(fn.params)+1) != vm.Nil {
		return errors.New("too many arguments")
	}
	for i := range fn.params {
		p := &fn.params[i]
		v := l.Arg(i + 1)
		if c.readPlain(p, v, fn.slots[i]) {
			continue
		}
		p.slot.SetZero()
		var err error
		switch {
		case fn.variadic && i == len(fn.params)-1:
			err = c.rest(i+1, p.slot)
		case v != vm.Nil || !p.optional || p.typ == reflect.TypeFor[vm.Value]():
			err = c.convert(p.how, v, p.slot, 0)
		}
		if err != nil {
			return p.blame(err)
		}
	}
	return nil
}

// readPlain reads an argument if it is of one of the commonest kinds, and as it should be.
func (c *Codec) readPlain(p *parameter, v vm.Value, slot unsafe.Pointer) bool {
	switch {
	case p.plain == reflect.Float32 && v.IsNumber():
		*(*float32)(slot) = float32(v.Float())
	case p.plain == reflect.String && v.IsString():
		*(*string)(slot) = c.Text(v)
	default:
		return false
	}
	return true
}

// rest sets a slice to the arguments from the first on.
func (c *Codec) rest(first int, list reflect.Value) error {
	l := c.VM
	n := max(0, l.Top()-first+1)
	list.Grow(n)
	list.SetLen(n)
	for i := range n {
		if err := c.FromLua(l.Arg(first+i), list.Index(i)); err != nil {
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
