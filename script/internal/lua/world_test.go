package lua_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal/script/internal/lua/lib"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

func machineWith(t *testing.T, options lib.Options) *machine {
	m := &machine{VM: vm.New(vm.Config{}), t: t}
	if err := lib.Open(m.VM, options); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestTimeComesFromTheHost(t *testing.T) {
	m := machineWith(t, lib.Options{Time: func() (int64, float64) { return 951782400, 61.5 }})
	m.must(`assert(os.time() == 951782461 and os.clock() == 61.5)
		assert(os.date "%F %T" == "2000-02-29 00:01:01" and os.time(os.date "*t") == os.time())
		assert(os.getenv "PATH" == nil)`)
}

func TestIOReadsTheGamesFilesAndWritesNone(t *testing.T) {
	files := fstest.MapFS{"level.txt": {Data: []byte("\ufeffcave\r\n12 -1.5e+2 0x10\n\nend")}}
	var written strings.Builder
	m := machineWith(t, lib.Options{
		Read:  func(file string) ([]byte, error) { return fs.ReadFile(files, file) },
		Write: func(text string) { written.WriteString(text) },
	})
	m.must(`for line in io.lines "level.txt" do io.write("[", line, "]") end
		local file = assert(io.open "level.txt")
		local name, a, b, c = file:read("*l", "*n", "*n", "*n")
		assert(name == "cave" and a == 12 and b == -150 and c == 16)
		assert(file:seek("end", -3) and file:read(2) == "en" and file:read "*a" == "d" and file:read() == nil)
		assert(file:close() and io.type(file) == "closed file" and not pcall(file.read, file))
		assert(#io.open("level.txt", "rb"):read "*a" == 29 and not io.open "none.txt")
		io.stderr:write(1):write "!"`)
	if want := "[cave][12 -1.5e+2 0x10][][end]1!"; written.String() != want {
		t.Errorf("wrote %q, want %q", &written, want)
	}
	err := m.run("main.lua", `io.open("scores.txt", "w")`)
	if err == nil || !strings.HasPrefix(err.Error(), "main.lua:1: cannot open scores.txt with the mode 'w'") {
		t.Errorf("got %v", err)
	}
}

func TestAPanicInANativeIsAnErrorAndTheMachineGoesOn(t *testing.T) {
	m := newMachine(t, vm.Config{})
	m.SetField(m.Globals(), "broken", m.NewFunction(m.Register("broken", func(*vm.VM) int { panic("out of order") })))
	for _, source := range []string{
		"broken()",
		"pcall(broken)",
		"('x'):gsub('.', function() broken() end)",
		"coroutine.resume(coroutine.create(function() broken() end))",
	} {
		var got *vm.Error
		err := m.run("main.lua", source)
		if !errors.As(err, &got) || got.Error() != "main.lua:1: out of order" || got.Panic != "out of order" {
			t.Errorf("%s: got %v", source, err)
		}
		m.must("assert(coroutine.running() == nil)")
		m.Hash() // which panics if a call is under way
	}
}

func TestAFinalizerRunsUnaskedAtTheSamePointInEveryRun(t *testing.T) {
	const source = `local done, n = false, 0
		getmetatable(newproxy(true)).__gc = function() done = true end
		while not done and n < 1e6 do n = n + #{ n } end
		assert(done)
		print(n)`
	plain, littered := newMachine(t, vm.Config{}), newMachine(t, vm.Config{})
	littered.String(strings.Repeat("x", 300_000))
	plain.must(source)
	littered.must(source)
	if plain.printed[0] != littered.printed[0] {
		t.Errorf("it ran after %s and after %s tables", plain.printed, littered.printed)
	}
}
