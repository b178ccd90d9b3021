//go:build !amd64

package ecs

func reuseIDsSIMD(_, _ []Entity, _ []record, _ uint64) int { return 0 }
