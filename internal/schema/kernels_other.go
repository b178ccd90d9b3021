//go:build !amd64

package schema

func mask(dst, src, keep []byte) { maskGo(dst, src, keep) }

func exceeds(src []byte, limit []int32) bool { return exceedsGo(src, limit) }
