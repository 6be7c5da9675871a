package ingest

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/racefeedd/racefeedd/internal/frame"
)

// Policy says which machines may send. This one always may.
type Policy struct {
	// Private lets in the private and link-local ranges.
	Private bool
	Also    []netip.Prefix
}

// ParseRange reads a CIDR range or a single address.
func ParseRange(s string) (netip.Prefix, error) {
	if addr, err := netip.ParseAddr(s); err == nil {
		return addr.Unmap().Prefix(addr.Unmap().BitLen())
	}
	prefix, err := netip.ParsePrefix(s)
	if err != nil {
		return prefix, fmt.Errorf("%q is not an address or a range such as 203.0.113.0/24", s)
	}
	return prefix, nil
}

// Check returns why a sender is refused, or nil.
func (p Policy) Check(addr netip.Addr) *frame.Problem {
	addr = addr.Unmap().WithZone("")
	private := addr.IsPrivate() || addr.IsLinkLocalUnicast()
	switch {
	case addr.IsLoopback(), private && p.Private,
		slices.ContainsFunc(p.Also, func(r netip.Prefix) bool { return r.Contains(addr) }):
		return nil
	case private:
		return frame.Problemf(frame.Forbidden, "not this machine; to let it in, start with --lan or --allow-from %s", addr)
	}
	return frame.Problemf(frame.Forbidden, "not a private address; to let it in, start with --allow-from %s", addr)
}
