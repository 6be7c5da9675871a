package ingest

import (
	"cmp"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/state"
)

// contact is what is told of any game that racefeedd connects to, over UDP or through memory.
type contact struct {
	Target
	cfg *ConnectionsConfig

	mu         sync.Mutex
	receivedAt time.Time
	// logged is the last thing that was logged, at loggedAt.
	logged   string
	loggedAt time.Time
}

func (c *contact) target() Target { return c.Target }

// survives runs some of the game's code, and reports false if a bug made that panic.
func (c *contact) survives(do func()) bool {
	defer func() {
		if cause := recover(); cause != nil {
			c.cfg.Log.Error("a bug in racefeedd; the game is called afresh", zap.Stringer("game", c.Target), zap.Any("error", cause), zap.Stack("stack"))
		}
	}()
	do()
	return true
}

// withProblem is the status of a game that has not answered. The problem may be empty.
func (t Target) withProblem(problem string) state.Connection {
	status := state.Connection{Game: t.Game.Name, Title: t.Game.Connection.Title, Addr: t.place()}
	if problem != "" {
		status.Problem = t.named() + ": " + problem
	}
	return status
}

// describe runs under c.mu.
func (c *contact) describe(problem string, now time.Time) state.Connection {
	status := c.withProblem(problem)
	if !c.receivedAt.IsZero() {
		status.AgoMs = new(max(0, now.Sub(c.receivedAt).Milliseconds()))
	}
	return status
}

// logChange tells of each problem once, and of its end. It runs under c.mu.
func (c *contact) logChange(problem string, now time.Time) {
	if now.Sub(c.loggedAt) < logEvery {
		return
	}
	status, news := c.describe(problem, now), c.logged
	if c.receivedAt.After(c.loggedAt) {
		news = "receiving " + c.named()
	}
	news = cmp.Or(status.Problem, news)
	if news == c.logged {
		return
	}
	c.logged, c.loggedAt = news, now
	if problem != "" {
		c.cfg.Log.Warn(news)
	} else {
		c.cfg.Log.Info(news)
	}
}
