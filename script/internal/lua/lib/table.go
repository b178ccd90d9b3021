package lib

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// itemsPerUnit is how many items can be moved for one unit of the budget.
const itemsPerUnit = 8

func (lib *library) openTable(l *vm.VM) {
	open(l, "table", []entry{
		{"concat", lib.concat},
		{"getn", func(l *vm.VM) int { return l.Return(vm.Int(l.Len(tableArg(l)))) }},
		{"insert", insert},
		{"maxn", maxIndex},
		{"move", move},
		{"remove", remove},
		{"setn", missing("table.setn", "it is obsolete")},
	})
}

func (lib *library) concat(l *vm.VM) int {
	separator := l.OptionalString(2, "")
	t := tableArg(l)
	first, last := l.OptionalInt(3, 1), l.OptionalInt(4, l.Len(t))
	out := lib.buffer()
	for i := first; i <= last; i++ {
		l.Charge(1)
		if i > first {
			out = append(out, separator...)
			l.CheckSize(len(out))
		}
		v := l.Get(t, vm.Int(i))
		var ok bool
		out, ok = l.AppendText(out, v)
		if !ok {
			l.Refuse("invalid value (%s) at index %d in table for 'concat'", v.Type(), i)
		}
	}
	return lib.finish(l, out)
}

func insert(l *vm.VM) int {
	t := tableArg(l)
	if l.Top() == 2 {
		l.Append(t, l.Arg(2))
		return 0
	}
	if l.Top() != 3 {
		l.Refuse("wrong number of arguments to 'insert'")
	}
	at := l.IntArg(2)
	n := l.Len(t)
	if at >= 1 && at <= n {
		l.Charge((n - at) / itemsPerUnit)
		l.Append(t, l.Get(t, vm.Int(n)))
	}
	if at >= 1 && at <= n && l.Len(t) > n {
		items := l.Items(t)
		copy(items[at:n], items[at-1:])
	} else {
		for i := n; i >= at; i-- { // outside the list
			l.Charge(1)
			l.Set(t, vm.Int(i+1), l.Get(t, vm.Int(i)))
		}
	}
	l.Set(t, vm.Int(at), l.Arg(3))
	return 0
}

func remove(l *vm.VM) int {
	t := tableArg(l)
	n := l.Len(t)
	at := l.OptionalInt(2, n)
	if at < 1 || at > n {
		return 0
	}
	l.Charge((n - at) / itemsPerUnit)
	items := l.Items(t)
	removed := items[at-1]
	copy(items[at-1:], items[at:])
	l.Set(t, vm.Int(n), vm.Nil)
	return l.Return(removed)
}

// move is LuaJIT's table.move.
func move(l *vm.VM) int {
	from := tableArg(l)
	first, last := l.IntArg(2), l.IntArg(3)
	shift := l.IntArg(4) - first
	to := from
	if l.Arg(5) != vm.Nil {
		to = l.TypedArg(5, vm.TypeTable)
	}
	l.Charge(max(last-first, 0))
	backwards := to == from && shift > 0 && first+shift <= last // or it would overwrite its source
	for n := 0; n <= last-first; n++ {
		i := first + n
		if backwards {
			i = last - n
		}
		l.Set(to, vm.Int(i+shift), l.Get(from, vm.Int(i)))
	}
	return l.Return(to)
}

func maxIndex(l *vm.VM) int {
	t := tableArg(l)
	largest := 0.0
	key, _, at := l.Next(t, 0)
	for ; key != vm.Nil; key, _, at = l.Next(t, at) {
		if key.Float() > largest {
			largest = key.Float()
		}
	}
	l.Charge(l.Skipped(t, 0, at, vm.Nil))
	return l.Return(vm.Number(largest))
}

// sortPlain checks the arguments of table.sort. If there is no comparison, and the list is
// all numbers or all strings, it sorts it and returns true.
func sortPlain(l *vm.VM) int {
	for i, want := range [...]vm.Type{vm.TypeTable, vm.TypeFunction} {
		if v := l.Arg(i + 1); v.Type() != want && (i == 0 || v != vm.Nil) {
			l.Raise("bad argument #%d to 'sort' (%s expected, got %s)", i+1, want, v.Type())
		}
	}
	if l.Arg(2) != vm.Nil {
		return 0
	}
	items := l.Items(l.Arg(1))
	l.Charge(len(items) * bits.Len(uint(len(items))))
	// Equal values are the same value, so these need not be stable. That leaves out NaN and -0.
	switch {
	case !slices.ContainsFunc(items, func(v vm.Value) bool { return v.Float() != v.Float() || v == signBit }):
		sortNumbers(items)
	case !slices.ContainsFunc(items, func(v vm.Value) bool { return !v.IsString() }):
		slices.SortFunc(items, func(a, b vm.Value) int { return strings.Compare(l.Text(a), l.Text(b)) })
	default:
		return 0
	}
	return l.Return(vm.True)
}

const signBit vm.Value = 1 << 63

// sortNumbers sorts by bits, in which the negative numbers come last and backwards.
func sortNumbers(items []vm.Value) {
	slices.Sort(items)
	negative, _ := slices.BinarySearch(items, signBit)
	slices.Reverse(items[:negative])
	slices.Reverse(items)
}
