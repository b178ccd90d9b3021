package script

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// The events that answer shoal.save and shoal.load.
const (
	savedEvent  = "saved"
	loadedEvent = "loaded"
)

// saveOutcome is what they hold.
type saveOutcome struct {
	Slot   string
	Error  bind.Optional[string]
	Unused []string
	Lost   []string
}

type migrationOptions struct {
	bind.ByName
	Drop       []string
	Components map[string]string
	Fields     map[string]map[string]string
}

// migration brings saves up to a version.
type migration struct {
	migrationOptions
	version int
	finish  *bind.Held // or nil
}

func (p *program) saveAPI() []bind.Func {
	return []bind.Func{
		def("shoal.set_id(id)", bind.Loading,
			"Names the game's saves and recordings, in place of its title. Choose a name that no other game has, and never change it.", p.setID),
		def("shoal.save(slot)", bind.Ticking|bind.Framing,
			"Saves the world in a slot, once the tick is over. The event \"saved\" follows, with slot and, if it failed, error.", p.saves.SaveLater),
		def("shoal.load(slot)", bind.Ticking|bind.Framing,
			"Replaces the world with a save, once the tick is over. The event \"loaded\" follows, with slot and, if it failed, error.\n"+
				"Its list unused names the stored components and fields that the game has no place for,\n"+
				"and its list lost the functions and coroutines that changed code could not bring back.", p.saves.LoadLater),
		def("shoal.saves()", outside, "Returns the slots that hold a save, sorted.", p.saves.Slots),
		def("shoal.remove_save(slot)", bind.Framing, "Empties a slot.", p.saves.Remove),
		def("shoal.dump()", bind.Ticking|bind.Framing, "Returns the world as readable JSON.", func() (string, error) {
			var text strings.Builder
			err := save.Dump(&text, p.world)
			p.VM.Charge(text.Len())
			return text.String(), err
		}),
		def("shoal.migration(version, renames: {components?: table, fields?: table, drop?: table}, finish?: function)", bind.Loading,
			"Brings older saves up to a version, from 1. components is {Old = \"New\"}, and fields is {New = {old = \"new\"}}.\n"+
				"drop lists the components to leave out, which would otherwise be kept in each later save.\n"+
				"finish is called once the save is in the world, and may change it.", p.declareMigration),
	}
}

func (p *program) setID(id string) error {
	if p.hasID || strings.TrimSpace(id) == "" {
		return errors.New("a game has one id, which is not empty")
	}
	if err := checkUTF8("id", id); err != nil {
		return err
	}
	p.hasID = true
	p.plugins = append(p.plugins, func(*app.App) error {
		if !p.started { // so that a reload does not move the saves
			p.saves.Game = id
		}
		return nil
	})
	return nil
}

// checkUTF8 refuses a name that a save could not hold.
func checkUTF8(what, name string) error {
	if !utf8.ValidString(name) {
		return fmt.Errorf("the %s %q is not UTF-8: save this file as UTF-8", what, name)
	}
	return nil
}

func (p *program) declareMigration(version int, o migrationOptions, finish bind.LuaFunction) error {
	if n := len(p.migrations); version < 1 || n > 0 && version <= p.migrations[n-1].version {
		return errors.New("versions count from 1, and are declared in rising order")
	}
	p.migrations = append(p.migrations, migration{o, version, p.HoldFunction(fmt.Sprint("migration ", version), finish)})
	p.plugins = append(p.plugins, func(*app.App) error {
		p.saves.Version = version
		p.saves.Migrate = p.migrateSave
		return nil
	})
	return nil
}

func (h *host) migrateSave(old *save.Old) error {
	for _, m := range h.program.migrations {
		if m.version <= old.Version {
			continue
		}
		for _, name := range m.Drop {
			old.Drop(name)
		}
		renameAll(m.Components, old.Rename)
		for _, owner := range slices.Sorted(maps.Keys(m.Fields)) {
			renameAll(m.Fields[owner], func(from, to string) { old.RenameField(owner, from, to) })
		}
		if m.finish != nil {
			old.Then(func(*ecs.World) {
				err := h.run(bind.Ticking, func(p *program) { p.invoke(m.finish.Value()) })
				h.unreported = cmp.Or(h.unreported, err)
			})
		}
	}
	return nil
}

// renameAll renames all at once, so that two names may be swapped.
func renameAll(names map[string]string, rename func(from, to string)) {
	const between = "\x00"
	for from, to := range names {
		rename(from, between+to)
	}
	for _, to := range names {
		rename(between+to, to)
	}
}

// tellOutcomes sends the events that answer saves and loads.
func (p *program) tellOutcomes(outcomes input.Commands[save.Outcome]) {
	for _, o := range outcomes.All() {
		name := savedEvent
		if o.Load {
			name = loadedEvent
		}
		outcome := saveOutcome{Slot: o.Slot, Error: unlessEmpty(o.Error)}
		if o.Unused != "" {
			outcome.Unused = strings.Split(o.Unused, ", ")
		}
		if o.Lost != "" {
			outcome.Lost = strings.Split(o.Lost, "; ")
		}
		p.callHandlers(name, bind.Show(p.Codec, outcome))
	}
}

// noticeRestore acts on a restore of the world, if there has been one. The scripts hear of it
// only if their state has come back under other code.
func (h *host) noticeRestore() error {
	if h.restores != h.world.Restores() {
		h.markRestoresSeen()
		h.program.migrate()
	}
	if !h.heap.news.Changed {
		return nil
	}
	lost := h.heap.news.Lost
	h.heap.news = vm.Outcome{}
	if len(lost) > 0 {
		h.app.Logger().Warn("some state could not be kept, since the scripts have changed", "lost", strings.Join(lost, "; "))
	}
	h.program.rand = h.loadRand // so that the handlers do the same in a replay
	return h.program.do(bind.Restoring, func(p *program) {
		p.callHandlers(restoredEvent, bind.Show(p.Codec, restoration{lost}))
	})
}

// print goes through the app's outlet, so that a tick that is run again prints once.
func (h *host) print(text string) {
	if h.tools.takes(text) {
		return
	}
	h.app.Outlet().Do(func() { _, _ = io.WriteString(h.options.Output, text) }) // print has no way to report an error
}
