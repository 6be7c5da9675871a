// Package ws delivers sequences of messages to viewers, over WebSocket and as
// server-sent events. It carries bytes and knows no racing.
//
// A message is framed and compressed once, however many viewers get it. A
// viewer that is still busy with one message misses all but the newest of
// those that follow, and delays nobody.
//
// # Close codes
//
// What a WebSocket viewer sends is read and ignored. Its own close frame is
// echoed. Otherwise the connection ends with one of these:
//
//	1001  The server is shutting down. Connect again later.
//	1002  The viewer broke the WebSocket protocol.
//	1007  The viewer sent a compressed message that does not inflate.
//	1009  The viewer sent a message of over limits.Inbound bytes, after inflation.
//
// A viewer that has stalled or gone silent would never read a close frame, so
// its connection is reset. Clients report that as 1006.
package ws
