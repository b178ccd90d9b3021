package online

import "github.com/shoal/shoal/ecs"

// Screen is whose screen a camera is for.
type Screen uint8

const (
	// AnyScreen is that of a camera which is shown as it is.
	AnyScreen Screen = iota
	// OwnScreen is that of the one player at this machine, in a rollback match. So a camera
	// that has a part of a split screen in local play has all of it.
	OwnScreen
	// OtherScreen is that of a player at another machine.
	OtherScreen
)

// ScreensOf returns a function for a per-frame system, which says whose screen a camera is for.
func ScreensOf(s ecs.Scope) func(camera ecs.Entity) Screen {
	if !ecs.HasResource[provided](s) {
		return func(ecs.Entity) Screen { return AnyScreen }
	}
	return ecs.ReadResource[provided](s).match.Screen
}
