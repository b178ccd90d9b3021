package socket

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// A frame is: a byte with the final bit and the opcode; a byte with the mask bit and a length,
// or 126 or 127 for one of 2 or 8 more bytes; a client's mask of 4 bytes; and the payload.

type opcode byte

const (
	opContinuation opcode = 0
	opText         opcode = 1
	opBinary       opcode = 2
	opClose        opcode = 8 // from here on they are control frames
	opPing         opcode = 9
	opPong         opcode = 10
)

const (
	finalBit      = 0x80
	reservedBits  = 0x70
	maskBit       = 0x80
	maxShort      = 125 // the longest payload of a control frame, or with a one-byte length
	normalClosure = 1000
)

var errMalformed = errors.New("a WebSocket frame is malformed")

func appendFrame(dst []byte, op opcode, payload []byte) []byte {
	dst = append(dst, finalBit|byte(op))
	switch n := len(payload); {
	case n <= maxShort:
		dst = append(dst, byte(n))
	case n < 1<<16:
		dst = binary.BigEndian.AppendUint16(append(dst, 126), uint16(n))
	default:
		dst = binary.BigEndian.AppendUint64(append(dst, 127), uint64(n))
	}
	return append(dst, payload...)
}

type frame struct {
	op      opcode
	final   bool
	payload []byte
}

// nextFrame takes a frame out of the buffer, if a whole one is there. It unmasks it in place.
func (c *Conn) nextFrame() (f frame, ok bool) {
	data := c.in[c.at:]
	if len(data) < 2 {
		return f, false
	}
	f.op = opcode(data[0] & 0x0f)
	f.final = data[0]&finalBit != 0
	length := uint64(data[1] &^ maskBit)
	if data[0]&reservedBits != 0 || data[1]&maskBit == 0 || f.op >= opClose && (!f.final || length > maxShort) {
		c.err = errMalformed
		return f, false
	}

	// The length is checked before its bytes are waited for.
	start := 2
	switch {
	case length == 126 && len(data) >= 4:
		length = uint64(binary.BigEndian.Uint16(data[2:]))
		start = 4
	case length == 127 && len(data) >= 10:
		length = binary.BigEndian.Uint64(data[2:])
		start = 10
	case length > maxShort:
		return f, false
	}
	if f.op < opClose && length > uint64(c.limit-len(c.fragments)) {
		c.err = fmt.Errorf("a message is over the limit of %d bytes", c.limit)
		return f, false
	}
	end := start + 4 + int(length)
	if len(data) < end {
		return f, false
	}

	mask := data[start : start+4]
	f.payload = data[start+4 : end : end]
	for i := range f.payload {
		f.payload[i] ^= mask[i%4]
	}
	c.at += end
	return f, true
}

// nextMessage returns the next whole message in the buffer, or nil. It answers control frames.
func (c *Conn) nextMessage() []byte {
	for c.err == nil {
		f, ok := c.nextFrame()
		if !ok {
			break
		}
		begins := (f.op == opBinary || f.op == opText) && !c.fragmented
		switch {
		case begins && f.final:
			return f.payload
		case begins || f.op == opContinuation && c.fragmented:
			c.fragments = append(c.fragments, f.payload...)
			c.fragmented = !f.final
			if f.final {
				message := append([]byte{}, c.fragments...) // never nil, which would be no message
				c.fragments = nil
				return message
			}
		case f.op == opPing:
			c.send(opPong, f.payload)
		case f.op == opPong:
		case f.op == opClose:
			c.heardClose = true
			c.err = io.EOF
		default:
			c.err = errMalformed
		}
	}
	return nil
}
