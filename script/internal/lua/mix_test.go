//go:build unix

package lua_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// processorTime is what os.clock measures.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkMix runs each program here and under lua5.1 in turns, checks that they print the
// same, and reports the ratio of their best times.
func BenchmarkMix(b *testing.B) {
	files, _ := filepath.Glob("../../../bench/internal/luamix/*.lua")
	second, _ := filepath.Glob("../../../bench/internal/luamix/*/*.lua")
	for _, file := range append(files, second...) {
		source, err := os.ReadFile(file)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(filepath.Base(file), func(b *testing.B) {
			ours, theirs := time.Hour.Seconds(), time.Hour.Seconds()
			for b.Loop() {
				m := newMachine(b, vm.Config{})
				start := processorTime()
				m.must(string(source))
				ours = min(ours, (processorTime() - start).Seconds())

				out, err := exec.Command("lua5.1", "-e", "local t = os.clock() dofile '"+file+"' io.write(os.clock() - t)").Output()
				line, clock, _ := strings.Cut(string(out), "\n")
				if err != nil || line != m.printed[0] {
					b.Fatalf("printed %q, and lua5.1 %q: %v", m.printed, line, err)
				}
				seconds, _ := strconv.ParseFloat(clock, 64)
				theirs = min(theirs, seconds)
			}
			b.ReportMetric(ours*1e9, "ns/op")
			b.ReportMetric(theirs/ours, "x-lua5.1")
		})
	}
}

func BenchmarkState(b *testing.B) {
	m := newMachine(b, vm.Config{})
	m.must(`world = {} for i = 1, 8000 do world[i] = { hp = i, name = "orc", at = { x = i, y = 0 }, alive = true } end`)
	m.Collect()
	m.Settle(0)
	var snapshot vm.Snapshot
	m.Snapshot(&snapshot)
	data := m.Encode()
	for name, work := range map[string]func(){
		"snapshot": func() { m.Snapshot(&snapshot) },
		"restore":  func() { m.Restore(&snapshot) },
		"hash":     func() { m.Hash() },
		"save":     func() { m.Encode() },
		"load":     func() { m.load(data) },
	} {
		b.Run(name, func(b *testing.B) {
			start := processorTime()
			for b.Loop() {
				work()
			}
			each := (processorTime() - start).Seconds() / float64(b.N)
			b.ReportMetric(each*1e3/float64(m.HeapSize())*(1<<20), "ms/MB")
		})
	}
}
