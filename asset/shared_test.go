package asset_test

import (
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal/asset"
)

func TestStoresThatShareLoadAFileOnceAndKeepTheirOwnChanges(t *testing.T) {
	files := fstest.MapFS{"a.bin": {Data: []byte("old")}}
	loads := 0
	load := func(fsys fs.FS, name string) ([]byte, error) {
		loads++
		return fs.ReadFile(fsys, name)
	}
	var shared asset.Shared
	open := func() *asset.Cache[[]byte] {
		store := asset.NewStore(files)
		store.Share(&shared)
		return asset.CopiedCacheOf(store, load, slices.Clone)
	}
	first, second := open(), open()
	own, _ := first.Load("a.bin")
	copy(own, "new")
	first.Put("b.bin", own)
	if got, _ := second.Load("a.bin"); string(got) != "old" || loads != 1 {
		t.Errorf("the second store has %q, after %d loads", got, loads)
	}
	if _, err := second.Load("b.bin"); err == nil {
		t.Error("what one store was given has reached the other")
	}
}
