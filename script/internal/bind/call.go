package bind

import (
	"errors"
	"reflect"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// callCost is what any call costs the budget.
const callCost = 30

// Install makes a function callable.
func (c *Codec) Install(f Func) error {
	fn, err := parse(f)
	if err != nil {
		return err
	}
	if fn.bare == nil {
		c.plan(fn)
		f.Cost += callCost
	}
	when := f.When
	cost := f.Cost
	call := c.Native(fn.name, func(l *vm.VM) int {
		c.Allow(when, fn.name)
		l.Charge(cost)
		c.swapping = false // if that ended in an error
		if when&Drawing == 0 {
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

// plan gives a function its converters and its slots.
func (c *Codec) plan(fn *function) {
	var values []reflect.Value // in the slots
	add := func(t reflect.Type) *converter {
		value := reflect.New(t).Elem()
		values = append(values, value)
		fn.slots = append(fn.slots, addressOf(value))
		return c.converterOf(t)
	}
	for i := range fn.params {
		fn.params[i].how = add(fn.params[i].typ)
	}
	for t := range fn.value.Type().Outs() {
		fn.returns = append(fn.returns, add(t))
	}
	if fn.failable {
		fn.returns = fn.returns[:len(fn.returns)-1]
	}
	if fn.call == nil {
		fn.call = byReflection(fn.value, values[:len(fn.params)], values[len(fn.params):])
	}
}

// byReflection calls a function that is not a [Direct].
func byReflection(fn reflect.Value, args, results []reflect.Value) func(Slots) {
	call := fn.Call
	if fn.Type().IsVariadic() {
		call = fn.CallSlice
	}
	return func(Slots) {
		for i, result := range call(args) {
			results[i].Set(result)
		}
	}
}

func (c *Codec) call(fn *function) int {
	if err := c.readArguments(fn); err != nil {
		c.VM.Raise("%s: %v", fn.name, err)
	}
	returned := false
	defer func() {
		if !returned {
			c.blamePanic(fn, recover())
		}
	}()
	fn.call(fn.slots)
	returned = true

	results := fn.slots[len(fn.params):]
	if fn.failable {
		if err := *(*error)(results[len(fn.returns)]); err != nil {
			c.VM.Raise("%s: %v", fn.name, err)
		}
	}
	for i, how := range fn.returns {
		c.VM.Push(c.show(how, results[i], 0))
	}
	return len(fn.returns)
}

// blamePanic makes a panic of a Go function an error of the script's.
func (c *Codec) blamePanic(fn *function, recovered any) {
	switch {
	case recovered == nil: // the goroutine is ending
	case c.VM.Raised(recovered):
		panic(recovered)
	default:
		c.VM.Raise("%s: %v", fn.name, recovered)
	}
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
		slot := fn.slots[i]
		v := l.Arg(i + 1)
		var err error
		switch {
		case p.how.kind == reflect.Float32 && v.IsNumber() && p.how.from == nil:
			*(*float32)(slot) = float32(v.Float())
		case p.how.kind == reflect.String && v.IsString() && p.how.from == nil:
			*(*string)(slot) = c.Text(v)
		case fn.variadic && i == len(fn.params)-1:
			err = c.readRest(p.how, i+1, slot)
		default:
			err = c.readArgument(p, v, slot)
		}
		if err != nil {
			return p.blame(err)
		}
	}
	return nil
}

func (c *Codec) readArgument(p *parameter, v vm.Value, slot unsafe.Pointer) error {
	if p.how.borrowed {
		blankList(p.how, slot, 0)
	} else {
		p.how.Zero(slot, 1)
	}
	if v == vm.Nil && p.optional && p.typ != reflect.TypeFor[vm.Value]() {
		return nil
	}
	return c.read(p.how, v, slot, 0)
}

// readRest sets a slice to the arguments from the first on.
func (c *Codec) readRest(how *converter, first int, dst unsafe.Pointer) error {
	n := max(0, c.VM.Top()-first+1)
	item := c.itemOf(how)
	items := blankList(how, dst, n)
	for i := range n {
		if err := c.read(item, c.VM.Arg(first+i), item.At(items, i), 0); err != nil {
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
