package race

import (
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/limits"
)

// timeline is a remembered value with its past, so that a rewind can restore it.
type timeline[T comparable] struct {
	now  T
	past []change[T]
}

// change holds the value that was replaced at an instant.
type change[T any] struct {
	at  time.Duration
	was T
}

func (l *timeline[T]) set(at time.Duration, v T) (changed bool) {
	if v == l.now {
		return false
	}
	if len(l.past) >= limits.Changes {
		l.past = slices.Delete(l.past, 0, len(l.past)/2)
	}
	l.past, l.now = append(l.past, change[T]{at, l.now}), v
	return true
}

func (l *timeline[T]) rewind(to time.Duration) {
	for n := len(l.past) - 1; n >= 0 && l.past[n].at > to; n-- {
		l.now, l.past = l.past[n].was, l.past[:n]
	}
}
