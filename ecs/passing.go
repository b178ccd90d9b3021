package ecs

import "github.com/shoal/shoal/internal/parts"

// NewObserver is on its way to package backstage.
func NewObserver(w *World, name string) Scope { return stage{w}.NewObserver(name).(Scope) }

// Disassemble is on its way to package backstage.
func (w *World) Disassemble() *parts.World { return stage{w}.Disassemble() }

// Assemble is on its way to package backstage.
func (w *World) Assemble(p *parts.World) error { return stage{w}.Assemble(p) }
