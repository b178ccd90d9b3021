package script

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/bind"
)

func (p *program) componentAPI() []bind.Func {
	return []bind.Func{
		def("shoal.component(name, defaults?, options?)", bind.Loading,
			"Defines a component, whose name begins with a capital. Each field has the type of its default:\n"+
				"a number, a string, a boolean or a table; shoal.nobody makes a field for an entity.", p.defineComponent),
	}
}

type componentOptions struct {
	bind.ByName
	// It makes adding and removing the component quicker, and loops over it slower.
	Sparse bool
}

var componentName = regexp.MustCompile(`^[A-Z]\w*$`)

func (p *program) defineComponent(name string, defaults bind.LuaTable, options componentOptions) error {
	if !componentName.MatchString(name) {
		return fmt.Errorf("%q will not do: a component's name is one word that begins with a capital", name)
	}
	if slices.ContainsFunc(p.defined, func(c *bind.Component) bool { return c.Name == name }) {
		return fmt.Errorf("component %s is defined twice", name)
	}
	if _, err := ecs.DynamicOf(p.world, name); err == nil && p.versions[name] == nil {
		return fmt.Errorf("there is already a component %s, written in Go: use that, or choose another name", name)
	}
	if !defaults.Given() {
		defaults.Value = p.VM.NewTable(0)
	}
	fields, err := p.fieldsOf(defaults)
	if err != nil {
		return bind.Within(name, err)
	}
	storage := ecs.Chunked
	if options.Sparse {
		storage = ecs.Sparse
	}
	store, err := p.version(name, fields, storage)
	if err != nil {
		return err
	}
	component := p.Declare(name, store)
	p.defined = append(p.defined, component)
	return bind.Within(name, p.SetDefaults(component, defaults.Value))
}

// fieldsOf returns the fields for a table of defaults, in order of name.
func (p *program) fieldsOf(defaults bind.LuaTable) ([]ecs.FieldSpec, error) {
	var fields []ecs.FieldSpec
	for key, v := range p.Pairs(defaults.Value) {
		if !key.IsString() {
			return nil, errors.New("each field needs a name and a default, as in {speed = 0}")
		}
		typ := map[string]reflect.Type{
			"number": reflect.TypeFor[float64](), "string": reflect.TypeFor[string](),
			"boolean": reflect.TypeFor[bool](), "table": reflect.TypeFor[*bind.Table](),
		}[v.Type().String()]
		if _, ok := p.EntityOf(v); ok {
			typ = reflect.TypeFor[ecs.Entity]()
		}
		if typ == nil {
			return nil, bind.Within(p.Text(key), bind.Wanted("a number, a string, a boolean, a table or shoal.nobody", v))
		}
		fields = append(fields, ecs.FieldSpec{Name: p.Text(key), Type: typ})
	}
	slices.SortFunc(fields, func(a, b ecs.FieldSpec) int { return strings.Compare(a.Name, b.Name) })
	return fields, nil
}

// version returns the store of a component with these fields. A world never forgets
// a type, so when a reload changes the fields, the new type is "Name#2", and so on.
func (h *host) version(name string, fields []ecs.FieldSpec, storage ecs.Storage) (*ecs.Dynamic, error) {
	for _, old := range h.versions[name] {
		if ecs.Define(h.world, old.Info().Name, fields, storage) == nil {
			return old, nil
		}
	}
	stable := name
	if n := len(h.versions[name]); n > 0 {
		stable = fmt.Sprintf("%s#%d", name, n+1)
	}
	if err := ecs.Define(h.world, stable, fields, storage); err != nil {
		return nil, err
	}
	store, err := ecs.DynamicOf(h.world, stable)
	if err != nil {
		return nil, err
	}
	h.versions[name] = append(h.versions[name], store)
	h.watchTables(store)
	return store, nil
}

// migrate gives each entity that has another version of a component this program's,
// with the fields that the two share.
func (p *program) migrate() {
	for _, component := range p.defined {
		for _, old := range p.versions[component.Name] {
			if old == component.Store {
				continue
			}
			for _, row := range appendRows(nil, ecs.NodesOf[entityRow](p.world, old.Info().With())) {
				value := component.New()
				for f, from := range old.Get(row.Entity).Fields() {
					if to := value.FieldByName(f.Name); to.CanSet() && to.Type() == f.Type {
						to.Set(from)
						from.SetZero() // so that a table does not go with the old component
					}
				}
				old.Remove(row.Entity)
				component.Store.Set(row.Entity, value)
			}
		}
	}
}
