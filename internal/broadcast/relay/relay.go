// Package relay carries state messages over NATS, from the daemon that receives
// the game to any number of edges that serve viewers.
package relay

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/broadcast/show"
	"github.com/racefeedd/racefeedd/internal/limits"
)

// DefaultSubject is the prefix of every subject, unless configured.
const DefaultSubject = "racefeedd"

// Config says how to reach NATS. The fields match the flags of the nats command.
type Config struct {
	// URL may list several servers, and may carry a user and password or a token.
	URL string
	// Subject is the prefix under which states are published.
	Subject string
	// User alone is a token.
	User, Password string
	// Creds, NKey, Cert, Key and CA are paths of files.
	Creds, NKey   string
	Cert, Key, CA string
	// Now is the clock by which the show's times go. The default is time.Now.
	Now func() time.Time
}

// Relay is a connection to NATS that reconnects by itself.
type Relay struct {
	conn    *nats.Conn
	subject string
	log     *zap.Logger
	now     func() time.Time
	// outbox holds states for a goroutine to publish, since a write to a
	// stalled server blocks.
	outbox chan outgoing
	done   chan struct{}
	// publishing guards stamper, and keeps states in the order of their stamps.
	publishing sync.Mutex
	stamper    stamper

	// show is an origin's newest, and showDue says that it has changed.
	show    atomic.Pointer[show.OnAir]
	showDue chan struct{}
	// lead is the origin whose followed feed an edge follows.
	lead atomic.Pointer[leadOrigin]
	// showOrigin is the origin whose show an edge has.
	showOrigin atomic.Pointer[string]

	dropped, late, otherOrigin atomic.Uint64
	// down keeps an outage to one line in the log.
	down atomic.Bool
	// warned holds the warnings of the last warnEvery.
	warnedMu sync.Mutex
	warned   recent[struct{}]
}

// warnEvery is how often a problem that lasts is logged.
const warnEvery = time.Minute

// warn logs a problem, unless the same one, about the same thing, was logged lately.
func (r *Relay) warn(text, about string, fields ...zap.Field) {
	r.warnedMu.Lock()
	defer r.warnedMu.Unlock()
	if last, now := r.warned[text+about], time.Now(); last == nil || now.Sub(last.used) >= warnEvery {
		r.warned.use(text+about, now)
		r.log.Warn(text, fields...)
	}
}

// Connect starts connecting. It fails only on a mistake in the configuration:
// a server that is down is tried for ever.
func Connect(cfg Config, log *zap.Logger) (*Relay, error) {
	r := &Relay{
		subject: cfg.Subject, log: log, outbox: make(chan outgoing, limits.RelayQueue), done: make(chan struct{}), showDue: make(chan struct{}, 1),
		stamper: stamper{origin: newOriginName(), started: time.Now()}, now: cfg.Now,
	}
	if r.now == nil {
		r.now = time.Now
	}
	if strings.ContainsAny(cfg.Subject, " \t*>") || strings.Contains("."+cfg.Subject+".", "..") {
		return nil, fmt.Errorf("--nats-subject is %q; use words separated by dots", cfg.Subject)
	}
	options, err := cfg.credentials()
	if err != nil {
		return nil, err
	}
	up := func(c *nats.Conn) {
		r.down.Store(false)
		log.Info("connected to NATS", zap.String("server", c.ConnectedAddr()))
	}
	lost := func(_ *nats.Conn, err error) {
		if err != nil && !r.down.Swap(true) {
			log.Warn("NATS is out of reach; trying again until it is back", zap.Error(err))
		}
	}
	r.conn, err = nats.Connect(cfg.URL, append(options,
		nats.Name("racefeedd"), nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(500*time.Millisecond), nats.PingInterval(2*time.Second), nats.FlusherTimeout(5*time.Second),
		// A state from before an outage is of no use after it.
		nats.ReconnectBufSize(-1),
		nats.ConnectHandler(up), nats.ReconnectHandler(up), nats.DisconnectErrHandler(lost), nats.ReconnectErrHandler(lost),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			r.warn("NATS reports an error", err.Error(), zap.Error(err))
		}),
	)...)
	if bad := (*url.Error)(nil); errors.As(err, &bad) {
		// The error quotes the URL, password and all.
		return nil, errors.New("--nats is not a URL such as nats://HOST:4222")
	} else if err != nil {
		return nil, fmt.Errorf("--nats: %w", err)
	}
	go r.send()
	go r.sendShows()
	return r, nil
}

func (cfg Config) credentials() ([]nats.Option, error) {
	var options []nats.Option
	switch {
	case cfg.User != "" && cfg.Password != "":
		options = append(options, nats.UserInfo(cfg.User, cfg.Password))
	case cfg.User != "":
		options = append(options, nats.Token(cfg.User))
	}
	if cfg.Creds != "" {
		options = append(options, nats.UserCredentials(cfg.Creds))
	}
	if cfg.NKey != "" {
		option, err := nats.NkeyOptionFromSeed(cfg.NKey)
		if err != nil {
			return nil, fmt.Errorf("--nats-nkey: %w", err)
		}
		options = append(options, option)
	}
	if cfg.Cert != "" || cfg.Key != "" {
		options = append(options, nats.ClientCert(cfg.Cert, cfg.Key))
	}
	if cfg.CA != "" {
		options = append(options, nats.RootCAs(cfg.CA))
	}
	return options, nil
}

// Connected reports whether NATS is in reach.
func (r *Relay) Connected() bool { return r.conn.IsConnected() }

// Dropped counts the states that could not be sent or understood.
func (r *Relay) Dropped() uint64 { return r.dropped.Load() }

// Skipped counts the states that an edge did not show: because they came late,
// and because another origin has their feed.
func (r *Relay) Skipped() (late, otherOrigin uint64) { return r.late.Load(), r.otherOrigin.Load() }

// Close disconnects.
func (r *Relay) Close() {
	close(r.done)
	r.conn.Close()
}
