package app

import "time"

// Ticking is published on the app's bus before each live tick, with the world at rest.
type Ticking struct{}

// Ticked is published on the app's bus after each live tick, with the world at rest.
type Ticked struct {
	// Ticks is the new value of [Clock.Tick].
	Ticks uint64
	// Took is how long the tick took to run.
	Took time.Duration
}

// Restored is published on the app's bus by [App.Restore], once a load or a rewind has
// replaced the world's state. What lives outside the world and follows from
// its past, such as a coroutine, should then be dropped.
type Restored struct{}

// Settled is published on the app's bus when [Outlet.Confirm] has released an effect of
// [Outlet.DoAtRest]. The world is then as a confirmed tick left it.
type Settled struct{}

// Edited is published on the app's bus by whoever changes the game in a way that
// no tick's input accounts for, as a hot reload does. A recording notes it.
type Edited struct {
	// Why is a few words, such as "reloaded main.lua".
	Why string
}
