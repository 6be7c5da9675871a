package games

import (
	"github.com/racefeedd/racefeedd/internal/game"
	"github.com/racefeedd/racefeedd/internal/game/ac"
	"github.com/racefeedd/racefeedd/internal/game/acc"
)

// ResultReaders are tried in order on a server's result file.
var ResultReaders = []game.ResultReader{acc.ReadResults, ac.ReadResults}
