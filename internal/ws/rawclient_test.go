package ws

import (
	"bufio"
	"bytes"
	"compress/flate"
	"crypto/tls"
	"encoding/binary"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Offers of permessage-deflate.
const (
	noOffer         = ""
	browserOffer    = "permessage-deflate; client_max_window_bits"
	noTakeoverOffer = "permessage-deflate; server_no_context_takeover"
)

// The first bytes of whole frames, spelt out from RFC 6455 and RFC 7692.
const (
	opText     = 0x81
	opDeflated = 0xc1
	opClose    = 0x88
	opPing     = 0x89
	opPong     = 0x8a
)

// rawClient is a WebSocket client that shares no code with the server, shows
// every frame, and does nothing that it is not told to.
type rawClient struct {
	t      *testing.T
	conn   net.Conn
	in     *bufio.Reader
	answer string
	// window is the last 32 KiB inflated, if context takeover was agreed.
	window   []byte
	inflater io.Reader
}

// connect opens a connection whose receive buffer is fixed, and so soon full.
func (r *rig) connect() net.Conn {
	conn, err := net.Dial("tcp", r.web.Listener.Addr().String())
	require.NoError(r.t, err)
	r.t.Cleanup(func() { conn.Close() })
	require.NoError(r.t, conn.(*net.TCPConn).SetReadBuffer(128<<10))
	require.NoError(r.t, conn.SetDeadline(time.Now().Add(2*patience)))
	if r.web.TLS == nil {
		return conn
	}
	config := r.tlsConfig().Clone()
	config.ServerName = "127.0.0.1"
	config.NextProtos = r.web.TLS.NextProtos
	return tls.Client(conn, config)
}

func (r *rig) tlsConfig() *tls.Config {
	return r.web.Client().Transport.(*http.Transport).TLSClientConfig
}

func (r *rig) upgradeRequest(offer string) *http.Request {
	req, err := http.NewRequest(http.MethodGet, r.web.URL+"/ws", nil)
	require.NoError(r.t, err)
	req.Header.Set("Connection", "Upgrade")
	req.Header.Set("Upgrade", "websocket")
	req.Header.Set("Sec-WebSocket-Version", "13")
	req.Header.Set("Sec-WebSocket-Key", "dGhlIHNhbXBsZSBub25jZQ==")
	if offer != noOffer {
		req.Header.Set("Sec-WebSocket-Extensions", offer)
	}
	return req
}

func (r *rig) dial(offer string) *rawClient {
	r.t.Helper()
	c := &rawClient{t: r.t, conn: r.connect()}
	c.in = bufio.NewReader(c.conn)
	req := r.upgradeRequest(offer)
	require.NoError(r.t, req.Write(c.conn))
	resp, err := http.ReadResponse(c.in, req)
	require.NoError(r.t, err)
	defer resp.Body.Close()
	require.Equal(r.t, http.StatusSwitchingProtocols, resp.StatusCode)
	c.answer = resp.Header.Get("Sec-WebSocket-Extensions")
	return c
}

func (c *rawClient) send(op byte, payload []byte) {
	c.t.Helper()
	frame := []byte{op, 0x80 | byte(len(payload))}
	if len(payload) > 125 {
		frame = binary.BigEndian.AppendUint16([]byte{op, 0x80 | 126}, uint16(len(payload)))
	}
	mask := []byte{1, 2, 3, 4}
	frame = append(frame, mask...)
	for i, b := range payload {
		frame = append(frame, b^mask[i%4])
	}
	_, err := c.conn.Write(frame)
	require.NoError(c.t, err)
}

func (c *rawClient) sendDeflated(text string) {
	c.t.Helper()
	var out bytes.Buffer
	w, err := flate.NewWriter(&out, flate.BestCompression)
	require.NoError(c.t, err)
	_, err = io.WriteString(w, text)
	require.NoError(c.t, err)
	require.NoError(c.t, w.Flush())
	c.send(opDeflated, out.Bytes()[:out.Len()-4])
}

func (c *rawClient) read(n int) []byte {
	c.t.Helper()
	p := make([]byte, n)
	_, err := io.ReadFull(c.in, p)
	require.NoError(c.t, err)
	return p
}

func (c *rawClient) header() (op byte, size int) {
	c.t.Helper()
	h := c.read(2)
	require.Contains(c.t, []byte{opText, opDeflated, opClose, opPing, opPong}, h[0], "a whole frame")
	switch size = int(h[1]); size {
	case 126:
		size = int(binary.BigEndian.Uint16(c.read(2)))
		require.Greater(c.t, size, 125, "the shortest form of the length")
	case 127:
		size = int(binary.BigEndian.Uint64(c.read(8)))
		require.Greater(c.t, size, 65_535, "the shortest form of the length")
	default:
		require.Less(c.t, size, 126, "no mask")
	}
	return h[0], size
}

func (c *rawClient) frame() (op byte, payload []byte) {
	c.t.Helper()
	op, size := c.header()
	return op, c.read(size)
}

func (c *rawClient) expect(op byte) (payload []byte) {
	c.t.Helper()
	got, payload := c.frame()
	require.Equal(c.t, op, got)
	return payload
}

// message reads a frame that must be a message, compressed if that was agreed.
func (c *rawClient) message() string {
	c.t.Helper()
	if c.answer == "" {
		return string(c.expect(opText))
	}
	return c.inflate(c.expect(opDeflated))
}

func (c *rawClient) inflate(payload []byte) string {
	c.t.Helper()
	const flushAndFinalBlock = "\x00\x00\xff\xff\x01\x00\x00\xff\xff"
	stream := io.MultiReader(bytes.NewReader(payload), strings.NewReader(flushAndFinalBlock))
	if c.inflater == nil {
		c.inflater = flate.NewReader(nil)
	}
	require.NoError(c.t, c.inflater.(flate.Resetter).Reset(stream, c.window))
	text, err := io.ReadAll(c.inflater)
	require.NoError(c.t, err)
	if !strings.Contains(c.answer, "server_no_context_takeover") {
		c.window = append(c.window, text...)
		c.window = c.window[max(0, len(c.window)-32<<10):]
	}
	return string(text)
}

// expectClose reads a close frame and the end of the stream, and hangs up.
func (c *rawClient) expectClose(code int) (reason string) {
	c.t.Helper()
	payload := c.expect(opClose)
	require.Equal(c.t, code, int(binary.BigEndian.Uint16(payload)))
	_, err := c.in.ReadByte()
	require.ErrorIs(c.t, err, io.EOF)
	c.conn.Close()
	return string(payload[2:])
}

// roundTrip shows that the viewer is connected, and that the server has handled
// all that it sent.
func (c *rawClient) roundTrip() {
	c.t.Helper()
	c.send(opPing, []byte("still there?"))
	require.Equal(c.t, "still there?", string(c.expect(opPong)))
}
