package bind

import (
	"errors"
	"reflect"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// callCost is what any call costs the budget.
const callCost = 30

// Install makes a function callable. It is taken apart at its first call, since a game uses few
// of them: see [Func.Check].
func (c *Codec) Install(f Func) error {
	name, _, _ := strings.Cut(f.Signature, "(")
	var fn *function
	call := c.Native(name, func(*vm.VM) int {
		if fn == nil {
			fn = c.prepare(f)
		}
		return c.call(fn)
	})
	if method, ok := strings.CutPrefix(name, "Entity:"); ok {
		c.members[method] = member{method: c.Hold(name, call)}
		return nil
	}
	return c.Publish(name, call)
}

func (c *Codec) prepare(f Func) *function {
	fn, err := parse(f)
	c.Check(err)
	fn.when = f.When
	fn.cost = f.Cost
	if fn.bare == nil {
		fn.cost += callCost
		c.plan(fn)
	}
	return fn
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
		p := &fn.params[i]
		p.how = add(p.typ)
		p.sort = sortOf(p.how)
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
	l := c.VM
	c.allow(fn.when, fn.name)
	l.Charge(fn.cost)
	c.swapping = false // if that ended in an error
	if fn.when&Drawing == 0 {
		l.Unbind() // it may move components, which nothing that can draw does
	}
	if fn.bare != nil {
		return fn.bare(l)
	}
	if !c.readUsual(fn) {
		if err := c.readArguments(fn); err != nil {
			l.Raise("%s: %v", fn.name, err)
		}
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

// sort is a type of parameter that [Codec.readUsual] reads by itself.
type sort uint8

const (
	otherSort sort = iota
	float32Sort
	float64Sort
	stringSort
	entitySort // or a Living
	valueSort
)

func sortOf(how *converter) sort {
	switch {
	case how.Go == reflect.TypeFor[ecs.Entity]() || how.Go == reflect.TypeFor[Living]():
		return entitySort
	case how.Go == reflect.TypeFor[vm.Value]():
		return valueSort
	case how.from != nil:
	case how.kind == reflect.Float32:
		return float32Sort
	case how.kind == reflect.Float64:
		return float64Sort
	case how.kind == reflect.String:
		return stringSort
	}
	return otherSort
}

// readUsual is readArguments for a call that has no fault and skips no parameter. It reports
// whether this is one; if not, it leaves the message to readArguments.
func (c *Codec) readUsual(fn *function) bool {
	args := c.VM.Args()
	if len(args) > len(fn.params) || fn.variadic || fn.skippable >= 0 {
		return false
	}
	for i := range fn.params {
		p := &fn.params[i]
		slot := fn.slots[i]
		v := vm.Nil
		if i < len(args) {
			v = args[i]
		}
		switch {
		case p.sort == float32Sort && v.IsNumber():
			*(*float32)(slot) = float32(v.Float())
		case p.sort == entitySort && v.IsEntity() && c.World.Alive(spread(v.Entity())):
			*(*ecs.Entity)(slot) = spread(v.Entity())
		case p.sort == stringSort && v.IsString():
			*(*string)(slot) = c.Text(v)
		case p.sort == float64Sort && v.IsNumber():
			*(*float64)(slot) = v.Float()
		case p.sort == valueSort:
			*(*vm.Value)(slot) = v
		case p.sort == entitySort && !v.IsEntity(), c.readArgument(p, v, slot) != nil:
			return false
		}
	}
	return true
}

// readArguments fills the slots of the parameters.
func (c *Codec) readArguments(fn *function) error {
	l := c.VM
	if fn.method && !l.Arg(1).IsEntity() {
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
		var err error
		if fn.variadic && i == len(fn.params)-1 {
			err = c.readRest(p.how, i+1, fn.slots[i])
		} else {
			err = c.readArgument(p, l.Arg(i+1), fn.slots[i])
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
	if v == vm.Nil && p.optional && p.sort != valueSort {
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
