//go:build !amd64

package ecs

import "unsafe"

func copyStridedSIMD(_, _ unsafe.Pointer, _ uintptr, _ int) int { return 0 }

func reuseIDsSIMD(_, _ []Entity, _ []record, _ uint64) int { return 0 }
