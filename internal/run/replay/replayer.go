package replay

import (
	"context"
	"sync"
	"time"

	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/recording/playback"
	"github.com/racefeedd/racefeedd/internal/state"
)

const (
	// loopRest is how long the end stays on show before a loop starts again.
	loopRest = 3 * time.Second
	// checkpointEvery is the least real time between checkpoints while playing.
	// At a high speed, taking every one that is due would hold the ticks up.
	checkpointEvery = 2 * time.Second
	// summarizeEvery is the most ticks between two summaries of a race.
	summarizeEvery = 5
)

// Source is a recording that may be read more than once.
type Source struct {
	Name string
	Open func() (playback.Files, error)
	// Once says that it cannot, as with standard input.
	Once bool
}

// Config says what a Replayer plays, and to whom.
type Config struct {
	Options
	Source Source
	// Game is as for playback.NewReader.
	Game  string
	Speed float64
	From  time.Duration
	Loop  bool
	// Epoch tells this start of the daemon from any other.
	Epoch string
	// Publish gets each tick with its race, which is nil before a feed's first.
	Publish func(*state.Message, *state.Summary)
	// Ended is given each race that has ended, as often as it is played.
	Ended func(*state.Summary)
	// Retire is called with a feed that is gone, as after a seek to before it began.
	Retire func(name string)
	// Followed names the feed that viewers get by default.
	Followed func() string
	// Warn is called with each damage to the file, once.
	Warn func(string)
	// Uncopied is given the reason why some seeks will have to read the file from its start.
	Uncopied func(error)
}

// Replayer plays a recording in time, five ticks a second at any speed.
type Replayer struct {
	cfg       Config
	file      *playback.Seekable
	recording *recording
	ticks     chan int64
	// searching admits one search at a time, since each holds a copy of the race.
	searching      chan struct{}
	landmarkSearch landmarkSearch

	// control guards what a viewer may ask for, so that asking never waits for a seek.
	control sync.Mutex
	status  state.Replay
	pending *seek

	// playing guards the cursor through the recording. Take it before control.
	playing    sync.Mutex
	cursor     *cursor
	position   time.Duration
	generation int
	// shown names the feeds of the last tick.
	shown []string
	// summaries has the race of each of them.
	summaries map[string]*summary
}

// seek is a move that waits for the next tick.
type seek struct {
	to time.Duration
	// cursor, if not nil, has got there already.
	cursor *cursor
	// taken is closed when it no longer waits.
	taken chan struct{}
}

// New opens the recording, which it may read until ctx ends. It plays once Run is called.
func New(ctx context.Context, cfg Config) (*Replayer, error) {
	file := playback.NewSeekable(cfg.Source.Open, cfg.Warn)
	file.Game = cfg.Game
	p := &Replayer{cfg: cfg, file: file, recording: newRecording(ctx, cfg, file), ticks: make(chan int64, 1), searching: make(chan struct{}, 1)}
	p.summaries = map[string]*summary{}
	p.status = state.Replay{File: cfg.Source.Name, Speed: cfg.Speed, Loop: cfg.Loop, Seekable: !cfg.Source.Once}
	if cfg.From > 0 {
		p.pending = &seek{to: cfg.From, taken: make(chan struct{})}
	}
	var err error
	p.cursor, err = p.recording.cursorFrom(checkpoint{})
	return p, err
}

// Tick asks for the next tick. It does not wait for it.
func (p *Replayer) Tick(seq int64) {
	select {
	case p.ticks <- seq:
	default:
	}
}

// Run plays until ctx ends, or until the recording turns out to be unplayable.
func (p *Replayer) Run(ctx context.Context) error {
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

func (p *Replayer) step(ctx context.Context, seq int64, elapsed time.Duration) error {
	p.playing.Lock()
	defer p.playing.Unlock()
	p.control.Lock()
	status, seek := p.status, p.takePending()
	p.control.Unlock()

	target, jumps := p.position, false
	switch {
	case seek != nil:
		target, jumps = seek.to, true
	case status.Paused:
	case p.cursor.ended && status.Loop && p.position-p.cursor.last >= time.Duration(float64(loopRest)*status.Speed):
		target, jumps = p.cfg.From, true
	default:
		// A slow seek must not be made up for by a leap afterwards.
		target += time.Duration(float64(min(elapsed, 2*state.Tick)) * status.Speed)
	}
	if jumps {
		p.generation++
		if err := p.jump(target, seek); err != nil {
			return err
		}
	}
	p.position = max(p.position, target)
	p.playOn(ctx, jumps, status.Speed)
	if p.cursor.ended && ctx.Err() == nil {
		if err := p.cursor.Empty(); err != nil {
			return err
		}
	}

	p.publish(seq, time.Duration(float64(race.EventsLinger)*status.Speed))

	p.control.Lock()
	defer p.control.Unlock()
	p.status.Ended = p.cursor.ended
	if p.pending == nil {
		p.status.PositionMs = p.position.Milliseconds()
		if p.cursor.ended {
			p.status.PositionMs = including(p.cursor.last).Milliseconds()
		}
	}
	return nil
}

// including is the first position, in whole milliseconds, that includes an item at an offset.
func including(offset time.Duration) time.Duration { return roundUp(offset, time.Millisecond) }

// takePending returns the seek that waits, if any. The caller holds control.
func (p *Replayer) takePending() *seek {
	s := p.pending
	p.pending = nil
	if s != nil {
		close(s.taken)
	}
	return s
}

// jump changes to the cursor from which a target is reached soonest. The seek may be nil.
func (p *Replayer) jump(target time.Duration, s *seek) error {
	switch {
	case p.cfg.Source.Once:
		return nil
	case s != nil && s.cursor != nil:
		p.cursor.stop()
		p.cursor = s.cursor
	default:
		cur, err := p.recording.approach(p.cursor, target < p.position, func(at place) bool { return at.last <= target })
		if err != nil {
			return err
		}
		p.cursor = cur
	}
	p.position = target
	return nil
}

// playOn applies every item up to the position, which is a tick ahead or the end of a jump.
func (p *Replayer) playOn(ctx context.Context, jumps bool, speed float64) {
	// gap is the least time between two checkpoints.
	gap := time.Duration(float64(checkpointEvery) * speed)
	if jumps {
		gap = 0
		end := p.recording.progress.begin()
		defer end()
	}
	if p.cfg.Source.Once {
		// A pipe is not waited on for long.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, state.Tick/2)
		defer cancel()
	}
	p.recording.checkpoints.moveTo(p.cursor.place)
	for item := p.cursor.peek(ctx); item != nil && item.Offset <= p.position; item = p.cursor.peek(ctx) {
		p.cursor.advance()
		if jumps {
			p.recording.progress.reach(p.cursor.last)
		}
		p.recording.checkpoints.moveTo(p.cursor.place)
		// On a long way they come ever closer, since most early ones would only be thinned out again.
		p.cursor.keep(max(gap, (p.position-p.cursor.last)/2))
	}
}

func (p *Replayer) publish(seq int64, linger time.Duration) {
	for _, name := range p.shown {
		if p.cursor.Feed(name) == nil {
			p.cfg.Retire(name)
			delete(p.summaries, name)
		}
	}
	p.shown = nil
	for _, f := range p.cursor.Feeds() {
		m := p.cursor.StateAt(f, p.position, linger)
		m.Epoch, m.Seq, m.Race.Replay = state.Epoch(p.cfg.Epoch, m.Feed, p.generation), seq, true
		p.cfg.Publish(m, p.summaryOf(f, len(m.Events) > 0 || seq%summarizeEvery == 0))
		p.shown = append(p.shown, m.Feed)
	}
}

// measure finds the recording's length, for the seek bar, and makes its scratch copy on the way.
func (p *Replayer) measure(ctx context.Context) {
	last, err := p.file.Load(ctx, p.cfg.Uncopied)
	if err != nil {
		return
	}
	p.control.Lock()
	defer p.control.Unlock()
	p.status.DurationMs = new(including(last).Milliseconds())
}

// Status tells where the replay is.
func (p *Replayer) Status() state.Replay {
	p.control.Lock()
	defer p.control.Unlock()
	return p.status
}
