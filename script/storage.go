package script

import (
	"bytes"

	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// stored is a table of the game's save.Settings, with the text that it was read from.
type stored struct {
	table *bind.Data
	text  []byte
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

// storedText carries a table to and from the settings as Lua text.
type storedText struct {
	stored
	name  string
	codec *bind.Codec
}

func (s *storedText) MarshalText() ([]byte, error) { return s.table.Literal() }

// UnmarshalText parses only a text that has changed, so that a menu may ask on every frame.
func (s *storedText) UnmarshalText(text []byte) (err error) {
	if s.table == nil || !bytes.Equal(text, s.text) {
		s.text = text
		s.table, err = s.codec.ParseLiteral("data."+s.name, text)
	}
	return err
}

func (p *program) readStored(name string) (vm.Value, error) {
	kept := storedText{p.stored[name], name, p.Codec}
	found, err := save.SettingsOf(p.world).Read(name, &kept)
	p.VM.Charge(layoutCost + len(kept.text))
	if !found || kept.table == nil {
		return vm.Nil, err
	}
	p.stored[name] = kept.stored
	return p.Import(kept.table), nil
}

func (p *program) writeStored(name string, data *bind.Data) error {
	p.VM.Charge(fileCost)
	if data == nil {
		return save.SettingsOf(p.world).Write(name, nil)
	}
	return save.SettingsOf(p.world).Write(name, &storedText{stored: stored{table: data}})
}
