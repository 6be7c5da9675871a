package relay

import (
	"encoding/json"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/tidwall/gjson"
	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/broadcast/show"
)

// showGoneAfter is the silence after which an edge takes the show of another origin.
const showGoneAfter = 2 * time.Second

// sentShow is a message of the subject "show".
type sentShow struct {
	Origin string      `json:"origin"`
	Show   *show.OnAir `json:"show"`
	// At is the origin's clock, by which the show's own times go.
	At time.Time `json:"at"`
}

// leadOrigin is an origin, and when it last sent a state.
type leadOrigin struct {
	origin string
	at     time.Time
}

// PublishShow sends the show to the edges. It never waits for NATS, and only the newest show is sent.
func (r *Relay) PublishShow(onAir *show.OnAir) {
	r.show.Store(onAir)
	select {
	case r.showDue <- struct{}{}:
	default:
	}
}

// sendShows also repeats the show, for an edge that has just started or reconnected.
func (r *Relay) sendShows() {
	repeat := time.NewTicker(showGoneAfter / 4)
	defer repeat.Stop()
	for {
		select {
		case <-r.done:
			return
		case <-r.showDue:
		case <-repeat.C:
		}
		if onAir := r.show.Load(); onAir != nil {
			text, err := json.Marshal(sentShow{r.stamper.origin, onAir, r.now()})
			if err == nil && r.Connected() {
				err = r.conn.Publish(r.subject+".show", text)
			}
			if err != nil {
				r.warn("the show could not be sent to the edges", "", zap.Error(err))
			}
		}
	}
}

// SubscribeToShow calls deliver when the show changes. With several origins, it is that of the one whose feed the edge follows.
func (r *Relay) SubscribeToShow(deliver func(*show.OnAir)) error {
	var holder leadOrigin
	var last string
	_, err := r.conn.Subscribe(r.subject+".show", func(raw *nats.Msg) {
		var sent sentShow
		if json.Unmarshal(raw.Data, &sent) != nil || sent.Show == nil {
			r.dropped.Add(1)
			return
		}
		now, rightful := time.Now(), holder
		if lead := r.lead.Load(); lead != nil && now.Sub(lead.at) < showGoneAfter {
			rightful = *lead
		}
		if sent.Origin != rightful.origin && now.Sub(rightful.at) < showGoneAfter {
			return
		}
		holder = (leadOrigin{sent.Origin, now})
		r.showOrigin.Store(&sent.Origin)
		text := sent.Origin + gjson.GetBytes(raw.Data, "show").Raw
		if text != last {
			last = text
			for i, version := range sent.Show.Results {
				sent.Show.Results[i].From = version.From.Add(r.now().Sub(sent.At))
			}
			deliver(sent.Show)
		}
	})
	return err
}
