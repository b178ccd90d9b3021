package vm

import (
	"testing"

	"github.com/shoal/shoal/script/internal/lua/compile"
)

func TestALongGameDoesNotRunOutOfSerialNumbers(t *testing.T) {
	chunk, err := compile.Source("main.lua", `
		function tick() newest = { before = newest, n = newest and newest.n + 1 or 1 } end
		function frame() newest.n = 0 end`)
	if err != nil {
		t.Fatal(err)
	}
	vm := New(Config{})
	call := func(f Value) {
		t.Helper()
		if err := vm.Try(f); err != nil {
			t.Fatal(err)
		}
	}
	call(vm.Load(chunk))
	vm.Settle(0)
	vm.serial = maxSerial - serialMargin
	vm.weakDue = vm.serial + 5
	for range 10 {
		call(vm.GetField(vm.Globals(), "tick"))
		vm.EnterFrame()
		call(vm.GetField(vm.Globals(), "frame"))
		vm.EnterTick()
	}
	if want := vm.baseline.serial + 10; vm.serial != want {
		t.Errorf("the serial number is %d, want %d", vm.serial, want)
	}
	want := vm.Hash()
	var saved Snapshot
	if err := vm.Decode(&saved, vm.Encode()); err != nil {
		t.Fatal(err)
	}
	vm.Restore(&saved)
	if n := vm.GetField(vm.GetField(vm.Globals(), "newest"), "n"); n != Int(10) || vm.Hash() != want {
		t.Errorf("n is %v, and the hash %x for %x", n.Float(), vm.Hash(), want)
	}
}
