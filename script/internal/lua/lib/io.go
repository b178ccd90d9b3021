package lib

import (
	"strings"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

const noWriting = "scripts cannot write files, so use a save or a stored table"

// openIO adds the part of package io that is not in io.lua.
func openIO(l *vm.VM) {
	open(l, "io", []entry{
		{"popen", missing("io.popen", "scripts cannot run programs")},
		{"tmpfile", missing("io.tmpfile", noWriting)},
	})
}

// readFile returns the text of a game's file, or nil and a message.
func (lib *library) readFile(l *vm.VM) int {
	file := strings.Clone(l.StringArg(1))
	if mode := l.OptionalString(2, "r"); strings.ContainsAny(mode, "wa+") {
		l.Raise("cannot open %s with the mode '%s': %s", file, mode, noWriting)
	}
	l.Charge(readCost)
	data, err := lib.Read(file)
	if err != nil {
		return l.Return(vm.Nil, l.String(file+": "+err.Error()))
	}
	return l.Return(l.Bytes(data))
}

// write sends its arguments where print's lines go.
func (lib *library) write(l *vm.VM) int {
	for i := 1; i <= l.Top(); i++ {
		text := l.StringArg(i)
		l.Charge(printCost + len(text))
		lib.Write(strings.Clone(text))
	}
	return l.Return(vm.True)
}
