package vm

import (
	"testing"

	"github.com/shoal/shoal/script/internal/lua/compile"
)

func TestWarmCachesStillReportEachWrite(t *testing.T) {
	chunk, err := compile.Source("main.lua", `
		local n, t, list = 0, { x = 0, y = 0 }, { 0 }
		function frame()
			local own = { x = 1 }
			own.x = 2
			local key = "y"
			n = 1; t.x = 1; t[key] = 1; list[1] = 1; list[#list + 1] = 1; global = 1
		end
		frame() frame()`)
	if err != nil {
		t.Fatal(err)
	}
	vm := New(Config{})
	if err := vm.Try(vm.Load(chunk)); err != nil {
		t.Fatal(err)
	}
	writes := 0
	vm.barrier = vm.serial + 1
	vm.beforeWrite = func(ref, Value) { writes++ }
	if err := vm.Try(vm.GetField(vm.Globals(), "frame")); err != nil || writes != 6 {
		t.Errorf("%d writes to old objects, want 6: %v", writes, err)
	}
}
