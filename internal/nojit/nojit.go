// Package nojit carries the flag --jit=false from package launch to package script, which it
// does not import.
package nojit

// Asked is provided to a world whose scripts must stay in the interpreter.
type Asked struct{}
