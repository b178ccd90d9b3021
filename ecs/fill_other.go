//go:build !amd64

package ecs

import "unsafe"

func collectWide(_, _ unsafe.Pointer, _ uintptr, _ int) int { return 0 }

func reuseMany(_, _ []Entity, _ []record, _ uint64) int { return 0 }
