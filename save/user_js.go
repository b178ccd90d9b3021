package save

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"syscall/js"

	"github.com/shoal/shoal/internal/jscall"
)

// browser keeps each slot in IndexedDB, as a Uint8Array under its prefix and its name. Each
// call is a transaction, and waits for its end. So an error is that of the call, and two
// tabs see each other's saves.
//
// A slot may still be in localStorage, where the first release kept it. It is removed from
// there only once IndexedDB has it or a later one. So what is there is always the newer.
type browser struct{ prefix string }

func userStorage(game string) Storage { return browser{"shoal/" + game + "/"} }

// bearsGoroutines reports whether a storage may be written beside the game's goroutine.
func bearsGoroutines(s Storage) bool {
	_, ok := s.(browser)
	return ok
}

func (b browser) Read(slot string) ([]byte, error) {
	key := b.prefix + slot
	data, err := readLocal(key)
	if err == nil {
		_ = b.Write(slot, data) // if that fails, it stays where it is
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	stored, err := requestStore("readonly", "get", key)
	if err != nil {
		return nil, err
	}
	if stored.IsUndefined() {
		return nil, fs.ErrNotExist
	}
	if !stored.InstanceOf(js.Global().Get("Uint8Array")) {
		return nil, fmt.Errorf("it is damaged: IndexedDB holds a %s in its place", stored.Type())
	}
	data = make([]byte, stored.Length())
	js.CopyBytesToGo(data, stored)
	return data, nil
}

func (b browser) Write(slot string, data []byte) error {
	var array js.Value
	if err := jscall.Try(func() { array = js.Global().Get("Uint8Array").New(len(data)) }); err != nil {
		return err
	}
	js.CopyBytesToJS(array, data)
	if _, err := requestStore("readwrite", "put", array, b.prefix+slot); err != nil {
		return err
	}
	removeLocal(b.prefix + slot)
	return nil
}

func (b browser) Remove(slot string) error {
	if _, err := requestStore("readwrite", "delete", b.prefix+slot); err != nil {
		return err
	}
	removeLocal(b.prefix + slot)
	return nil
}

func (b browser) List() ([]string, error) {
	stored, err := requestStore("readonly", "getAllKeys")
	if err != nil {
		return nil, err
	}
	keys := localKeys()
	for i := range stored.Length() {
		keys = append(keys, stored.Index(i).String())
	}
	var slots []string
	for _, key := range keys {
		if slot, ok := strings.CutPrefix(key, b.prefix); ok {
			slots = append(slots, slot)
		}
	}
	slices.Sort(slots)
	return slices.Compact(slots), nil
}
