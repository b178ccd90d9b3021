package save

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall/js"
)

// browser keeps each slot in localStorage, as base64 under this prefix. Setting an
// item is atomic: one that is over the quota leaves the old value.
type browser string

func userStorage(game string) Storage { return browser("shoal/" + game + "/") }

// withLocalStorage turns what the browser throws into an error.
func withLocalStorage(use func(storage js.Value) error) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("the browser's storage is full or forbidden: %v", thrown)
		}
	}()
	// Merely getting it may throw, which only a call can catch.
	storage := js.Global().Get("Reflect").Call("get", js.Global(), "localStorage")
	if !storage.Truthy() {
		return errors.New("there is no localStorage here")
	}
	return use(storage)
}

func (b browser) Read(slot string) (data []byte, err error) {
	err = withLocalStorage(func(storage js.Value) error {
		item := storage.Call("getItem", string(b)+slot)
		if item.IsNull() {
			return fs.ErrNotExist
		}
		data, err = base64.StdEncoding.DecodeString(item.String())
		if err != nil {
			return fmt.Errorf("it is damaged: %w", err)
		}
		return nil
	})
	return data, err
}

func (b browser) Write(slot string, data []byte) error {
	return withLocalStorage(func(storage js.Value) error {
		storage.Call("setItem", string(b)+slot, base64.StdEncoding.EncodeToString(data))
		return nil
	})
}

func (b browser) Remove(slot string) error {
	return withLocalStorage(func(storage js.Value) error {
		storage.Call("removeItem", string(b)+slot)
		return nil
	})
}

func (b browser) List() (slots []string, err error) {
	err = withLocalStorage(func(storage js.Value) error {
		for i := range storage.Get("length").Int() {
			if slot, ok := strings.CutPrefix(storage.Call("key", i).String(), string(b)); ok {
				slots = append(slots, slot)
			}
		}
		return nil
	})
	return slots, err
}
