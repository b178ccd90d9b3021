package tilemap

import (
	"hash/crc32"
	"io/fs"
	"weak"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/tiled"
)

// drawnImage is one of a map's images, and the copy that it is drawn with.
type drawnImage struct {
	source *tiled.Image
	copy   *draw.Image
}

// fileSum is the checksum of a file. As an asset, it has the store watch that file.
type fileSum uint32

// sheetWatcher reloads the images of maps that have no file, which the store cannot reload whole.
// Only what is drawn changes, and no state.
type sheetWatcher struct {
	store *asset.Store
	sums  *asset.Cache[fileSum]
	files map[asset.ID]*watchedFile
}

type watchedFile struct {
	sum fileSum
	// renewed has the copies that show the file as it is now. It is nil until the file first changes.
	renewed map[weak.Pointer[draw.Image]]bool
}

func newSheetWatcher(store *asset.Store) *sheetWatcher {
	sums := asset.CacheOf(store, func(fsys fs.FS, name string) (fileSum, error) {
		data, err := asset.ReadFile(fsys, name)
		return fileSum(crc32.ChecksumIEEE(data)), err
	})
	return &sheetWatcher{store: store, sums: sums, files: map[asset.ID]*watchedFile{}}
}

// follow renews those of a map's images whose files have been saved.
func (w *sheetWatcher) follow(m *Map) {
	m.upload.Do(m.makeImages)
	for _, img := range m.drawn {
		if img.source.Path == "" || !w.takeChange(img) {
			continue
		}
		// The tiles keep their places on the sheet, so a broken or smaller one is passed over.
		fresh, err := img.source.Reread(aliasedFiles{w.store})
		if err == nil && img.source.Pixels.Bounds().In(fresh.Pixels.Bounds()) {
			img.copy.Replace(fresh.Pixels)
		}
	}
}

// takeChange reports true once for each copy, after each change of its file.
func (w *sheetWatcher) takeChange(img drawnImage) bool {
	id := img.copy.CopyOf
	file := w.files[id]
	if file == nil {
		w.store.ID(img.source.Path) // so that the store knows the name
	}
	sum, _ := w.sums.Get(id) // an image that is kept with its map may have no file
	switch {
	case file == nil:
		w.files[id] = &watchedFile{sum: sum}
		return false
	case file.sum != sum:
		file.sum = sum
		file.renewed = map[weak.Pointer[draw.Image]]bool{}
	case file.renewed == nil:
		return false
	}
	key := weak.Make(img.copy)
	isStale := !file.renewed[key]
	file.renewed[key] = true
	return isStale
}
