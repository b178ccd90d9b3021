// Package lua is Shoal's own Lua 5.1, with goto. It holds the tests of the whole; the parts are:
//
//	syntax    source to a tree, with names resolved
//	compile   the tree to register bytecode, which is immutable
//	vm        the heap, the interpreter, and the API for hosts
//	jit       bytecode to machine code, for amd64 and WebAssembly
//	lib       the standard libraries
//
// A host makes a machine with vm.New, calls lib.Open, and runs a file with compile.Source,
// VM.Load and VM.Try. Package vm explains how a machine's state is copied and hashed.
//
// Each script in testdata must print what lua5.1 prints. Those in testdata/own check by
// assertion what Lua 5.1 lacks. All run again with a collection after each allocation, which
// is worth most in the checked build:
//
//	go test -tags luacheck ./script/internal/lua/...
//
// Generated programs must print, spend and hash the same with and without the JIT. For a longer run:
//
//	go test ./script/internal/lua -run TiersAgreeOnGenerated -programs 5000
//	go test ./script -run TiersAgree -games 2000
package lua
