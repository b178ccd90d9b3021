package kage

// runAVX2 runs instructions on the first n words of their registers, rounded up to a multiple
// of 32, and returns how many it ran: it stops at an opIntDiv. With n from 1 to Lanes it stays
// within the registers that they name, and it checks each index into an image.
//
//go:noescape
func runAVX2(code []instruction, registers *register, images *[4][]byte, n int) int
