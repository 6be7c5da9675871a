package ws

// mailbox holds the one message that waits for a viewer: the newest wins. Its
// owner's lock guards it.
type mailbox struct {
	count *counters
	// encoding is the best that the viewer can decode.
	encoding encoding
	waiting  *message
	// offered and taken are sequence numbers, 0 before the first.
	offered, taken uint64
}

// put ignores a message that is not news: a viewer that joins during a fan-out
// is offered messages from two sides.
func (b *mailbox) put(m *message) {
	if m.seq <= b.offered {
		return
	}
	if b.offered > 0 {
		skipped := m.seq - b.offered - 1
		if b.waiting != nil {
			skipped++
		}
		if skipped > 0 {
			b.count.skipped.Add(skipped)
		}
	}
	b.waiting, b.offered = m, m.seq
}

// take returns the waiting message's bytes, or nil. The caller must send all of
// them or end the connection, since the next message may refer to this one.
func (b *mailbox) take() []byte {
	m := b.waiting
	if m == nil {
		return nil
	}
	enc := b.encoding
	// A client's window holds what it was really sent. Only if that ends with
	// the message before can it follow the references in a delta.
	if enc == asDelta && (b.taken == 0 || b.taken != m.seq-1) {
		enc = asDeflated
	}
	b.waiting, b.taken = nil, m.seq

	p := m.bytes(enc)
	b.count.bytes.Add(uint64(len(p)))
	b.count.messages.Add(1)
	return p
}
