//go:build linux

package peer

import (
	"context"
	"net"
	"net/http"
	"sync"

	"github.com/centrifugal/centrifuge"

	"github.com/racefeedd/racefeedd/bench/internal/load"
)

const (
	// CentrifugePath asks for WebSocket pings in place of the protocol's own.
	CentrifugePath = "/?cf_ws_frame_ping_pong=true"
	// CentrifugeHello is the command that Centrifuge needs from a new viewer.
	CentrifugeHello = `{"id":1,"connect":{}}`

	channel = "tower"
)

// Centrifuge publishes each tick's text through the Centrifuge library, with
// its options for a large audience that only listens turned on.
func Centrifuge(s Script) error {
	node, err := centrifuge.New(centrifuge.Config{})
	if err != nil {
		return err
	}
	node.OnConnecting(func(context.Context, centrifuge.ConnectEvent) (centrifuge.ConnectReply, error) {
		return centrifuge.ConnectReply{
			Credentials:   &centrifuge.Credentials{},
			Subscriptions: map[string]centrifuge.SubscribeOptions{channel: {}},
		}, nil
	})
	var joining sync.WaitGroup
	joining.Add(s.Viewers)
	node.OnConnect(func(*centrifuge.Client) { joining.Done() })
	if err := node.Run(); err != nil {
		return err
	}
	handler := centrifuge.NewWebsocketHandler(node, centrifuge.WebsocketConfig{
		Compression: true, CompressionLevel: 6, CompressionPreparedMessageCacheSize: 1 << 20,
		ReadBufferSize: 128, UseWriteBufferPool: true, ProcessCommandsOffReadLoop: true,
	})
	listener, err := net.Listen("tcp", anyPort)
	if err != nil {
		return err
	}
	announce(listener.Addr())

	ended := make(chan error, 2)
	go func() { ended <- http.Serve(listener, handler) }()
	go func() {
		joining.Wait()
		ended <- s.play(func(tick load.Tick) error {
			_, err := node.Publish(channel, tick.Text)
			return err
		})
	}()
	return <-ended
}
