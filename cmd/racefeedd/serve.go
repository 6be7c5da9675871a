package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/racefeedd/racefeedd/internal/capture"
	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/ingest"
	"github.com/racefeedd/racefeedd/internal/listen"
	"github.com/racefeedd/racefeedd/internal/loop"
)

const publishHelp = "also publish each state to NATS at `URL`, for edges"

type serveFlags struct {
	frontFlags
	udp            listen.Address
	allowFrom      []netip.Prefix
	forward        []listen.Address
	record, roster string
}

func (f *serveFlags) declare(flags *pflag.FlagSet) {
	flags.SortFlags = false
	addressFlag(flags, &f.udp, "udp", ingest.DefaultPort, "where games send: a port on this machine, or HOST:PORT")
	listFlag(flags, &f.allowFrom, "allow-from", "CIDR", ingest.ParseRange, "also take frames from these addresses")
	listFlag(flags, &f.forward, "forward", "ADDR", address(ingest.DefaultPort), "pass each datagram on to another app")
	flags.StringVar(&f.record, "record", "", "record each race in `DIR`, and recover from it after a crash")
	flags.StringVar(&f.roster, "roster", "", rosterHelp)
	f.frontFlags.declare(flags, publishHelp)
}

func newServe() *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use: "serve", Short: "Hear games and serve viewers (the default)", Args: cobra.NoArgs,
		RunE: work(func(cmd *cobra.Command, _ []string) error {
			return serve(cmd.Context(), &flags, "waiting for a game", nil)
		}),
	}
	flags.declare(cmd.Flags())
	return cmd
}

// serve runs the daemon until ctx ends. Alongside, if not nil, runs meanwhile
// and is told where to send.
func serve(ctx context.Context, flags *serveFlags, title string, alongside func(context.Context, listen.Address) error) error {
	// Naming an interface opens it to the LAN as --lan does; naming senders opens it to them alone.
	udp := flags.widen(flags.udp)
	policy := ingest.Policy{Private: !udp.Loopback(), Also: flags.allowFrom}
	if len(flags.allowFrom) > 0 {
		udp = udp.Everywhere()
	}
	socket, err := ingest.Listen(udp)
	if err != nil {
		return err
	}
	defer socket.Close()
	forwarders, err := ingest.Forward(flags.forward, socket.Address)
	if err != nil {
		return err
	}
	defer forwarders.Close()
	f, err := openFront(&flags.frontFlags)
	if err != nil {
		return err
	}
	defer f.close()
	o, err := newOrigin(f, flags.roster)
	if err != nil {
		return err
	}
	defer o.roster.Close()

	feeds := loop.New(loop.Config{
		Epoch: f.epoch, RecordDir: flags.record, Rename: o.rename, Publish: f.publish, Retire: f.hub.Retire,
		Ticked: f.metrics.ObserveTick, Note: o.monitor.Note, Log: f.log,
	})
	defer feeds.Close()
	if flags.record != "" {
		if err = capture.CheckDir(flags.record); err == nil {
			err = feeds.Recover(ingest.Now())
		}
		if err != nil {
			return fmt.Errorf("--record: %w", err)
		}
	}
	o.visit, o.recordings = feeds.Visit, feeds.Recordings
	o.listening = append(socket.Address.FromLAN(), socket.Address.Dial())
	f.metrics.WatchLosses(feeds, forwarders.Dropped)

	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		socket.Serve(func(d frame.Datagram, reply ingest.Reply) {
			if refusal := policy.Check(d.From.Addr()); refusal != nil {
				o.monitor.Note(ingest.Report{At: d.At, From: d.From, Refused: true, Problems: []*frame.Problem{refusal}})
				return
			}
			feeds.Deliver(d, reply)
			forwarders.Send(d.Data)
		})
	})
	var besideErr error
	if alongside != nil {
		running.Go(func() {
			besideErr = alongside(ctx, socket.Address)
			stop()
		})
	}
	f.greet(title, sendingLines(socket.Address)...)
	err = f.serve(ctx, o, nil, feeds.Tick)
	stop()
	socket.Close()
	running.Wait()
	return cmp.Or(err, besideErr)
}

func sendingLines(udp listen.Address) [][2]string {
	lines := [][2]string{{"Send frames to", "udp://" + udp.Dial()}}
	for _, addr := range udp.FromLAN() {
		ip, _, _ := net.SplitHostPort(addr)
		lines = append(lines, [2]string{"Type into the game", fmt.Sprintf("IP address %s, port %d", ip, udp.Port)})
	}
	return lines
}
