//go:build !amd64

package spatial

func (s *neighborSearch) sumAVX2(from, to int) { s.sumGo(from, to) }
