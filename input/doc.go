// Package input turns keys, mouse, touch and gamepads into named actions.
package input
