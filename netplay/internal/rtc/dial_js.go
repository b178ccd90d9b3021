//go:build !offline

package rtc

import (
	"errors"
	"fmt"
	"regexp"
	"syscall/js"
)

// answerSDP is the session description of a server, with the fields of its answer.
const answerSDP = "v=0\r\no=- 0 0 IN IP4 0.0.0.0\r\ns=-\r\nt=0 0\r\na=ice-lite\r\na=group:BUNDLE %[1]s\r\n" +
	"m=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\nc=IN IP4 0.0.0.0\r\na=mid:%[1]s\r\n" +
	"a=ice-ufrag:%[2]s\r\na=ice-pwd:%[3]s\r\na=fingerprint:sha-256 %[4]s\r\na=setup:passive\r\n" +
	"a=sctp-port:5000\r\na=max-message-size:%[5]d\r\n" +
	"a=candidate:1 1 udp 2130706431 %[6]s %[7]d typ host\r\na=end-of-candidates\r\n"

// dial runs a client's end on the page's RTCPeerConnection, until the channel ends.
func (c *Channel) dial(host string) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil { // as where WebRTC is turned off
			err = fmt.Errorf("%v", thrown)
		}
	}()
	peer := js.Global().Get("RTCPeerConnection").New() // with no STUN server
	defer peer.Call("close")
	channel := peer.Call("createDataChannel", "shoal", map[string]any{"negotiated": true, "id": 0, "ordered": false, "maxRetransmits": 0})
	channel.Set("binaryType", "arraybuffer")

	bytes := js.Global().Get("Uint8Array")
	buffer := make([]byte, 2+MaxDatagram) // so that one which is too long shows
	onMessage := js.FuncOf(func(_ js.Value, event []js.Value) any {
		if data := event[0].Get("data"); data.Type() == js.TypeObject {
			c.deliver(buffer[:js.CopyBytesToGo(buffer, bytes.New(data))])
		}
		return nil
	})
	defer onMessage.Release()
	channel.Set("onmessage", onMessage)
	defer channel.Set("onmessage", nil)

	if err := c.exchangeDescriptions(peer, host); err != nil {
		return err
	}
	c.keepOpen(func(message []byte) {
		if channel.Get("readyState").String() == "open" && channel.Get("bufferedAmount").Int() < maxUnsent {
			array := bytes.New(len(message))
			js.CopyBytesToJS(array, message)
			defer func() { _ = recover() }() // a channel that is closing throws, and the datagram is lost
			channel.Call("send", array)
		}
	})
	return nil
}

func (c *Channel) exchangeDescriptions(peer js.Value, host string) error {
	if err := await(peer.Call("setLocalDescription")); err != nil {
		return err
	}
	own := peer.Get("localDescription").Get("sdp").String()
	a, err := c.negotiate(attribute(own, "fingerprint:sha-256 "), host)
	if err != nil {
		return err
	}
	if a.Host == "localhost" { // not every browser looks up the name in a candidate
		a.Host = "127.0.0.1"
	}
	sdp := fmt.Sprintf(answerSDP, attribute(own, "mid:"), a.Ufrag, a.Password, a.Fingerprint, 1+MaxDatagram, a.Host, a.Port)
	return await(peer.Call("setRemoteDescription", map[string]any{"type": "answer", "sdp": sdp}))
}

// attribute returns what follows a prefix on a line of SDP, or nothing.
func attribute(sdp, prefix string) string {
	found := regexp.MustCompile(`a=` + prefix + `(\S+)`).FindStringSubmatch(sdp)
	if found == nil {
		return ""
	}
	return found[1]
}

func await(promise js.Value) error {
	done := make(chan error, 1)
	resolve := js.FuncOf(func(js.Value, []js.Value) any {
		done <- nil
		return nil
	})
	defer resolve.Release()
	reject := js.FuncOf(func(_ js.Value, reason []js.Value) any {
		done <- errors.New(js.Global().Call("String", reason[0]).String())
		return nil
	})
	defer reject.Release()
	promise.Call("then", resolve, reject)
	return <-done
}
