package lib

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// openBit adds LuaJIT's operations on 32 bits.
func openBit(l *vm.VM) {
	open(l, "bit", []entry{
		{"arshift", shift(func(x uint32, n int) uint32 { return uint32(int32(x) >> n) })},
		{"band", fold(func(a, b uint32) uint32 { return a & b })},
		{"bnot", func(l *vm.VM) int { return returnBits(l, ^bitsArg(l, 1)) }},
		{"bor", fold(func(a, b uint32) uint32 { return a | b })},
		{"bswap", func(l *vm.VM) int { return returnBits(l, bits.ReverseBytes32(bitsArg(l, 1))) }},
		{"bxor", fold(func(a, b uint32) uint32 { return a ^ b })},
		{"lshift", shift(func(x uint32, n int) uint32 { return x << n })},
		{"rol", shift(bits.RotateLeft32)},
		{"ror", shift(func(x uint32, n int) uint32 { return bits.RotateLeft32(x, -n) })},
		{"rshift", shift(func(x uint32, n int) uint32 { return x >> n })},
		{"tobit", func(l *vm.VM) int { return returnBits(l, bitsArg(l, 1)) }},
		{"tohex", toHex},
	})
}

func bitsArg(l *vm.VM, i int) uint32 { return uint32(toInteger(math.RoundToEven(l.NumberArg(i)))) }

func returnBits(l *vm.VM, x uint32) int { return l.Return(vm.Int(int(int32(x)))) }

func fold(op func(a, b uint32) uint32) vm.Native {
	return func(l *vm.VM) int {
		x := bitsArg(l, 1)
		for i := 2; i <= l.Top(); i++ {
			x = op(x, bitsArg(l, i))
		}
		return returnBits(l, x)
	}
}

func shift(op func(x uint32, n int) uint32) vm.Native {
	return func(l *vm.VM) int { return returnBits(l, op(bitsArg(l, 1), int(bitsArg(l, 2)%32))) }
}

func toHex(l *vm.VM) int {
	form := "%08x"
	digits := l.OptionalInt(2, 8)
	if digits < 0 {
		form = "%08X"
		digits = -digits
	}
	return l.Return(l.String(fmt.Sprintf(form, bitsArg(l, 1))[8-min(digits, 8):]))
}
