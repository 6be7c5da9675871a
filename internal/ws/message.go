package ws

import (
	"strings"
	"sync"

	"github.com/gorilla/websocket"
)

// encoding is one of the forms that a message takes on the wire.
type encoding uint8

const (
	asPlain    encoding = iota // a WebSocket frame
	asDeflated                 // a compressed frame that stands alone
	asDelta                    // a compressed frame that refers to the message before
	asEvent                    // a server-sent event
	encodings
)

// message is one published text. Each encoding is made when the first viewer
// needs it, and shared by the rest.
type message struct {
	seq  uint64 // from 1 within its channel
	text []byte
	// previous is only the text of the message before, so that messages do not
	// form a chain that is never freed.
	previous []byte
	encoded  [encodings]struct {
		once  sync.Once
		bytes []byte
	}
}

func newMessage(text []byte, previous *message) *message {
	if previous == nil {
		return &message{seq: 1, text: text}
	}
	return &message{seq: previous.seq + 1, text: text, previous: previous.text}
}

// bytes returns m in an encoding. The caller must not change them.
func (m *message) bytes(enc encoding) []byte {
	e := &m.encoded[enc]
	e.once.Do(func() { e.bytes = m.encode(enc) })
	return e.bytes
}

// eventLines continues an event after a line break, which would otherwise cut
// it short.
var eventLines = strings.NewReplacer("\r\n", "\ndata: ", "\r", "\ndata: ", "\n", "\ndata: ")

func (m *message) encode(enc encoding) []byte {
	switch enc {
	case asDeflated:
		return newFrame(compressedBit|websocket.TextMessage, deflate(m.text, nil))
	case asDelta:
		if len(m.previous) > windowBytes {
			// The like part of the previous message is out of reach, so a second
			// compression would gain next to nothing.
			return m.bytes(asDeflated)
		}
		return newFrame(compressedBit|websocket.TextMessage, deflate(m.text, m.previous))
	case asEvent:
		return []byte("data: " + eventLines.Replace(string(m.text)) + "\n\n")
	default:
		return newFrame(websocket.TextMessage, m.text)
	}
}
