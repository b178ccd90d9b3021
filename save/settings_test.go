package save_test

import (
	"io/fs"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/save"
)

type preferences struct {
	MusicVolume float32
	Name        string
	Full        bool
	Best        []int
	Unlocked    map[string]bool
	Far         *float64
}

func settingsIn(t *testing.T, folder save.Storage) *save.Settings {
	a := app.New(app.Config{Workers: 1})
	t.Cleanup(a.Close)
	simtest.Must(t, a.Use(save.Plugin))
	ecs.ResourceOf[save.Saves](a.World()).Storage = folder
	return save.SettingsOf(a.World())
}

func TestSettingsComeBackInAnotherRun(t *testing.T) {
	folder := save.Folder(t.TempDir())
	kept := preferences{0.1, "물\xff\"\\1\r\n", true, []int{3, -1 << 53}, map[string]bool{"end": false}, new(math.Inf(-1))}
	simtest.Must(t, settingsIn(t, folder).Write("prefs", kept))
	var got preferences
	found, err := settingsIn(t, folder).Read("prefs", &got)
	if !found || err != nil || !reflect.DeepEqual(got, kept) {
		t.Errorf("got %+v, %v, %v", got, found, err)
	}
}

func TestSettingsAsAPersonTypesThemKeepDefaultsAndOtherKeys(t *testing.T) {
	folder := save.Folder(t.TempDir())
	typed := "\ufeff-- mine\r\nreturn { name = 'a\\n', best = {1, 2e1; 3,}, full = 'yes', extra = {7} }\r\n"
	simtest.Must(t, folder.Write("data.prefs", []byte(typed)))
	settings, got := settingsIn(t, folder), preferences{MusicVolume: 0.5}
	_, err := settings.Read("prefs", &got)
	if want := (preferences{MusicVolume: 0.5, Name: "a\n", Best: []int{1, 20, 3}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if err == nil || !strings.Contains(err.Error(), `full: "yes" does not fit a bool`) {
		t.Errorf("the error is %v", err)
	}
	simtest.Must(t, settings.Write("prefs", got))
	if text, _ := folder.Read("data.prefs"); !strings.Contains(string(text), `["extra"]`) || !strings.Contains(string(text), `["music_volume"] = 0.5`) {
		t.Errorf("the file holds %s", text)
	}
}

func TestDamagedSettingsAreSetAside(t *testing.T) {
	for _, text := range []string{"return { 1, ", "return 5", "return {[{}] = 1}", "\x00", `return {"\`, "return " + strings.Repeat("{", 1e5)} {
		folder := save.Folder(t.TempDir())
		simtest.Must(t, folder.Write("data.prefs", []byte(text)))
		found, err := settingsIn(t, folder).Read("prefs", new(preferences))
		if kept, _ := folder.Read("data.prefs.damaged"); found || err != nil || string(kept) != text {
			t.Errorf("of %.20q: found %v, %v, and %.20q is kept", text, found, err, kept)
		}
	}
}

func TestSettingsRefuseWhatTheyCannotKeepExactly(t *testing.T) {
	type loop struct{ A, B *loop }
	cycle := new(loop)
	cycle.A, cycle.B = cycle, cycle
	settings := settingsIn(t, save.Folder(t.TempDir()))
	for _, value := range []any{5, []uint64{1<<53 + 1}, []func(){nil}, cycle, []ecs.Entity{{}}} {
		if settings.Write("prefs", value) == nil {
			t.Errorf("a %T was taken", value)
		}
	}
}

// lockedFolder cannot be read for a time, as when another program has its files open.
type lockedFolder struct {
	save.Folder
	locked bool
}

func (f *lockedFolder) Read(slot string) ([]byte, error) {
	if f.locked {
		return nil, fs.ErrPermission
	}
	return f.Folder.Read(slot)
}

func TestSettingsThatCouldNotBeReadAreNotLostToAWrite(t *testing.T) {
	const best = "return { best = {99} }"
	folder := &lockedFolder{save.Folder(t.TempDir()), true}
	simtest.Must(t, folder.Write("data.prefs", []byte(best)))
	settings := settingsIn(t, folder)
	simtest.Must(t, settings.Write("prefs", preferences{Name: "first"}))
	if text, _ := folder.Folder.Read("data.prefs"); string(text) != best {
		t.Errorf("while it is locked, the file holds %s", text)
	}

	folder.locked = false
	simtest.Must(t, settings.Write("prefs", preferences{Name: "second"}))
	text, _ := folder.Read("data.prefs")
	if kept, _ := folder.Read("data.prefs.unread"); string(kept) != best || !strings.Contains(string(text), "second") {
		t.Errorf("the file holds %s, and %s is kept", text, kept)
	}
}
