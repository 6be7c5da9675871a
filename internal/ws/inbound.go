package ws

import (
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gorilla/websocket"

	"github.com/racefeedd/racefeedd/internal/limits"
)

var (
	errTooBig    = fmt.Errorf("a message may have at most %d bytes, and is ignored: send none", limits.Inbound)
	errNoInflate = errors.New("a compressed message did not inflate")
)

// discardMessages reads until the connection ends or the viewer is at fault.
// gorilla handles pings and closes only inside a read.
func discardMessages(reader *websocket.Conn) error {
	for {
		_, body, err := reader.NextReader()
		if err != nil {
			return err
		}
		if err := discard(body); err != nil {
			return err
		}
	}
}

// discard enforces the limit itself, because gorilla's counts bytes before
// inflation.
func discard(body io.Reader) error {
	n, err := io.Copy(io.Discard, io.LimitReader(body, limits.Inbound+1))
	switch {
	case n > limits.Inbound:
		return errTooBig
	case errors.As(err, new(flate.CorruptInputError)), errors.Is(err, io.ErrUnexpectedEOF):
		return errNoInflate
	}
	return err
}

// hangUp ends the connection after the error that ended reading, and returns
// when nothing is using it.
func (v *socket) hangUp(cause error) {
	switch {
	case errors.Is(cause, errTooBig), errors.Is(cause, websocket.ErrReadLimit):
		v.server.count.refusedTooBig.Add(1)
		v.closeWith(websocket.CloseMessageTooBig, errTooBig.Error())
	case errors.Is(cause, errNoInflate):
		v.closeWith(websocket.CloseInvalidFramePayloadData, errNoInflate.Error())
	}

	v.end()
	// Now that nothing can be queued, grace no longer changes. Its timer bounds
	// both of these waits.
	if v.grace != nil {
		if !errors.As(cause, new(*websocket.CloseError)) {
			// Closing with input unread resets the connection, and the viewer
			// might lose the close frame that says what it did wrong.
			_ = v.conn.SetReadDeadline(time.Time{})
			_, _ = io.Copy(io.Discard, v.conn)
		}
		v.drains.Wait()
		v.grace.Stop()
	}
	v.abort()
	v.drains.Wait()
}
