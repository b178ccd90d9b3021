package bind

import (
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
	how        *converter
	sort       sort
}

// function is a Func, taken apart.
type function struct {
	name, results string
	params        []parameter // for a method, the entity is first
	method        bool
	when          Mode
	cost          int
	value         reflect.Value
	bare          vm.Native
	failable      bool
	skippable     int  // see findSkippable
	variadic      bool // the last parameter is a slice of the other arguments

	call func(Slots)
	// slots hold the arguments on their way in, and the results on their way out. Go copies
	// them as the call begins, and no script runs before that, so one set serves every call.
	slots   Slots
	returns []*converter // but for an error
}

var namePattern = regexp.MustCompile(`^[A-Za-z_]\w*([.:][A-Za-z_]\w*)*$`)

// Check reports what is wrong with the signature, or how the Go function does not fit it.
func (f Func) Check() error {
	_, err := parse(f)
	return err
}

func parse(f Func) (*function, error) {
	name, rest, _ := strings.Cut(f.Signature, "(")
	direct, isDirect := f.Go.(Direct)
	if isDirect {
		f.Go = direct.Go
	}
	fn := &function{name: name, method: strings.HasPrefix(name, "Entity:"), value: reflect.ValueOf(f.Go), call: direct.Call}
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
	last := len(types) - 1
	fn.variadic = t.IsVariadic() || last >= 0 && fn.params[last].name == "..." && types[last].Kind() == reflect.Slice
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
