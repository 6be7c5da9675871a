package wire

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type got struct {
	opcode byte
	text   string
	bytes  int
}

func read(t *testing.T, sent string, piece int) (all []got) {
	t.Helper()
	var stream Stream
	var inflater Inflater
	var previous []byte
	for p := range slices.Chunk([]byte(sent), piece) {
		require.NoError(t, stream.Feed(p, func(f Frame) (err error) {
			previous, err = inflater.Text(f, previous)
			all = append(all, got{f.Opcode, string(previous), len(f.Raw)})
			return err
		}))
	}
	return all
}

func TestFramesAreFoundHoweverTheBytesAreSplit(t *testing.T) {
	medium, long := strings.Repeat("m", 256), strings.Repeat("l", 65536)
	sent := Response + "\x81\x05Hello" +
		"\x01\x03Hel" + "\x89\x00" + "\x80\x02lo" +
		"\x81\x7e\x01\x00" + medium +
		"\x81\x7f\x00\x00\x00\x00\x00\x01\x00\x00" + long
	want := []got{{Text, "Hello", 7}, {Ping, "", 2}, {Text, "Hello", 9}, {Text, medium, 260}, {Text, long, 65546}}
	for _, piece := range []int{1, 3, 1000, len(sent)} {
		assert.Equal(t, want, read(t, sent, piece), "in pieces of %d", piece)
	}
}

// The frames are the examples of RFC 7692, section 7.2.3.
func TestAMessageInflatesAgainstTheOneBefore(t *testing.T) {
	sent := Response + "\xc1\x07\xf2\x48\xcd\xc9\xc9\x07\x00" + "\xc1\x05\xf2\x00\x11\x00\x00"
	assert.Equal(t, []got{{Text, "Hello", 9}, {Text, "Hello", 7}}, read(t, sent, len(sent)))

	_, err := new(Inflater).Text(Frame{Compressed: true, Payload: []byte("\xf2\x00\x11\x00\x00")}, nil)
	assert.Error(t, err, "without the one before")
}

func TestTakeoverFollowsTheResponse(t *testing.T) {
	for response, want := range map[string]bool{Response: true, strings.Replace(Response, "client_no", "server_no", 1): false} {
		var stream Stream
		require.NoError(t, stream.Feed([]byte(response), nil))
		assert.Equal(t, want, stream.Takeover)
	}
}

func TestARefusalOrNoCompressionIsAnError(t *testing.T) {
	for _, response := range []string{"HTTP/1.1 503 Service Unavailable", "HTTP/1.1 101 Switching Protocols"} {
		assert.Error(t, new(Stream).Feed([]byte(response+EndOfHeaders), nil))
	}
}
