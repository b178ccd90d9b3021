package schema

import (
	"reflect"
	"strings"
)

// Name returns the type's Go name without any package, so that it stays the same when
// a package moves: "Timer[Enemy]" for game.Timer[example.com/game/foes.Enemy].
func (t *Type) Name() string { return withoutPackages(t.Go.String()) }

// StableName returns what a component, a resource or an event is known by in hashes,
// saves and on the network: the result of its method StableName() string, or else
// [Type.Name]. It is "" for a type that no package declares, such as int or []Item.
func (t *Type) StableName() string {
	if name, ok := t.ChosenName(); ok || t.Go.PkgPath() == "" {
		return name
	}
	return t.Name()
}

// QualifiedName returns what a command is known by. It is [Type.StableName], except that
// a name which the type did not choose has its package in front: "game.Timer[Enemy]".
func (t *Type) QualifiedName() string {
	name, ok := t.ChosenName()
	if !ok {
		name = t.Go.String()
	}
	return TrimTypeArguments(name)
}

// ChosenName returns the result of the type's method StableName() string, if it has one.
func (t *Type) ChosenName() (string, bool) {
	named, ok := reflect.TypeAssert[interface{ StableName() string }](reflect.New(t.Go))
	if !ok {
		return "", false
	}
	return named.StableName(), true
}

// TrimTypeArguments takes the packages out of the type arguments in a name.
func TrimTypeArguments(name string) string {
	if i := strings.IndexByte(name, '['); i >= 0 {
		return name[:i] + withoutPackages(name[i:])
	}
	return name
}

func withoutPackages(text string) string {
	var name []byte
	start := 0 // of the qualified identifier being read
	for _, c := range []byte(text) {
		if c == '.' {
			name = name[:start]
			continue
		}
		name = append(name, c)
		if strings.IndexByte("[]*,(){}; ", c) >= 0 {
			start = len(name)
		}
	}
	return string(name)
}
