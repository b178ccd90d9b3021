package lua_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// arithmetic keeps every bit of what the libraries make of awkward numbers.
const arithmetic = `results = {}
	local numbers = { 0, -0.0, 0.1, -2.5, 3, 1 / 3, 1e-310, 709.9, 2 ^ 31, -2 ^ 31 - 1, 2 ^ 53, 2 ^ 63, -1e19, 1e308, 1 / 0, -1 / 0, 0 / 0 }
	local function try(f, ...) results[#results + 1] = { pcall(f, ...) } end
	math.random, math.randomseed = nil, nil
	for _, x in ipairs(numbers) do
		try(string.format, "%d %x %5.2f %g %e", x, x, x, x, x)
		try(os.date, "%c", x)
		for _, y in ipairs(numbers) do
			for _, library in ipairs { math, bit } do
				for _, f in pairs(library) do try(f, x, y) end
			end
			try(function() return x % y, x ^ y, x * y + 0.1, x .. y, ({ 1, 2, 3 })[x], ("text"):sub(x, y) end)
		end
	end`

// TestDigest writes what each script prints, spends and leaves, for the command's tests to
// compare between CPUs.
func TestDigest(t *testing.T) {
	out := os.Getenv("SHOAL_LUA_DIGEST")
	if out == "" {
		t.Skip("SHOAL_LUA_DIGEST names no file")
	}
	var digest strings.Builder
	add := func(file, source string) {
		m := newMachine(t, vm.Config{})
		if err := m.run(file, source); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&digest, "%s %x %d %x\n", file, xxh3.HashString(strings.Join(m.printed, "\n")), m.Budget(), m.Hash())
	}
	add("arithmetic", arithmetic)
	for _, folder := range []string{"testdata", "testdata/own", "../../../bench/internal/luamix", "../../../bench/internal/luamix/second"} {
		files, _ := filepath.Glob(folder + "/*.lua")
		for _, file := range files {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			add(file, string(source))
		}
	}
	if err := os.WriteFile(out, []byte(digest.String()), 0o600); err != nil {
		t.Fatal(err)
	}
}
