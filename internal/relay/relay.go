// Package relay carries state messages over NATS, from the daemon that hears
// the game to any number of edges that serve viewers.
package relay

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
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
}

// Relay is a connection to NATS that mends itself.
type Relay struct {
	conn    *nats.Conn
	subject string
	log     *zap.Logger
	// outbox holds states for a goroutine to publish, since a write to a
	// stalled server blocks.
	outbox  chan *nats.Msg
	done    chan struct{}
	dropped atomic.Uint64
	// down keeps an outage to one line in the log.
	down atomic.Bool
}

// Connect starts connecting. It fails only on a mistake in the configuration:
// a server that is down is tried for ever.
func Connect(cfg Config, log *zap.Logger) (*Relay, error) {
	r := &Relay{subject: cfg.Subject, log: log, outbox: make(chan *nats.Msg, limits.RelayQueue), done: make(chan struct{})}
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
			if !r.down.Swap(true) {
				log.Warn("NATS reports an error", zap.Error(err))
			}
		}),
	)...)
	if bad := (*url.Error)(nil); errors.As(err, &bad) {
		// The error quotes the URL, password and all.
		return nil, errors.New("--nats is not a URL such as nats://HOST:4222")
	} else if err != nil {
		return nil, fmt.Errorf("--nats: %w", err)
	}
	go r.send()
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

// Publish sends a feed's full state. It never blocks: a state that cannot be
// sent now is dropped, and the next one replaces it.
func (r *Relay) Publish(feed string, message []byte) {
	select {
	case r.outbox <- &nats.Msg{Subject: r.subject + ".state." + subjectToken(feed), Data: message}:
	default:
		r.dropped.Add(1)
	}
}

func (r *Relay) send() {
	for {
		select {
		case <-r.done:
			return
		case m := <-r.outbox:
			if err := r.conn.PublishMsg(m); err != nil {
				if r.dropped.Add(1); errors.Is(err, nats.ErrMaxPayload) && !r.down.Swap(true) {
					r.log.Warn("a state is too big for NATS; raise the server's max_payload", zap.Int("bytes", len(m.Data)))
				}
			}
		}
	}
}

// subjectToken escapes the bytes of a feed's name that mean something in a subject.
func subjectToken(feed string) string {
	return strings.ReplaceAll(url.QueryEscape(feed), ".", "%2E")
}

// Subscribe calls deliver with each state that an origin publishes, in order.
func (r *Relay) Subscribe(deliver func(*state.Message)) error {
	_, err := r.conn.Subscribe(r.subject+".state.*", func(raw *nats.Msg) {
		var m state.Message
		if json.Unmarshal(raw.Data, &m) != nil || m.Type != "state" || m.Feed == "" || m.Standings == nil || m.Events == nil {
			r.dropped.Add(1)
			return
		}
		deliver(&m)
	})
	return err
}

// Connected reports whether NATS is in reach.
func (r *Relay) Connected() bool { return r.conn.IsConnected() }

// Dropped counts the states that could not be sent or understood.
func (r *Relay) Dropped() uint64 { return r.dropped.Load() }

// Close disconnects.
func (r *Relay) Close() {
	close(r.done)
	r.conn.Close()
}
