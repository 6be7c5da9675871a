package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/racefeedd/racefeedd/internal/feed"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/internal/tape"
)

const (
	// The speeds that a replay can run at.
	slowest, fastest = 0.01, 10_000
	// loopRest is how long the end stays on show before a loop starts again.
	loopRest = 3 * time.Second
)

// Source is a recording that may be read more than once.
type Source struct {
	Name string
	Open func() (io.ReadCloser, error)
	// Once says that it cannot, as with standard input.
	Once bool
}

// PlayerConfig says what a Player plays, and to whom.
type PlayerConfig struct {
	Options
	Source Source
	Speed  float64
	From   time.Duration
	Loop   bool
	// Epoch tells this start of the daemon from any other.
	Epoch   string
	Publish func(*state.Message)
	// Retire is told of a feed that is gone, as after a seek to before it began.
	Retire func(name string)
	Warn   func(string)
}

// Player plays a recording in time, five ticks a second at any speed.
type Player struct {
	cfg   PlayerConfig
	ticks chan int64

	// control guards what a viewer may ask for, so that asking never waits for a seek.
	control sync.Mutex
	status  state.Replay
	seekTo  *time.Duration

	// playing guards the pass through the recording.
	playing    sync.Mutex
	pass       *pass
	position   time.Duration
	generation int
	// shown names the feeds of the last tick.
	shown []string
}

// pass is one reading of the recording from its start.
type pass struct {
	*session
	stream *tape.Stream
	stop   context.CancelFunc
	// next has been read but is not due yet.
	next  *tape.Item
	ended bool
	// last is the offset of the newest item applied.
	last time.Duration
}

// CheckSpeed reports whether a replay can run at a speed.
func CheckSpeed(speed float64) error {
	if speed >= slowest && speed <= fastest {
		return nil
	}
	return fmt.Errorf("speed is %v; use a number from %v to %v", speed, slowest, fastest)
}

// NewPlayer opens the recording. It plays once Run is called.
func NewPlayer(ctx context.Context, cfg PlayerConfig) (*Player, error) {
	p := &Player{cfg: cfg, ticks: make(chan int64, 1)}
	p.status = state.Replay{File: cfg.Source.Name, Speed: cfg.Speed, Loop: cfg.Loop, Seekable: !cfg.Source.Once}
	if cfg.From > 0 {
		p.seekTo = &cfg.From
	}
	return p, p.rewind(ctx)
}

// rewind starts a new pass.
func (p *Player) rewind(ctx context.Context) error {
	file, err := p.cfg.Source.Open()
	if err != nil {
		return err
	}
	open := sync.OnceValues(func() (*tape.Tape, error) { return tape.New(file, p.cfg.Warn) })
	if !p.cfg.Source.Once {
		if _, err := open(); err != nil {
			file.Close()
			return err
		}
	}
	if p.pass != nil {
		p.pass.stop()
	}
	ctx, stop := context.WithCancel(ctx)
	p.pass, p.position = &pass{session: newSession(p.cfg.Options), stream: tape.ReadAhead(ctx, file, open), stop: stop}, 0
	return nil
}

// Tick asks for the next tick. It does not wait for it.
func (p *Player) Tick(seq int64) {
	select {
	case p.ticks <- seq:
	default:
	}
}

// Run plays until ctx ends, or until the recording turns out to be unplayable.
func (p *Player) Run(ctx context.Context) error {
	if !p.cfg.Source.Once {
		go p.measure(ctx)
	}
	for previous := int64(-1); ; {
		select {
		case <-ctx.Done():
			return nil
		case seq := <-p.ticks:
			elapsed := time.Duration(seq-previous) * state.Tick
			if previous < 0 {
				elapsed = 0
			}
			if err := p.step(ctx, seq, elapsed); err != nil {
				return err
			}
			previous = seq
		}
	}
}

func (p *Player) step(ctx context.Context, seq int64, elapsed time.Duration) error {
	p.control.Lock()
	status, seek := p.status, p.seekTo
	p.control.Unlock()

	p.playing.Lock()
	defer p.playing.Unlock()
	target := p.position
	switch {
	case seek != nil:
		target = *seek
		p.generation++
	case status.Paused:
	case p.pass.ended && status.Loop && p.position-p.pass.last >= time.Duration(float64(loopRest)*status.Speed):
		target = p.cfg.From
		p.generation++
	default:
		// A slow seek must not be made up for by a leap afterwards.
		target += time.Duration(float64(min(elapsed, 2*state.Tick)) * status.Speed)
	}
	if target < p.position && !p.cfg.Source.Once {
		if err := p.rewind(ctx); err != nil {
			return err
		}
	}
	p.position = max(p.position, target)
	if p.pass.playTo(ctx, p.position, &p.cfg); p.pass.ended && ctx.Err() == nil {
		if err := p.pass.empty(); err != nil {
			return err
		}
	}

	p.publish(seq, time.Duration(float64(race.EventsLinger)*status.Speed))

	p.control.Lock()
	defer p.control.Unlock()
	if p.seekTo == seek {
		p.seekTo, p.status.PositionMs = nil, p.position.Milliseconds()
	}
	if p.status.Ended = p.pass.ended; p.pass.ended && p.seekTo == nil {
		p.status.PositionMs = p.pass.last.Milliseconds()
	}
	return nil
}

func (p *Player) publish(seq int64, linger time.Duration) {
	for _, name := range p.shown {
		if _, exists := p.pass.feeds.Get(name); !exists {
			p.cfg.Retire(name)
		}
	}
	p.shown = nil
	for _, f := range p.pass.feeds.All() {
		m := f.Snapshot(p.pass.start.Add(p.position), linger)
		m.Epoch, m.Seq = state.Epoch(p.cfg.Epoch, m.Feed, p.generation), seq
		p.cfg.Publish(m)
		p.shown = append(p.shown, m.Feed)
	}
}

// playTo applies every item up to an offset. A pipe is not waited on for long.
func (ps *pass) playTo(ctx context.Context, offset time.Duration, cfg *PlayerConfig) {
	var timeout <-chan time.Time
	if cfg.Source.Once {
		timeout = time.After(state.Tick / 2)
	}
	for !ps.ended {
		if ps.next == nil {
			var more bool
			select {
			case ps.next, more = <-ps.stream.Items:
			case <-timeout:
				return
			case <-ctx.Done():
				return
			}
			if !more {
				if ps.ended = true; ps.stream.Err != nil {
					cfg.Warn(ps.stream.Err.Error())
				}
				ps.close()
				return
			}
		}
		if ps.next.Offset > offset {
			return
		}
		ps.apply(ps.next)
		ps.last, ps.next = ps.next.Offset, nil
	}
}

// measure finds the recording's length, for the seek bar.
func (p *Player) measure(ctx context.Context) {
	file, err := p.cfg.Source.Open()
	if err != nil {
		return
	}
	var last time.Duration
	for item := range tape.ReadAhead(ctx, file, func() (*tape.Tape, error) { return tape.New(file, nil) }).Items {
		last = item.Offset
	}
	p.control.Lock()
	defer p.control.Unlock()
	p.status.DurationMs = new(last.Milliseconds())
}

// Status tells where the replay is.
func (p *Player) Status() state.Replay {
	p.control.Lock()
	defer p.control.Unlock()
	return p.status
}

// Control pauses, seeks or changes speed. It takes effect at the next tick.
func (p *Player) Control(c state.ReplayControl) error {
	p.control.Lock()
	defer p.control.Unlock()
	if c.Speed != nil {
		if err := CheckSpeed(*c.Speed); err != nil {
			return err
		}
	}
	if ms := c.PositionMs; ms != nil {
		const year = 365 * 24 * 3600 * 1000
		switch {
		case *ms < 0 || *ms > year:
			return fmt.Errorf("position_ms is %v; use milliseconds from the start of the recording", *ms)
		case p.cfg.Source.Once && int64(*ms) < p.status.PositionMs:
			return errors.New("standard input cannot be wound back; replay a file to seek")
		}
		p.status.PositionMs = int64(*ms)
		p.seekTo = new(time.Duration(p.status.PositionMs) * time.Millisecond)
	}
	if c.Speed != nil {
		p.status.Speed = *c.Speed
	}
	if c.Paused != nil {
		p.status.Paused = *c.Paused
	}
	return nil
}

// Visit calls look with a feed that nothing else is using, if there is one of that name.
func (p *Player) Visit(_ context.Context, name string, look func(*feed.Feed)) bool {
	p.playing.Lock()
	defer p.playing.Unlock()
	f, ok := p.pass.feeds.Get(name)
	if ok {
		look(f)
	}
	return ok
}
