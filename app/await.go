package app

import "time"

// Await holds the app back until ready reports true, as a client waits for its server's
// seed. Meanwhile each method that runs the app only calls ready, with the time that the
// call stands for, and returns its error: no system is set up or run, not even those of
// [Startup]. A later call replaces the function.
func (a *App) Await(ready func(elapsed time.Duration) (bool, error)) { a.ready = ready }

// Awaiting reports whether the app is still held back by [App.Await].
func (a *App) Awaiting() bool { return a.ready != nil }

// driveOnceReady is drive, unless the app is held back.
func (a *App) driveOnceReady(elapsed time.Duration, run func() error) error {
	if a.ready != nil {
		ready, err := a.ready(elapsed)
		if !ready || err != nil {
			return err
		}
		a.ready = nil
	}
	return a.drive(run)
}

func (a *App) tickLength() time.Duration { return time.Second / time.Duration(a.config.TickRate) }
