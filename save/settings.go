package save

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strings"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/save/internal/literal"
)

// Settings keeps what outlasts any one world, such as volumes, bindings and best scores,
// as named tables beside the saves. They are the tables of Lua's shoal.storage.
//
// It is outside the simulation. A tick may write but must not read, since a recording
// could not repeat that: read in a per-frame system, and send a command.
type Settings struct {
	saves  *Saves
	tables map[string]*storedTable // by name; each is fetched once
}

type storedTable struct {
	text    []byte        // nil if there is none
	parsed  literal.Table // of text, once Go has read it
	unsaved bool          // the storage refused text
	unread  bool          // the storage failed to give what it has, which must not be written over unseen
}

// SettingsOf returns the game's settings, and declares a write of them. It panics if
// [Plugin] has not been used.
func SettingsOf(s ecs.Scope) *Settings {
	if !ecs.HasResource[Settings](s) {
		panic("save: the world has no settings: use save.Plugin first")
	}
	return ecs.ResourceOf[Settings](s)
}

// tableSlot returns the slot for a name. It has a dot, which no save's can have.
func tableSlot(name string) string { return "data." + name }

// checkTableName allows one case only, as some systems take "Best" and "best" for one file.
func checkTableName(name string) error {
	if name == "" || len(name) > 48 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
		return fmt.Errorf("%q will not do: a name is up to 48 small letters, digits, hyphens and underscores", name)
	}
	return nil
}

// table returns what is kept under a name. It logs a failure of the storage.
func (s *Settings) table(name string) *storedTable {
	if known := s.tables[name]; known != nil {
		return known
	}
	text, err := s.saves.storage().Read(tableSlot(name))
	unread := err != nil && !errors.Is(err, fs.ErrNotExist)
	if unread {
		s.saves.app.Logger().Warn("cannot read the stored table "+name, "error", err)
	}
	s.tables[name] = &storedTable{text: text, unread: unread}
	return s.tables[name]
}

// Read fills what into points to from the table of a name, and reports whether there is
// one. A field has its Lua name there, so MusicVolume is music_volume. Fields that the
// table lacks keep their values: set the defaults first. The error names each value that
// does not fit its field, and the others are still set.
//
// The storage is asked once in a run. A damaged table is logged, is copied to the slot
// data.NAME.damaged, and counts as none. An [encoding.TextUnmarshaler] is given the table
// as it is stored, in Lua's syntax.
func (s *Settings) Read(name string, into any) (found bool, err error) {
	if err := checkTableName(name); err != nil {
		return false, err
	}
	dst := reflect.ValueOf(into)
	if dst.Kind() != reflect.Pointer || dst.IsNil() {
		panic(fmt.Sprintf("save: Settings.Read was given a %T: pass a pointer to what it should fill", into))
	}
	t := s.table(name)
	if t.text == nil {
		return false, nil
	}
	if own, ok := into.(encoding.TextUnmarshaler); ok {
		return s.intact(name, own.UnmarshalText(t.text)), nil
	}
	if !s.intact(name, t.parse()) {
		return false, nil
	}
	if err := literal.Into(dst, t.parsed); err != nil {
		return true, fmt.Errorf("the stored table %s: %w", name, err)
	}
	return true, nil
}

func (t *storedTable) parse() error {
	if t.parsed != nil || t.text == nil {
		return nil
	}
	parsed, err := literal.Parse(t.text)
	if err == nil {
		t.parsed = parsed
	}
	return err
}

// intact reports whether a table was read without a fault. If not, it sets a copy aside,
// as the game is likely to write over it.
func (s *Settings) intact(name string, fault error) bool {
	if fault == nil {
		return true
	}
	err := s.saves.storage().Write(tableSlot(name)+".damaged", s.tables[name].text)
	s.saves.app.Logger().Warn("cannot read the stored table "+name, "error", errors.Join(fault, err))
	s.tables[name] = new(storedTable)
	return false
}

// Write keeps a struct, a map or a slice under a name; nil removes the table. It may hold
// numbers, strings, bools and more of those. Keys that a struct has no field for stay in
// the table. An [encoding.TextMarshaler] gives the table's text itself.
//
// From a tick it takes effect once, however often the tick is run. Writing what is
// already there leaves the storage alone. A failure of the storage is logged. A table that
// the storage failed to read is replaced only once it has been copied to data.NAME.unread.
func (s *Settings) Write(name string, value any) error {
	if err := checkTableName(name); err != nil {
		return err
	}
	text, err := s.textOf(name, value)
	if err != nil {
		return err
	}
	s.saves.app.Outlet().Do(func() { s.store(name, text) })
	return nil
}

func (s *Settings) textOf(name string, value any) ([]byte, error) {
	if value == nil {
		return nil, nil
	}
	if own, ok := value.(encoding.TextMarshaler); ok {
		return own.MarshalText()
	}
	s.intact(name, s.table(name).parse())
	converted, err := literal.From(reflect.ValueOf(value), s.table(name).parsed)
	if err != nil {
		return nil, fmt.Errorf("the stored table %s: %w", name, err)
	}
	table, ok := converted.(literal.Table)
	if !ok {
		return nil, fmt.Errorf("the stored table %s: a %T is not a struct, a map or a slice", name, value)
	}
	return literal.Append(nil, table), nil
}

// store writes a table to its slot, or empties the slot, unless that would change nothing.
func (s *Settings) store(name string, text []byte) {
	old := s.tables[name]
	var err error
	unread := false
	if old != nil && old.unread && text != nil {
		err = s.setAsideUnread(name)
		unread = err != nil
	}
	switch {
	case unread:
	case text == nil:
		err = s.saves.storage().Remove(tableSlot(name))
	case old != nil && !old.unsaved && bytes.Equal(text, old.text):
		return
	default:
		err = s.saves.storage().Write(tableSlot(name), text)
	}
	if err != nil {
		s.saves.app.Logger().Warn("cannot write the stored table "+name, "error", err)
	}
	s.tables[name] = &storedTable{text: text, unsaved: err != nil, unread: unread}
}

// setAsideUnread copies a table that the game never saw to the slot data.NAME.unread.
func (s *Settings) setAsideUnread(name string) error {
	text, err := s.saves.storage().Read(tableSlot(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return s.saves.storage().Write(tableSlot(name)+".unread", text)
}
