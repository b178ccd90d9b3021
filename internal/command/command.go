// Package command names the commands of a tick's input, for the packages that carry
// or sift them.
package command

import "reflect"

// Name returns what a type of command is known by in recordings and on the network:
// what its StableName method gives, or else its package and name.
func Name(typ reflect.Type) string {
	if named, ok := reflect.New(typ).Interface().(interface{ StableName() string }); ok {
		return named.StableName()
	}
	return typ.String()
}

// IsNotice reports whether a command comes from the engine rather than from play. It
// must reach its tick even while the players' input is shut out.
func IsNotice(name string) bool { return name == "save.Outcome" || name == "inspector.edit" }
