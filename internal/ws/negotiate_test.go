package ws

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const takeoverAnswer = "permessage-deflate; client_no_context_takeover"

var offers = []struct{ name, offer, answer string }{
	{"none", noOffer, ""},
	{"Chromium", browserOffer, takeoverAnswer},
	{"no parameters", "permessage-deflate", takeoverAnswer},
	{"gorilla", "permessage-deflate; server_no_context_takeover; client_no_context_takeover", takeoverAnswer + "; server_no_context_takeover"},
	{"a small client window", "permessage-deflate; client_max_window_bits=8", takeoverAnswer},
	{"the full server window", "permessage-deflate; server_max_window_bits=15", takeoverAnswer + "; server_max_window_bits=15"},
	{"spaces and quotes", `permessage-deflate ;server_max_window_bits = "1\5"`, takeoverAnswer + "; server_max_window_bits=15"},
	{"a small server window", "permessage-deflate; server_max_window_bits=14", ""},
	{"a fallback", "permessage-deflate; server_no_context_takeover; server_max_window_bits=10, permessage-deflate", takeoverAnswer},
	{"the first of two", noTakeoverOffer + ", permessage-deflate", takeoverAnswer + "; server_no_context_takeover"},
	{"after another extension", "x-webkit-deflate-frame, , permessage-deflate", takeoverAnswer},
	{"inside another's value", `other; note="a\", permessage-deflate, b"`, ""},
	{"an unknown parameter", "permessage-deflate; level=9", ""},
	{"a repeated parameter", "permessage-deflate; client_max_window_bits; client_max_window_bits", ""},
	{"a value on a flag", "permessage-deflate; server_no_context_takeover=1", ""},
	{"a missing value", "permessage-deflate; server_max_window_bits", ""},
	{"a leading zero", "permessage-deflate; client_max_window_bits=09", ""},
	{"a window out of range", "permessage-deflate; client_max_window_bits=16", ""},
	{"an open quote", `permessage-deflate; client_max_window_bits="15`, ""},
}

func TestOffersAreAnsweredAsRFC7692Says(t *testing.T) {
	for _, tc := range offers {
		t.Run(tc.name, func(t *testing.T) {
			r := newRig(t, tuned, Options{})
			r.publish(`"hello"`)
			c := r.dial(tc.offer)
			assert.Equal(t, tc.answer, c.answer)
			assert.Equal(t, `"hello"`, c.message())
		})
	}
}

func TestOffersMaySpanHeaders(t *testing.T) {
	agreed := negotiate([]string{"permessage-deflate; server_max_window_bits=9", "permessage-deflate"})
	assert.Equal(t, takeoverAnswer, agreed.answer)
}

func TestNoCompressionDeclinesEveryOffer(t *testing.T) {
	r := newRig(t, tuned, Options{NoCompression: true})
	r.publish(table(1))
	c := r.dial(browserOffer)
	assert.Empty(t, c.answer)
	assert.Equal(t, table(1), c.message())
}

func FuzzNegotiate(f *testing.F) {
	for _, tc := range offers {
		f.Add(tc.offer)
	}
	f.Fuzz(func(t *testing.T, offer string) {
		agreed := negotiate([]string{offer})
		require.Regexp(t, `^(`+takeoverAnswer+`(; server_no_context_takeover|; server_max_window_bits=15){0,2})?$`, agreed.answer)
		require.Equal(t, agreed.answer == "", agreed.encoding == asPlain)
		require.Equal(t, strings.Contains(agreed.answer, "server_no_context_takeover"), agreed.encoding == asDeflated)
	})
}
