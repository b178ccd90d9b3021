package save

import (
	"errors"
	"fmt"
	"sync"
	"syscall/js"

	"github.com/shoal/shoal/internal/jscall"
)

// All the games of a site share one database, which has one object store.
const (
	databaseName = "shoal"
	storeName    = "slots"
)

// database is a connection to IndexedDB, made when it is first needed. Its calls wait for
// the page's event loop, so a callback from JavaScript must not make them.
type database struct {
	mu         sync.Mutex
	connection js.Value
}

// request calls a method of the object store in a transaction of its own, and returns the
// result once that has been committed.
func (d *database) request(mode, method string, args ...any) (js.Value, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var transaction, request js.Value
	begin := func() {
		transaction = d.connection.Call("transaction", storeName, mode)
		request = transaction.Call("objectStore", storeName).Call(method, args...)
		transaction.Call("commit") // so that it need not wait for the page, which may be closing
	}

	// A browser ends a connection when it likes, as when the player clears the site's data.
	if d.connection.IsUndefined() || jscall.Try(begin) != nil {
		if err := d.connect(); err != nil {
			return js.Value{}, fmt.Errorf("the browser gives this page no storage (IndexedDB): %w", err)
		}
		if err := jscall.Try(begin); err != nil {
			return js.Value{}, storageError(err)
		}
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

func (d *database) connect() error {
	if d.connection.Truthy() {
		d.connection.Call("close")
	}
	var opening js.Value
	if err := jscall.Try(func() { opening = jscall.Global("indexedDB").Call("open", databaseName) }); err != nil {
		return err
	}
	create := js.FuncOf(func(js.Value, []js.Value) any {
		// A failure aborts the opening, which reports it.
		_ = jscall.Try(func() { opening.Get("result").Call("createObjectStore", storeName) })
		return nil
	})
	defer create.Release()
	opening.Set("onupgradeneeded", create)
	if awaitEvent(opening, "success", "error") == "error" {
		return jscall.Error(opening.Get("error"))
	}
	d.connection = opening.Get("result")
	// A page that deletes the database would otherwise wait until this one closes.
	d.connection.Set("onversionchange", d.connection.Get("close").Call("bind", d.connection))
	return nil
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
