package save

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"syscall/js"

	"github.com/shoal/shoal/internal/jscall"
)

// The first release kept each slot in localStorage, as base64.

// withLocalStorage does nothing where storage is blocked. IndexedDB then says why.
func withLocalStorage(use func(storage js.Value)) {
	_ = jscall.Try(func() { use(jscall.Global("localStorage")) })
}

func readLocal(key string) ([]byte, error) {
	item := js.Null()
	withLocalStorage(func(storage js.Value) { item = storage.Call("getItem", key) })
	if item.IsNull() {
		return nil, fs.ErrNotExist
	}
	data, err := base64.StdEncoding.DecodeString(item.String())
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return data, nil
}

func removeLocal(key string) {
	withLocalStorage(func(storage js.Value) { storage.Call("removeItem", key) })
}

func localKeys() (keys []string) {
	withLocalStorage(func(storage js.Value) {
		for i := range storage.Get("length").Int() {
			keys = append(keys, storage.Call("key", i).String())
		}
	})
	return keys
}
