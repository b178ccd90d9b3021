package script_test

import (
	"errors"
	"io/fs"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/save"
)

const awkwardTable = `local every = {}
	for i = 0, 255 do every[#every + 1] = string.char(i) end
	local awkward = {
		0.1, -1e300, 5e-324, 2^53 + 2, 1/0, -1/0, [9] = false, [-2.5] = true, [true] = "é\r\n]]\"\\1",
		bytes = table.concat(every), ["end"] = {{}, {deep = {1}}}, long = every,
	}
	local function same(a, b)
		if type(a) ~= "table" or type(b) ~= "table" then return a == b end
		for k, v in pairs(a) do if not same(v, b[k]) then return false end end
		for k in pairs(b) do if a[k] == nil then return false end end
		return true
	end
`

func TestAStoredTableComesBackExactlyInAnotherRun(t *testing.T) {
	dir := t.TempDir()
	start(t, awkwardTable+onStart(`shoal.storage.write("best", awkward) shoal.storage.write("nan", {0/0})`)).savingTo(dir).play(1)
	start(t, awkwardTable+inPhase("frame", `
		shoal.storage.read("best")[1] = "only a copy"
		print(same(shoal.storage.read("best"), awkward), shoal.storage.read("nan")[1], shoal.storage.read("other"), #shoal.saves())
		shoal.storage.write("best", nil)
		print(shoal.storage.read("best"))`)).savingTo(dir).play(1).printed("true nan nil 0", "nil")
	if _, err := save.Folder(dir).Read("data.best"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("reading what was removed gives %v", err)
	}
}

func TestADamagedStoredTableIsSetAside(t *testing.T) {
	for _, text := range []string{"return { 1, ", "return 5", "shoal.quit() return {}", "\x00\x01"} {
		dir := t.TempDir()
		g := start(t, inPhase("frame", `print(shoal.storage.read("best")) shoal.storage.write("best", {})`)).savingTo(dir)
		g.must(save.Folder(dir).Write("data.best", []byte(text)))
		g.play(1).printed("nil")
		if kept, err := save.Folder(dir).Read("data.best.damaged"); string(kept) != text {
			t.Errorf("of %q there is %q, %v", text, kept, err)
		}
	}
}

func TestBindingsAreKeptAndAFaultInThemIsReturned(t *testing.T) {
	const declare = `shoal.input.button("undo", "Z")`
	dir, undo := t.TempDir(), input.Slot{Action: "undo"}
	first := start(t, declare+inPhase("frame", `shoal.storage.write("keys", {shoal.input.save()})`)).savingTo(dir)
	first.must(ecs.ResourceOf[input.Map](first.World()).Rebind(undo, "U"))
	first.play(1)

	second := start(t, declare+inPhase("frame", `
		if shoal.tick() > 1 then return shoal.input.reset() end
		print(shoal.input.load(shoal.storage.read("keys")[1]), shoal.input.load("undo Entre"))`)).savingTo(dir)
	for _, want := range []string{"U", "Z"} {
		if got := ecs.ReadResource[input.Map](second.play(1).World()).Bindings(undo); got != want {
			t.Errorf("undo is on %q, want %q", got, want)
		}
	}
	second.printed(`nil bindings:1: unknown key "Entre" (did you mean "Enter"?)`)
}
