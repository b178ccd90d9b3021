package savefile

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
)

// match pairs a stored struct's fields with today's, by their stable names.
type match struct {
	fields []*schema.Field // for each stored field, today's or nil

	// stored says which of today's fields the file has. It is nil if none needs a default.
	stored   []bool
	declared unsafe.Pointer // a script's defaults, or nil
}

// match returns the match of two structs, and notes the stored fields that have no place.
func (d *decoder) match(from *storedType, to *schema.Type) *match {
	m := d.matches[typePair{from, to}]
	if m != nil {
		return m
	}
	m = &match{declared: d.declared(to.Go)}
	if !d.charge(len(from.fields), 8) {
		return m
	}
	d.matches[typePair{from, to}] = m
	m.fields = make([]*schema.Field, len(from.fields))
	stored := make([]bool, len(to.Fields))
	for j, f := range to.Fields {
		i := slices.IndexFunc(from.fields, func(stored storedField) bool { return stored.name == f.Name })
		stored[j] = i >= 0 && !f.Transient
		if stored[j] {
			m.fields[i] = &to.Fields[j]
		} else if f.Type.Size > 0 && (to.HasDefaults() || m.declared != nil) {
			m.stored = stored
		}
	}
	owner := cmp.Or(from.name, d.owner)
	for i, f := range from.fields {
		if m.fields[i] == nil && d.charge(1, int64(len(owner)+len(f.name))) {
			d.unmatched = append(d.unmatched, owner+"."+f.name)
		}
	}
	return m
}

// fillMissing gives their defaults to the fields that the file lacks.
func (m *match) fillMissing(to *schema.Type, c cells) {
	for i := 0; i < c.n && m.stored != nil; i++ {
		to.FillMissing(c.at(i), 1, m.stored, m.declared)
	}
}
