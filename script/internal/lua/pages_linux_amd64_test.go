package lua_test

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// alone runs a test again in a process of its own, and says whether this is that process.
func alone(t *testing.T) bool {
	needJIT(t)
	if os.Getenv("SHOAL_TEST_ALONE") != "" {
		return true
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run", "^"+t.Name()+"$")
	child.Env = append(os.Environ(), "SHOAL_TEST_ALONE=1")
	out, err := child.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if strings.Contains(string(out), "--- SKIP") {
		t.Skip(string(out))
	}
	return false
}

// codePages counts the mappings of this process that are executable and of no file.
func codePages(t *testing.T) (count int) {
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(maps)) {
		fields := strings.Fields(line)
		if strings.HasPrefix(fields[1], "rwx") {
			t.Errorf("writable and executable: %s", line)
		}
		if len(fields) == 5 && fields[1][2] == 'x' {
			count++
		}
	}
	return count
}

func TestCodeIsMappedOnceHotAndFreedWithItsMachine(t *testing.T) {
	if !alone(t) {
		return
	}
	before := codePages(t)
	m := newMachine(t, vm.Config{})
	m.must("for i = 1, 10 do x = i end")
	if codePages(t) != before {
		t.Error("a cold machine has mapped code")
	}
	m.must(busyLoop)
	m.ticks(50)
	if codePages(t) == before {
		t.Error("a hot machine has mapped no code")
	}
	runtime.KeepAlive(m)
	for deadline := time.Now().Add(time.Minute); codePages(t) != before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the code has outlasted its machine")
		}
		runtime.GC()
	}
}

func TestTheInterpreterRunsWhereGeneratedCodeIsRefused(t *testing.T) {
	if !alone(t) {
		return
	}
	if err := unix.Prctl(unix.PR_SET_MDWE, unix.PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0); err != nil {
		t.Skipf("this kernel cannot refuse it: %v", err)
	}
	m := newMachine(t, vm.Config{})
	m.must("local sum = 0 for i = 1, 1e5 do sum = sum + i end assert(sum == 5000050000)")
	if n := m.Compilations(); n != 0 {
		t.Errorf("%d compilations", n)
	}
}
