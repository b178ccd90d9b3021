//go:build !headless && !js

package window

func hasFullscreen() bool { return true }
