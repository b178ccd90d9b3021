package ecs

import (
	"slices"
	"strings"
)

// keyed is what the world keeps in name order, so that neither iteration nor
// hashes depend on the order of registration.
type keyed interface{ key() string }

func findByName[T keyed](list []T, name string) (int, bool) {
	return slices.BinarySearchFunc(list, name, func(item T, name string) int { return strings.Compare(item.key(), name) })
}

func insertByName[T keyed](list []T, item T) []T {
	i, _ := findByName(list, item.key())
	return slices.Insert(list, i, item)
}
