package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/racefeedd/racefeedd/internal/capture"
	"github.com/racefeedd/racefeedd/internal/feed"
	"github.com/racefeedd/racefeedd/internal/ingest/native"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/state"
)

const (
	// The speeds that a replay can run at.
	slowest, fastest = 0.01, 10_000
	// readAhead is how many items are parsed before they are due.
	readAhead = 256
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
	Warn    func(string)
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
}

// pass is one reading of the recording from its start.
type pass struct {
	*session
	items <-chan *Item
	stop  context.CancelFunc
	// next has been read but is not due yet.
	next  *Item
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

// rewind starts a new pass. Reading has a goroutine of its own, so that a pipe
// with nothing in it holds up no tick.
func (p *Player) rewind(ctx context.Context) error {
	file, err := p.cfg.Source.Open()
	if err != nil {
		return err
	}
	open := sync.OnceValues(func() (*Tape, error) { return NewTape(file, p.cfg.Warn) })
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
	items := make(chan *Item, readAhead)
	p.pass, p.position = &pass{session: newSession(p.cfg.Options), items: items, stop: stop}, 0
	go func() {
		defer close(items)
		defer file.Close()
		tape, err := open()
		for err == nil {
			var item *Item
			if item, err = tape.Next(); err == nil {
				select {
				case items <- item:
				case <-ctx.Done():
					return
				}
			}
		}
		if !errors.Is(err, io.EOF) {
			p.cfg.Warn(err.Error())
		}
	}()
	return nil
}

// Tick asks for the next tick. It does not wait for it.
func (p *Player) Tick(seq int64, _ time.Time) {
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
	if p.pass.playTo(ctx, p.position, p.cfg.Source.Once); p.pass.ended && ctx.Err() == nil {
		if err := p.pass.empty(); err != nil {
			return err
		}
	}

	linger := time.Duration(float64(race.EventsLinger) * status.Speed)
	for _, f := range p.pass.feeds.All() {
		m := f.Snapshot(p.pass.start.Add(p.position), linger, p.cfg.Rename)
		m.Epoch, m.Seq = state.Epoch(p.cfg.Epoch, m.Feed, p.generation), seq
		p.cfg.Publish(m)
	}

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

// playTo applies every item up to an offset. A pipe is not waited on for long.
func (ps *pass) playTo(ctx context.Context, offset time.Duration, pipe bool) {
	var impatient <-chan time.Time
	if pipe {
		impatient = time.After(state.Tick / 2)
	}
	for !ps.ended {
		if ps.next == nil {
			var more bool
			select {
			case ps.next, more = <-ps.items:
			case <-impatient:
				return
			case <-ctx.Done():
				return
			}
			if !more {
				ps.ended = true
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
	defer file.Close()
	reader, err := capture.NewReader(file, native.Times, nil)
	if err != nil {
		return
	}
	first, err := reader.Next()
	last := first
	for d := first; err == nil && ctx.Err() == nil; d, err = reader.Next() {
		last = d
	}
	p.control.Lock()
	defer p.control.Unlock()
	p.status.DurationMs = new(last.At.Sub(first.At).Milliseconds())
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
