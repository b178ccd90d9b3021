package script

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"regexp"

	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// storedName is in one case, as some systems take "Best" and "best" for one file.
var storedName = regexp.MustCompile(`^[a-z0-9_-]{1,48}$`)

// stored is what shoal.storage has under a name. Its zero value is nothing.
type stored struct {
	table *bind.Data
	text  []byte // as it is in the storage
}

func (p *program) storageAPI() []bind.Func {
	return []bind.Func{
		def("shoal.storage.read(name): table?", outside,
			"Returns a copy of what shoal.storage.write kept under a name, in this run or an earlier one, or nil.\n"+
				"It is no part of the world: to have a tick know of it, send it in a command.", p.readStored),
		def("shoal.storage.write(name, data?)", bind.Ticking|bind.Framing,
			"Keeps a table beside the game's saves, such as settings or best scores. Nil removes it. A failure is logged.", p.writeStored),
	}
}

func (h *host) storage() save.Storage {
	if h.saves.Storage != nil {
		return h.saves.Storage
	}
	return save.UserStorage(h.saves.Game)
}

// storedSlot returns the slot for a name. It has a dot, which no save's can have.
func storedSlot(name string) (string, error) {
	if !storedName.MatchString(name) {
		return "", fmt.Errorf("%q will not do: a name is up to 48 small letters, digits, hyphens and underscores", name)
	}
	return "data." + name, nil
}

// readStored reads each name once, so that a menu may ask on every frame.
func (p *program) readStored(name string) (vm.Value, error) {
	slot, err := storedSlot(name)
	if err != nil {
		return vm.Nil, err
	}
	kept, known := p.stored[slot]
	if !known {
		kept, err = p.fetch(slot)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			p.app.Logger().Warn("cannot read the stored table "+name, "error", err)
		}
		p.stored[slot] = kept
	}
	p.VM.Charge(layoutCost + len(kept.text))
	if kept.table == nil {
		return vm.Nil, nil
	}
	return p.Import(kept.table), nil
}

// fetch sets a copy of a damaged text aside, as the game is likely to write over it.
func (p *program) fetch(slot string) (stored, error) {
	text, err := p.storage().Read(slot)
	if err != nil {
		return stored{}, err
	}
	table, err := p.ParseLiteral(slot, text)
	if err != nil {
		return stored{}, errors.Join(err, p.storage().Write(slot+".damaged", text))
	}
	return stored{table, text}, nil
}

func (p *program) writeStored(name string, data *bind.Data) error {
	p.VM.Charge(fileCost)
	slot, err := storedSlot(name)
	kept := stored{table: data}
	if err == nil && data != nil {
		kept.text, err = data.Literal()
	}
	if err != nil {
		return err
	}
	p.app.Outlet().Do(func() { p.store(name, slot, kept) })
	return nil
}

// store writes a table to its slot, or empties the slot, unless that would change nothing.
func (p *program) store(name, slot string, kept stored) {
	var err error
	switch {
	case kept.table == nil:
		err = p.storage().Remove(slot)
	case !bytes.Equal(kept.text, p.stored[slot].text):
		err = p.storage().Write(slot, kept.text)
	}
	if err != nil {
		kept.text = nil // so that the next write tries again
		p.app.Logger().Warn("cannot write the stored table "+name, "error", err)
	}
	p.stored[slot] = kept
}
