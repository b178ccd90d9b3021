package lua51

import (
	"math"
	"math/bits"
	"sort"

	lua "github.com/yuin/gopher-lua"
)

// Table is a table without its metamethods. A userdata whose value is a Table
// works with pairs, ipairs, next, unpack and the table library.
type Table interface {
	Object
	// Next returns the entry after a key, or the first after nil, or two nils.
	Next(l *lua.LState, key lua.LValue) (lua.LValue, lua.LValue)
	Len() int
}

// AsTable returns the table that a value is or holds.
func AsTable(v lua.LValue) (Table, bool) {
	switch v := v.(type) {
	case *lua.LTable:
		return plain{v}, true
	case *lua.LUserData:
		t, ok := v.Value.(Table)
		return t, ok
	}
	return nil, false
}

// plain is a table of Lua's own. Its order is the list, then the other keys as they
// were first set.
type plain struct{ t *lua.LTable }

func (p plain) Get(_ *lua.LState, key lua.LValue) lua.LValue { return p.t.RawGet(key) }
func (p plain) Set(l *lua.LState, key, value lua.LValue)     { l.RawSet(p.t, key, value) }

func (p plain) Next(_ *lua.LState, key lua.LValue) (lua.LValue, lua.LValue) {
	// Len may have cut the array short of the key.
	if n, ok := key.(lua.LNumber); ok && n < mostArrayKey && float64(n) == math.Floor(float64(n)) {
		if size := len(insideOf(p.t).array); float64(n) > float64(size) {
			if key = lua.LNumber(size); size == 0 {
				key = lua.LNil
			}
		}
	}
	return p.t.Next(key)
}

// Len drops the nils at the end of the array, which gopher-lua would walk each time.
func (p plain) Len() int {
	array := &insideOf(p.t).array
	n := len(*array)
	for n > 0 && (*array)[n-1] == lua.LNil {
		n--
	}
	*array = (*array)[:n]
	if n > 8 && (*array)[n/2] == lua.LNil { // it is padding, up to a key that Lua would hash
		return sort.Search(n/2, func(i int) bool { return (*array)[i] == lua.LNil })
	}
	if n < mostArrayKey-1 {
		return n
	}
	absent := func(i int) bool { return p.t.RawGetH(lua.LNumber(n+1+i)) == lua.LNil }
	beyond := 1
	for !absent(beyond) && beyond < math.MaxInt32/2 {
		beyond *= 2
	}
	return n + sort.Search(beyond, absent)
}

func (vm *VM) item(l *lua.LState, t Table, i int) lua.LValue { return t.Get(l, vm.Number(float64(i))) }

func (vm *VM) setItem(l *lua.LState, t Table, i int, v lua.LValue) {
	t.Set(l, vm.Number(float64(i)), v)
}

// mover is a [Table] that copies what it is set to, and can move an item without that.
// An item that has been moved is in two places until its old one is set.
type mover interface {
	Move(l *lua.LState, key, item lua.LValue)
}

func (vm *VM) moveItem(l *lua.LState, t Table, i int, item lua.LValue) {
	if m, ok := t.(mover); ok {
		m.Move(l, vm.Number(float64(i)), item)
	} else {
		vm.setItem(l, t, i, item)
	}
}

func (vm *VM) openTable() {
	vm.library("table",
		entry{"concat", vm.tableConcat},
		entry{"foreach", foreach},
		entry{"foreachi", vm.foreachi},
		entry{"getn", func(l *lua.LState) int { return Return(l, lua.LNumber(tableArg(l, 1).Len())) }},
		entry{"insert", vm.insert},
		entry{"maxn", vm.maxn},
		entry{"remove", vm.remove},
		entry{"sort", vm.sort},
	)
}

func (vm *VM) tableConcat(l *lua.LState) int {
	t, separator, out := tableArg(l, 1), optional(stringArg, l, 2, ""), text{l: l}
	for i, last := optional(intArg, l, 3, 1), optional(intArg, l, 4, t.Len()); i <= last; i++ {
		v := vm.item(l, t, i)
		s, ok := toString(v)
		if !ok {
			raiseAt(l, "invalid value (%s) at index %d in table for 'concat'", TypeOf(v), i)
		}
		vm.Charge(1)
		if out.add(s); i < last {
			out.add(separator)
		}
	}
	return Return(l, out.value())
}

func (vm *VM) insert(l *lua.LState) int {
	t := tableArg(l, 1)
	end := t.Len() + 1
	place := end
	switch l.GetTop() {
	case 2:
	case 3:
		place = intArg(l, 2)
	default:
		raiseAt(l, "wrong number of arguments to 'insert'")
	}
	item := l.Get(-1)
	if _, copies := t.(mover); copies && place >= 1 && place < end {
		vm.setItem(l, t, end, item) // if it cannot be copied, nothing has moved yet
		item = vm.item(l, t, end)
		vm.shift(l, t, end, place)
		vm.moveItem(l, t, place, item)
		return 0
	}
	vm.shift(l, t, end, place)
	vm.setItem(l, t, place, item)
	return 0
}

// shift moves the items from place on up by one, as far as end.
func (vm *VM) shift(l *lua.LState, t Table, end, place int) {
	for i := end; i > place && (i > 0 || vm.left >= 0); i-- {
		vm.Charge(1)
		vm.moveItem(l, t, i, vm.item(l, t, i-1))
	}
}

func (vm *VM) remove(l *lua.LState) int {
	t := tableArg(l, 1)
	last := t.Len()
	place := optional(intArg, l, 2, last)
	if place < 1 || place > last {
		return 0
	}
	removed := vm.item(l, t, place)
	vm.Charge(last - place)
	for i := place; i < last; i++ {
		vm.moveItem(l, t, i, vm.item(l, t, i+1))
	}
	vm.setItem(l, t, last, lua.LNil)
	return Return(l, removed)
}

func (vm *VM) maxn(l *lua.LState) int {
	t, most := tableArg(l, 1), lua.LNumber(0)
	for key, _ := t.Next(l, lua.LNil); key != lua.LNil; key, _ = t.Next(l, key) {
		vm.Charge(1)
		if n, ok := key.(lua.LNumber); ok {
			most = max(most, n)
		}
	}
	return Return(l, most)
}

func foreach(l *lua.LState) int {
	t, fn := tableArg(l, 1), typedArg[*lua.LFunction](l, 2, "function")
	for key, value := t.Next(l, lua.LNil); key != lua.LNil; key, value = t.Next(l, key) {
		if result := Call(l, fn, key, value); result != lua.LNil {
			return Return(l, result)
		}
	}
	return 0
}

func (vm *VM) foreachi(l *lua.LState) int {
	t, fn := tableArg(l, 1), typedArg[*lua.LFunction](l, 2, "function")
	for i := range t.Len() {
		if result := Call(l, fn, lua.LNumber(i+1), vm.item(l, t, i+1)); result != lua.LNil {
			return Return(l, result)
		}
	}
	return 0
}

func (vm *VM) sort(l *lua.LState) int {
	t := tableArg(l, 1)
	less := func(a, b lua.LValue) bool {
		if a.Type() != b.Type() || !lua.LVCanConvToString(a) && l.GetMetaField(a, "__lt") == lua.LNil {
			throw(l, lua.LString(cannotCompare(a, b)), "")
		}
		return l.LessThan(a, b)
	}
	if l.Get(2) != lua.LNil {
		fn := typedArg[*lua.LFunction](l, 2, "function")
		less = func(a, b lua.LValue) bool { return lua.LVAsBool(Call(l, fn, a, b)) }
	}
	items := make([]lua.LValue, t.Len())
	for i := range items {
		items[i] = vm.item(l, t, i+1)
	}
	vm.Charge(len(items) * bits.Len(uint(len(items))))
	mergeSort(items, make([]lua.LValue, len(items)/2), less)
	for i, v := range items {
		vm.moveItem(l, t, i+1, v)
	}
	return 0
}

// mergeSort is stable. A script sees each comparison, so they must not change with
// the version of Go, as those of its library may.
func mergeSort(items, scratch []lua.LValue, less func(a, b lua.LValue) bool) {
	half := len(items) / 2
	if half == 0 {
		return
	}
	mergeSort(items[:half], scratch, less)
	mergeSort(items[half:], scratch, less)
	left, right := scratch[:copy(scratch, items[:half])], items[half:]
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && less(right[0], left[0]) {
			items[i], right = right[0], right[1:]
		} else {
			items[i], left = left[0], left[1:]
		}
	}
}
