//go:build !linux

package server

func useHugePages() {}
