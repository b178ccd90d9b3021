package asset_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shoal/shoal/asset"
)

// readNote loads a text. "bad" is a fault, and "see X" stands for the file X.
func readNote(fsys fs.FS, name string) (string, error) {
	text, err := asset.ReadText(fsys, name)
	if ref, ok := strings.CutPrefix(string(text), "see "); ok {
		return readNote(fsys, asset.Resolve(name, ref))
	}
	if string(text) == "bad" {
		return "", asset.Errorf(name, 1, "bad note")
	}
	return string(text), err
}

func TestAnIDFindsItsFileInAFreshStore(t *testing.T) {
	for kind, fsys := range systems(t, map[string]string{"a/b/c.TXT": "deep"}) {
		notes := asset.CacheOf(asset.NewStore(fsys), readNote)
		id := asset.IDOf("a/b/c.txt")
		if got, err := notes.Get(id); got != "deep" {
			t.Errorf("%s: %q, %v", kind, got, err)
		}
		if _, err := notes.Get(id + 1); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", kind, err)
		}
		if n := testing.AllocsPerRun(10, func() { _, _ = notes.Get(id); _, _ = notes.Get(id + 1) }); n != 0 {
			t.Errorf("%s: %v allocations", kind, n)
		}
	}
}

func TestAliases(t *testing.T) {
	store := asset.NewStore(systems(t, map[string]string{"a.txt": "A", "b.txt": "B"})["memory"])
	notes := asset.CacheOf(store, readNote)
	for file, want := range map[string]string{"a.txt": "A", "b.txt": "B"} {
		if got, err := notes.Get(store.Alias("letter", file)); got != want {
			t.Errorf("%s: %q, %v", file, got, err)
		}
	}
	if _, err := notes.Load("leter"); err == nil || !strings.Contains(err.Error(), `did you mean "letter"`) {
		t.Error(err)
	}
}

func TestUnusedAssetsAreReleased(t *testing.T) {
	store := asset.NewStore(systems(t, map[string]string{"a": "A", "b": "B", "c": "C", "d": "D"})["memory"])
	notes := asset.CacheOf(store, readNote)
	var gone []string
	notes.OnRelease(func(s string) { gone = append(gone, s) })
	expect := func(want ...string) {
		t.Helper()
		if !slices.Equal(gone, want) {
			t.Fatalf("released %q, want %q", gone, want)
		}
	}
	first, second := store.NewScope(), store.NewScope()
	first.Hold(store.ID("a"), store.ID("b"), store.ID("a"))
	second.Hold(store.ID("b"))
	notes.Put("made", "M")
	for _, name := range []string{"a", "b", "c", "d"} {
		_, err := notes.Load(name)
		check(t, err)
	}
	store.Sweep()
	_, err := notes.Load("d")
	check(t, err)
	store.Sweep()
	expect("C")
	first.Close()
	first.Close()
	expect("C", "A")
	second.Close()
	expect("C", "A", "B")
	if got, _ := notes.Load("a"); got != "A" || store.Len() != 3 {
		t.Errorf("after release: %q, and %d values", got, store.Len())
	}
}

func TestGoroutinesShareOneValue(t *testing.T) {
	cache := asset.CacheOf(asset.NewStore(nil), func(fs.FS, string) (*int, error) {
		time.Sleep(time.Millisecond)
		return new(int), nil
	})
	var got [8]*int
	var wg sync.WaitGroup
	for i := range got {
		wg.Go(func() { got[i], _ = cache.Load("x") })
	}
	wg.Wait()
	if len(slices.Compact(got[:])) != 1 {
		t.Error("several values for one id")
	}
}

// watched is a store that watches a folder.
type watched struct {
	*testing.T
	dir   string
	store *asset.Store
	notes *asset.Cache[string]
}

func watch(t *testing.T, files map[string]string) watched {
	if runtime.GOOS == "js" {
		t.Skip("files cannot be watched")
	}
	dir := systems(t, files)["folder"].(asset.Dir)
	store := asset.NewStore(dir)
	check(t, store.Watch())
	t.Cleanup(func() { check(t, store.Close()) })
	return watched{t, string(dir), store, asset.CacheOf(store, readNote)}
}

func (w watched) write(name, text string) { write(w, filepath.Join(w.dir, name), text) }

// await reloads until a note has the wanted text.
func (w watched) await(name, want string) {
	w.Helper()
	for start := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		w.store.Reload()
		got, err := w.notes.Load(name)
		if got == want {
			return
		}
		if time.Since(start) > 10*time.Second {
			w.Fatalf("%s is %q (%v), want %q", name, got, err, want)
		}
	}
}

func TestHotReloadSeesASaveByRename(t *testing.T) {
	w := watch(t, map[string]string{"art/a.TXT": "one"})
	w.await("art/a.txt", "one")
	for _, text := range []string{"two", "three"} {
		version := w.store.Version()
		w.write("art/a.tmp", text)
		check(t, os.Rename(filepath.Join(w.dir, "art/a.tmp"), filepath.Join(w.dir, "art/a.TXT")))
		w.await("art/a.txt", text)
		if w.store.Version() == version {
			t.Error("the version stood still")
		}
	}
	if n := testing.AllocsPerRun(10, func() { w.store.Reload() }); n != 0 {
		t.Errorf("an idle Reload allocates %v times", n)
	}
}

func TestAFailedReloadKeepsTheOldValue(t *testing.T) {
	w := watch(t, map[string]string{"a.txt": "one"})
	w.await("a.txt", "one")
	w.write("a.txt", "bad")
	var changes []asset.Change
	for start := time.Now(); len(changes) == 0 && time.Since(start) < 10*time.Second; time.Sleep(5 * time.Millisecond) {
		changes = w.store.Reload()
	}
	if len(changes) != 1 || changes[0].Name != "a.txt" || changes[0].Err == nil {
		t.Fatalf("changes: %v", changes)
	}
	if got, err := w.notes.Load("a.txt"); got != "one" || err != nil {
		t.Errorf("%q, %v", got, err)
	}
	w.write("a.txt", "mended")
	w.await("a.txt", "mended")
}

func TestHotReloadFollowsReferencesAndNewFolders(t *testing.T) {
	w := watch(t, map[string]string{"maps/a.txt": `see ..\sets\new\b.txt`})
	w.await("maps/a.txt", "")
	w.write("sets/new/b.txt", "one")
	w.await("maps/a.txt", "one")
	check(t, os.RemoveAll(filepath.Join(w.dir, "sets")))
	w.write("sets/new/b.txt", "two")
	w.await("maps/a.txt", "two")
	w.write("sets/new/b.txt", "three")
	w.await("maps/a.txt", "three")
}

func TestAScopeLeavesWhatCouldNotBeLoadedAgain(t *testing.T) {
	store := asset.NewStore(nil)
	texts, level := asset.CacheOf(store, asset.ReadText), store.NewScope()
	id := texts.Put("made", []byte("by hand"))
	level.Hold(id)
	level.Close()
	if text, err := texts.Get(id); string(text) != "by hand" {
		t.Errorf("got %q, %v", text, err)
	}
}
