package physics

import (
	"fmt"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Settings is what all rigid bodies share. Start from [Defaults].
type Settings struct {
	// Gravity is in units a second each second.
	Gravity geom.Vec2
	// Meter is how many units make a metre. The solver does best with bodies from a tenth of a
	// metre to ten metres across.
	Meter float32
	// SubSteps is how many times a tick is solved. More make tall stacks and long chains stiffer.
	SubSteps int
	// Sleep lets bodies at rest cost nothing.
	Sleep bool
}

// StableName keeps the name clear of a game's own.
func (Settings) StableName() string { return "physics.Settings" }

// Defaults returns the settings of a game that gives none.
func Defaults() Settings {
	return Settings{Gravity: geom.Vec2{Y: 320}, Meter: 32, SubSteps: 4, Sleep: true}
}

// Check returns an error if a setting is out of its range.
func (s *Settings) Check() error {
	err := check(length("gravity", s.Gravity.X), length("gravity", s.Gravity.Y),
		field{"meter", s.Meter, 1e-3, 1e4}, field{"count of sub-steps", float32(s.SubSteps), 1, 64})
	if err != nil {
		return fmt.Errorf("physics: %w", err)
	}
	return nil
}

// With is [Plugin] with other settings. They are a part of the game's code, and not of its saves.
func With(settings Settings) app.Plugin {
	return func(a *app.App) error {
		if err := a.Use(Plugin); err != nil {
			return err
		}
		worldOf(a.World()).declared = settings
		return settings.Check()
	}
}

// Declared returns the settings that [With] last gave, or else the defaults.
func Declared(s ecs.Scope) Settings { return worldOf(s).declared }

// SettingsOf returns the settings for a tick to change, and declares a write of them. They
// start as those of [With], and from this call on are a resource, which is saved.
func SettingsOf(s ecs.Scope) *Settings {
	settings := ecs.ResourceOf[Settings](s)
	*settings = *worldOf(s).settings()
	return settings
}
