package ws

import (
	"slices"
	"strings"
)

const (
	extensionsHeader = "Sec-WebSocket-Extensions"
	deflateExtension = "permessage-deflate"
)

// agreement is the outcome of negotiating permessage-deflate. The zero value is
// no compression.
type agreement struct {
	encoding encoding
	// answer is the value of the response's extensions header.
	answer string
}

// negotiate accepts the first offer that shared frames can satisfy. headers are
// the values of the request's extensions headers.
func negotiate(headers []string) agreement {
	for _, header := range headers {
		for _, offer := range splitUnquoted(header, ',') {
			if a, ok := accept(offer); ok {
				return a
			}
		}
	}
	return agreement{}
}

// accept declines an offer with an unknown, repeated or invalid parameter, as
// RFC 7692 requires in section 7.
func accept(offer string) (agreement, bool) {
	parts := splitUnquoted(offer, ';')
	if !strings.EqualFold(parts[0], deflateExtension) {
		return agreement{}, false
	}
	// Clients may not take over their context: that would cost an inflater's
	// window for each, to read messages that are ignored.
	a := agreement{asDelta, deflateExtension + "; client_no_context_takeover"}
	var seen []string
	for _, param := range parts[1:] {
		name, value, hasValue := strings.Cut(param, "=")
		name, value = strings.ToLower(strings.TrimSpace(name)), unquote(strings.TrimSpace(value))
		if slices.Contains(seen, name) {
			return agreement{}, false
		}
		seen = append(seen, name)

		switch {
		case name == "server_no_context_takeover" && !hasValue:
			a.encoding = asDeflated
			a.answer += "; server_no_context_takeover"
		case name == "server_max_window_bits" && value == "15":
			// A smaller window would need frames of its own.
			a.answer += "; server_max_window_bits=15"
		case name == "client_no_context_takeover" && !hasValue:
		case name == "client_max_window_bits" && (!hasValue || slices.Contains(windowBits, value)):
		default:
			return agreement{}, false
		}
	}
	return a, true
}

// windowBits are the valid sizes of a window, in their only valid spelling.
var windowBits = []string{"8", "9", "10", "11", "12", "13", "14", "15"}

// splitUnquoted splits s at each sep outside a quoted string, and trims the
// parts. There is always at least one.
func splitUnquoted(s string, sep byte) []string {
	var parts []string
	start, quoted := 0, false
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\' && quoted:
			i++
		case c == '"':
			quoted = !quoted
		case c == sep && !quoted:
			parts = append(parts, strings.TrimSpace(s[start:i]))
			start = i + 1
		}
	}
	return append(parts, strings.TrimSpace(s[start:]))
}

// unquote returns the content of an HTTP quoted string, and any other text as
// it is.
func unquote(s string) string {
	if len(s) < 2 || s[0] != '"' || s[len(s)-1] != '"' {
		return s
	}
	var content []byte
	for i := 1; i < len(s)-1; i++ {
		if s[i] == '\\' {
			i++
		}
		content = append(content, s[i])
	}
	return string(content)
}
