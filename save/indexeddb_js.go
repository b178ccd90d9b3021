package save

import (
	"errors"
	"fmt"
	"syscall/js"

	"github.com/shoal/shoal/internal/jscall"
)

// All the games of a site share one database, which has one object store.
const (
	databaseName = "shoal"
	storeName    = "slots"
)

// requestStore calls a method of the object store in a transaction of its own, and returns the
// result once that has been committed. It waits for the page's event loop, so a callback from
// JavaScript must not call it.
//
// Each call makes its own connection. One that is kept may never answer again, as after the
// player has cleared the site's data.
func requestStore(mode, method string, args ...any) (js.Value, error) {
	connection, err := connect()
	if err != nil {
		connection, err = connect() // clearing the data also aborts an opening that is under way
	}
	if err != nil {
		return js.Value{}, fmt.Errorf("the browser gives this page no storage (IndexedDB): %w", err)
	}
	defer connection.Call("close")
	var transaction, request js.Value
	err = jscall.Try(func() {
		transaction = connection.Call("transaction", storeName, mode)
		request = transaction.Call("objectStore", storeName).Call(method, args...)
		transaction.Call("commit") // so that it need not wait for the page, which may be closing
	})
	if err != nil {
		return js.Value{}, storageError(err)
	}

	if awaitEvent(transaction, "complete", "abort") == "complete" {
		return request.Get("result"), nil
	}
	cause := transaction.Get("error")
	if cause.Truthy() && cause.Get("name").String() == "QuotaExceededError" {
		return js.Value{}, errors.New("the browser's storage for this site is full")
	}
	return js.Value{}, storageError(jscall.Error(cause))
}

func storageError(cause error) error { return fmt.Errorf("the browser's storage failed: %w", cause) }

func connect() (js.Value, error) {
	var opening js.Value
	if err := jscall.Try(func() { opening = jscall.Global("indexedDB").Call("open", databaseName) }); err != nil {
		return js.Value{}, err
	}
	create := js.FuncOf(func(js.Value, []js.Value) any {
		// A failure aborts the opening, which reports it.
		_ = jscall.Try(func() { opening.Get("result").Call("createObjectStore", storeName) })
		return nil
	})
	defer create.Release()
	opening.Set("onupgradeneeded", create)
	if awaitEvent(opening, "success", "error") == "error" {
		return js.Value{}, jscall.Error(opening.Get("error"))
	}
	return opening.Get("result"), nil
}

// awaitEvent waits for an event of a target that sends just one of them, and returns its type.
func awaitEvent(target js.Value, types ...string) string {
	came := make(chan string, 1)
	listener := js.FuncOf(func(_ js.Value, args []js.Value) any {
		came <- args[0].Get("type").String()
		return nil
	})
	defer listener.Release()
	for _, name := range types {
		target.Call("addEventListener", name, listener)
	}
	return <-came
}
