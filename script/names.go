package script

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal/shoal/internal/schema"
)

// shortName returns what scripts call a type. That is its stable name, less the package in
// front of one of the engine's: "Frozen" for "ecs.Frozen".
func shortName(t *schema.Type) string {
	engine := path.Dir(reflect.TypeFor[Options]().PkgPath())
	if module, pkg := path.Split(t.Go.PkgPath()); module == engine+"/" {
		return strings.TrimPrefix(t.StableName(), pkg+".")
	}
	return t.StableName()
}

// componentAliases returns the stable names of the components that have a shorter one, by that.
func componentAliases(bindings []Binding) map[string]string {
	aliases := map[string]string{}
	for _, b := range bindings {
		if c := b.component; c != nil && shortName(c.typ) != c.typ.StableName() {
			aliases[shortName(c.typ)] = c.typ.StableName()
		}
	}
	return aliases
}

// overlay returns both lists of bindings, less the engine's events and resources whose
// names the game has taken for types of its own.
func overlay(engine, game []Binding) []Binding {
	taken := func(a Binding) bool {
		return slices.ContainsFunc(game, func(b Binding) bool {
			return a.event != nil && b.event != nil && a.event.name == b.event.name && a.event.typ != b.event.typ ||
				a.resource != nil && b.resource != nil && a.resource.name == b.resource.name
		})
	}
	return append(slices.DeleteFunc(engine, taken), game...)
}
