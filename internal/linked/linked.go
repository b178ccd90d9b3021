// Package linked says which parts of the engine are in the program. Each is, unless
// "shoal build" has found that a Lua game cannot come to need it, and has given its build tag.
//
// They are constants, so the compiler and the linker drop the code behind a test of one. That
// is why a caller may test one again after a reader that has already failed for it.
// Components, resources, systems and Lua's functions always stay, so that hashes and saves are
// the same in every build.
package linked

import "errors"

// ErrLeftOut is the error of a reader that is not in the program. It follows a file's name.
var ErrLeftOut = errors.New("cannot be read by this build, which was made with no file of its kind")
