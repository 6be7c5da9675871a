package ws

import (
	"bufio"
	"bytes"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

// gorillaAnswer is how gorilla accepts any permessage-deflate offer.
const gorillaAnswer = "permessage-deflate; server_no_context_takeover; client_no_context_takeover"

var upgrader = websocket.Upgrader{
	// The least that holds a control frame. With no size, gorilla would keep
	// net/http's 4 KiB buffer for as long as the viewer stays.
	ReadBufferSize: 128,
	// Never drawn on, as gorilla writes no messages. It only stops gorilla
	// from keeping a write buffer.
	WriteBufferPool: &sync.Pool{},
	// Lets gorilla inflate. It sees only offers that negotiate has accepted.
	EnableCompression: true,
	CheckOrigin:       func(*http.Request) bool { return true },
	Error: func(w http.ResponseWriter, _ *http.Request, status int, reason error) {
		w.Header().Set("Sec-WebSocket-Version", "13")
		refuse(w, status, "the WebSocket handshake failed ("+strings.TrimPrefix(reason.Error(), "websocket: ")+
			"): use a client that follows RFC 6455, over HTTP/1.1")
	},
}

// ServeWebSocket upgrades the request and sends it c's messages. The caller has
// already checked the origin and the token.
//
// It returns without waiting for the viewer to leave, which frees net/http's
// goroutine and buffers. It calls done exactly once, when the viewer has gone
// or been refused.
func (s *Server) ServeWebSocket(w http.ResponseWriter, r *http.Request, c *Channel, done func()) {
	if !websocket.IsWebSocketUpgrade(r) {
		refuse(w, http.StatusBadRequest, "this address is a WebSocket, and the request did not ask to upgrade: "+
			"connect with a WebSocket client such as wscat, and have any proxy pass on the Upgrade and Connection headers")
		done()
		return
	}
	if !s.admit(w) {
		done()
		return
	}
	l, err := s.upgrade(w, r)
	if err != nil {
		// gorilla has answered, or the connection is lost.
		s.release(done)
		return
	}
	s.join(c, l.socket)
	l.start(func() {
		s.leave(c, l.socket)
		s.release(done)
	})
}

func (s *Server) upgrade(w http.ResponseWriter, r *http.Request) (*listener, error) {
	h := &handshake{ResponseWriter: w, server: s}
	if !s.opts.NoCompression {
		h.agreed = negotiate(r.Header.Values(extensionsHeader))
	}
	request := *r
	request.Header = r.Header.Clone()
	request.Header.Del(extensionsHeader)
	if h.agreed.answer != "" {
		request.Header.Set(extensionsHeader, deflateExtension)
	}
	reader, err := upgrader.Upgrade(h, &request, nil)
	if err != nil {
		return nil, err
	}
	h.listener.reader = reader
	return h.listener, nil
}

// handshake is the ResponseWriter that gorilla sees. It hands over a
// gorillaConn in place of the real connection.
type handshake struct {
	http.ResponseWriter
	server   *Server
	agreed   agreement
	listener *listener
}

func (h *handshake) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	h.listener = &listener{socket: newSocket(h.server, conn, h.agreed.encoding)}
	return &gorillaConn{Conn: conn, listener: h.listener, answer: h.agreed.answer}, buffers, nil
}

// gorillaConn keeps gorilla from writing to the network on its own, where a
// pong could land in the middle of a half-written frame.
type gorillaConn struct {
	net.Conn
	listener *listener
	answer   string
	upgraded bool
}

func (c *gorillaConn) Read(p []byte) (int, error) { return c.listener.read(p) }

// Write gets the handshake's response first, and from then on one whole control
// frame a call.
func (c *gorillaConn) Write(p []byte) (int, error) {
	v := c.listener.socket
	switch {
	case !c.upgraded:
		// gorilla has no way to allow context takeover, so its answer is replaced.
		response := bytes.Replace(p, []byte(gorillaAnswer), []byte(c.answer), 1)
		c.upgraded, c.answer = true, ""
		if err := writePatiently(c.Conn, response, v.server.opts.Stall); err != nil {
			return 0, err
		}
	case p[0]&opcodeMask == websocket.CloseMessage:
		v.sendClose(p)
	default:
		v.sendControl(p)
	}
	return len(p), nil
}

// SetWriteDeadline does nothing: gorilla's deadline for a pong would cut short
// the write that the pong is waiting for.
func (c *gorillaConn) SetWriteDeadline(time.Time) error { return nil }
