package capture

import (
	"fmt"
	"io"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"

	"github.com/racefeedd/racefeedd/internal/limits"
)

var errBlockSize = fmt.Errorf("its blocks exceed the limit of %d bytes", limits.PcapngBytes)

// packetFile reads one packet, which is valid until the next call.
type packetFile func() ([]byte, gopacket.CaptureInfo, layers.LinkType, error)

func openPcap(in io.Reader, warn func(string)) (format, error) {
	r, err := pcapgo.NewReader(in)
	if err != nil {
		return nil, fmt.Errorf("the pcap header is damaged: %w", unexpected(err))
	}
	// The library sizes its buffer by the snap length, so the file's own is not used.
	r.SetSnaplen(limits.PcapPacketBytes)
	return newPackets(func() ([]byte, gopacket.CaptureInfo, layers.LinkType, error) {
		data, info, err := r.ZeroCopyReadPacketData()
		if info.CaptureLength > 0 {
			err = unexpected(err)
		}
		return data, info, r.LinkType(), err
	}, warn), nil
}

func openPcapng(in io.Reader, warn func(string)) (format, error) {
	allowed := &allowance{r: in, left: limits.PcapngBytes}
	r, err := pcapgo.NewNgReader(allowed, pcapgo.NgReaderOptions{WantMixedLinkType: true})
	if err != nil {
		return nil, fmt.Errorf("the pcapng header is damaged: %w", unexpected(err))
	}
	room := limits.PcapngBytes
	return newPackets(func() ([]byte, gopacket.CaptureInfo, layers.LinkType, error) {
		allowed.left = room
		kept := r.NInterfaces() + r.NNames()
		data, info, err := r.ZeroCopyReadPacketData()
		if err != nil {
			return nil, info, 0, err
		}
		if r.NInterfaces()+r.NNames() > kept {
			room = allowed.left
		}
		iface, err := r.Interface(info.InterfaceIndex)
		return data, info, iface.LinkType, err
	}, warn), nil
}

// allowance stops the pcapng library, which believes any length as long as the
// bytes keep coming, as they do from a small gzip file.
type allowance struct {
	r    io.Reader
	left int
}

func (a *allowance) Read(p []byte) (int, error) {
	if a.left <= 0 {
		return 0, errBlockSize
	}
	n, err := a.r.Read(p)
	a.left -= n
	return n, err
}
