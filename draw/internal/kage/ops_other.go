//go:build !amd64

package kage

func runAVX2([]instruction, *register, *[4][]byte, int) int { return 0 }
