package save

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"
)

// Storage keeps the bytes of saves under the names of their slots. It is given only
// names that are good as those of files on every system. Those with a dot hold other
// data of the game's. One of your own is never called from a goroutine beside the game's.
type Storage interface {
	// Read fails with [fs.ErrNotExist] if the slot is empty.
	Read(slot string) ([]byte, error)
	// Write replaces a slot wholly, or not at all.
	Write(slot string, data []byte) error
	// Remove empties a slot, which may be empty already.
	Remove(slot string) error
	// List returns the slots that are not empty, in any order.
	List() ([]string, error)
}

// Nowhere returns a storage that is always empty. With it, SaveLater and LoadLater
// do nothing. A game has it while it plays a recording.
func Nowhere() Storage { return nowhere{} }

type nowhere struct{}

func (nowhere) Read(string) ([]byte, error) { return nil, fs.ErrNotExist }
func (nowhere) Write(string, []byte) error  { return nil }
func (nowhere) Remove(string) error         { return nil }
func (nowhere) List() ([]string, error)     { return nil, nil }

func (s *Saves) storage() Storage {
	if s.Storage == nil {
		return UserStorage(s.Game)
	}
	return s.Storage
}

// Save stores the world in a slot. The name of a slot is up to 64 letters, digits,
// hyphens, underscores and inner spaces. Some systems ignore its case.
func (s *Saves) Save(slot string) error {
	return withSlot("save", slot, func() error {
		data, err := s.Encode()
		if err != nil {
			return err
		}
		return s.storage().Write(slot, data)
	})
}

// Load is [Saves.Decode] of a slot. For an empty one, the error is [fs.ErrNotExist].
func (s *Saves) Load(slot string) error {
	return withSlot("load", slot, func() error {
		s.finishWrite()
		data, err := s.storage().Read(slot)
		if errors.Is(err, fs.ErrNotExist) {
			return emptySlot{}
		} else if err != nil {
			return err
		}
		return s.Decode(data)
	})
}

type emptySlot struct{}

func (emptySlot) Error() string { return "the slot is empty" }
func (emptySlot) Unwrap() error { return fs.ErrNotExist }

// Remove empties a slot. It may be called from a per-frame system.
func (s *Saves) Remove(slot string) error {
	s.finishWrite()
	return withSlot("delete", slot, func() error { return s.storage().Remove(slot) })
}

// Slots returns the slots that hold a save, sorted. It may be called from a
// per-frame system. A tick must not ask: the answer is no part of its input.
func (s *Saves) Slots() ([]string, error) {
	slots, err := s.storage().List()
	if err != nil {
		return nil, fmt.Errorf("cannot list the saves: %w", err)
	}
	if w := s.writing; w != nil && !w.finished && !slices.Contains(slots, w.Slot) {
		slots = append(slots, w.Slot) // a load would wait for it
	}
	slots = slices.DeleteFunc(slots, func(slot string) bool { return slot != fileName(slot) })
	slices.Sort(slots)
	return slots, nil
}

func withSlot(verb, slot string, act func() error) error {
	if good := fileName(slot); good != slot {
		return fmt.Errorf("cannot %s %q: a slot needs a name that any system takes for a file, such as %q", verb, slot, good)
	}
	if err := act(); err != nil {
		return fmt.Errorf("cannot %s %q: %w", verb, slot, err)
	}
	return nil
}

// fileName returns name, or the nearest to it that any system takes for a file. It
// decides where a player's saves are, so its results can never change.
func fileName(name string) string {
	const longest = 64
	var good []rune
	for _, r := range name {
		if !unicode.In(r, unicode.L, unicode.M, unicode.Nd) && r != ' ' && r != '_' {
			r = '-'
		}
		good = append(good, r)
		if len(good) > longest || len(string(good)) > 3*longest {
			good = good[:len(good)-1]
			break
		}
	}
	name = strings.TrimSpace(string(good))
	upper := strings.ToUpper(name)
	numbered := len(upper) == 4 && upper[3] >= '0' && upper[3] <= '9' && (upper[:3] == "COM" || upper[:3] == "LPT")
	if numbered || slices.Contains([]string{"", "CON", "PRN", "AUX", "NUL"}, upper) { // devices on Windows
		return name + "_"
	}
	return name
}
