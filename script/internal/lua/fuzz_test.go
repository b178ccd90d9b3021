package lua_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shoal/shoal/script/internal/lua/syntax"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// limited returns a machine that stops a script soon.
func limited(t *testing.T) *machine {
	m := newMachine(t, vm.Config{MaxHeap: 1 << 20})
	m.SetBudget(100_000)
	return m
}

// mustNotPanic accepts any error but one that Go code panicked with.
func mustNotPanic(t *testing.T, err error) {
	var failure *vm.Error
	if errors.As(err, &failure) && failure.Panic != nil {
		t.Fatalf("%v\n%s", failure, failure.Traceback)
	}
}

// Any source is refused with a line, or runs to an end that leaves the machine whole.
func FuzzSource(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.lua")
	own, _ := filepath.Glob("testdata/own/*.lua")
	for _, file := range append(files, own...) {
		source, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		for paragraph := range strings.SplitSeq(string(source), "\n\n") {
			f.Add(paragraph)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		m := limited(t)
		err := m.run("main.lua", source)
		mustNotPanic(t, err)
		var refusal *syntax.Error
		if errors.As(err, &refusal) && refusal.Line < 1 {
			t.Errorf("%v has no line", err)
		}
		before := m.Hash()
		var snapshot vm.Snapshot
		m.Snapshot(&snapshot)
		m.Restore(&snapshot)
		if m.Hash() != before {
			t.Error("a snapshot changed the hash")
		}
		m.Collect()
	})
}

// Searching finds what trying each place in turn does, and the four functions agree.
func FuzzPattern(f *testing.F) {
	for _, pattern := range []string{"%a+", "(%w+)=(%w*)", "[^%s-]-$", "%b()", "%f[%w]().", "(.)%1", "[%]a-f]?x*", "", "^k", "[a-"} {
		f.Add("key=value (a (b)) --xx\x00", pattern, "<%0%1>")
	}
	f.Fuzz(func(t *testing.T, text, pattern, with string) {
		m := limited(t)
		m.SetField(m.Globals(), "text", m.String(text))
		m.SetField(m.Globals(), "pattern", m.String(pattern))
		m.SetField(m.Globals(), "with", m.String(with))
		err := m.run("main.lua", `
			pcall(string.gsub, text, pattern, with)
			pcall(string.format, pattern, #text, text, 0.5)
			local first, last = text:find(pattern)
			local same, count = text:gsub(pattern, "%0")
			assert(same == text and (count > 0) == (first ~= nil), "disagree")
			assert((text:match(pattern) ~= nil) == (first ~= nil), "disagree")
			if pattern:sub(1, 1) == "^" then return end
			for _ in text:gmatch(pattern) do count = count - 1 end
			assert(count == 0, "disagree")
			for at = 1, first or #text + 1 do
				local _, stop = text:find("^" .. pattern, at)
				assert(stop == (at == first and last or nil), "disagree")
			end`)
		mustNotPanic(t, err)
		if err != nil && strings.HasSuffix(err.Error(), "disagree") {
			t.Error(err)
		}
	})
}
