package daemon

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/ingest"
	"github.com/racefeedd/racefeedd/internal/ingest/listen"
	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/races"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/run/live"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Live is the source that receives games' data over UDP.
type Live struct {
	// UDP has the port that was bound, once the daemon is ready.
	UDP     listen.Address
	Policy  ingest.Policy
	Forward []listen.Address
	// Connect has the games of --connect. Those of the Games page come from the data folder.
	Connect []ingest.Target
	// Roster may be empty.
	Roster  string
	PitLoss time.Duration
	// Demo may be nil.
	Demo *Demo

	feeds       *live.Feeds
	connections *ingest.Connections
	receive     func()
	stop        func()
}

func (l *Live) open(ctx context.Context, d *daemon) error {
	socket, err := ingest.Listen(l.UDP)
	if err != nil {
		return err
	}
	l.UDP, l.stop, d.cleanups = socket.Address, socket.Close, append(d.cleanups, socket.Close)
	forwarders, err := ingest.Forward(l.Forward, l.UDP)
	if err != nil {
		return err
	}
	d.cleanups = append(d.cleanups, forwarders.Close)
	o, err := d.newOrigin(l.Roster, d.Data.path(rosterFile))
	if err != nil {
		return err
	}
	if l.Demo != nil {
		if err := l.Demo.open(ctx, d, l.UDP); err != nil {
			return err
		}
	}
	stored, err := o.claim(d)
	if err != nil {
		return err
	}
	err = l.openFeeds(d, o, stored)
	if err != nil {
		return err
	}
	deliver := l.feeds.Deliver
	if l.Demo != nil {
		o.demo, l.Demo.feeds, deliver = l.Demo, l.feeds, l.Demo.deliver
		o.monitor.Simulated(l.Demo.from)
		l.Demo.season = demoSeason{races: d.routes.Races, archive: o.archive, feed: l.Demo.Feed}
	}
	o.connections, err = ingest.NewConnections(ingest.ConnectionsConfig{
		Targets: l.Connect, Own: l.UDP, Forward: forwarders, Deliver: deliver, Note: o.monitor.Note, Log: d.Log,
	})
	l.connections = o.connections
	if err != nil {
		return err
	}
	// A daemon that is second on a folder leaves the folder's games, and their ports, to the first.
	d.routes.Games = ingest.OpenGameList(o.connections, stored.Dir, o.notKept)
	o.inspect, o.live, o.listening = l.feeds.Inspect, l.feeds, append(l.UDP.FromLAN(), l.UDP.Dial())
	d.metrics.WatchLosses(l.feeds, forwarders.Dropped)
	l.receive = func() {
		socket.Serve(func(datagram frame.Datagram, reply ingest.Reply) {
			if refusal := l.Policy.Check(datagram.From.Addr()); refusal != nil {
				o.monitor.Note(&frame.Report{Datagram: datagram, Refused: true, Problems: []*frame.Problem{refusal}})
				return
			}
			deliver(datagram, reply)
			forwarders.Send(datagram.Data)
		})
	}
	return nil
}

// openFeeds takes up the data folder, and the races that were under way in it.
func (l *Live) openFeeds(d *daemon, o *origin, stored archive.Config) error {
	d.started.DataFolder, d.started.NotKept = o.dir, o.notKept
	o.openArchive(d, stored)
	cfg := live.Config{
		Epoch: d.epoch, RecordDir: o.dir, Archive: o.archive, Roster: func() race.Rename { return o.roster.Current().Apply },
		Publish: d.publish, Retire: d.retire, Ticked: d.metrics.ObserveTick, Note: o.monitor.Note, Log: d.Log,
		PitLoss: l.PitLoss, MaxDelay: d.MaxDelay, Follow: d.hub.Follow, Followed: d.followed,
		// A tick that the hub cannot take only leaves a gap for delayed viewers.
		Backfill: func(m *state.Message, at time.Time) { _ = d.hub.Backfill(d.routes.Races.PastTick(m, at), at) },
		Rebuilt:  func(race *state.Summary) { d.routes.Races.Rebuilt(race) },
	}
	if l.Demo != nil {
		previewDemo(o.archive)
		cfg.Simulated, cfg.Roster = l.Demo.sent, withDemoCountries(cfg.Roster)
	}
	l.feeds = live.New(cfg)
	d.cleanups = append(d.cleanups, l.feeds.Close)
	d.openControl(races.Config{Archive: o.archive, Feeds: l.feeds})
	d.openReviews(o, l.feeds, l.PitLoss)
	if stored.Dir == "" {
		return nil
	}
	o.archive.Reserve()
	if o.dir != "" {
		if err := l.feeds.Recover(ingest.Now()); err != nil {
			return fmt.Errorf("%s: %w", o.dir, err)
		}
	}
	o.archive.Watch()
	return nil
}

func (l *Live) tick(seq int64, now time.Time) { l.feeds.Tick(seq, now) }

func (l *Live) run(ctx context.Context) error {
	var receiving sync.WaitGroup
	defer receiving.Wait()
	defer l.stop()
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	receiving.Go(func() { l.connections.Run(ctx) })
	receiving.Go(l.receive)
	if l.Demo != nil {
		l.Demo.run(ctx)
	}
	<-ctx.Done()
	return nil
}
