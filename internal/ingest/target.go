package ingest

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/racefeedd/racefeedd/internal/game"
	"github.com/racefeedd/racefeedd/internal/game/games"
	"github.com/racefeedd/racefeedd/internal/ingest/listen"
	"github.com/racefeedd/racefeedd/internal/limits"
)

// Target is a game that racefeedd connects to, as named by --connect or on the Games page.
type Target struct {
	Game *game.Game
	Host string
	Port uint16
	// Listen is our port. With 0 the system picks one.
	Listen   uint16
	password string
	// Path is a file to read in place of a game's shared memory.
	Path string
}

// String leaves the password out.
func (t Target) String() string {
	if t.inMemory() {
		return t.Game.Name + "://" + t.Path
	}
	return t.Game.Name + "://" + t.place()
}

func (t Target) inMemory() bool { return t.Game.Connection.Memory != nil }

// place is where the game is, for people.
func (t Target) place() string {
	if t.inMemory() {
		return cmp.Or(t.Path, "this PC")
	}
	return net.JoinHostPort(t.Host, strconv.Itoa(int(t.Port)))
}

// machine is the host, with localhost as its address.
func (t Target) machine() string {
	if t.Host == "localhost" {
		return "127.0.0.1"
	}
	return t.Host
}

// id is the same for two targets that cannot both be connected, and at every start. It is safe in a URL.
func (t Target) id() string {
	what := fmt.Sprint(t.machine(), " ", t.Port)
	if t.inMemory() {
		what = t.Game.Name
	}
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(what)))
}

// named is the game and its place, for a sentence.
func (t Target) named() string {
	if t.inMemory() && t.Path == "" {
		return t.Game.Connection.Title + " on " + t.place()
	}
	return t.Game.Connection.Title + " at " + t.place()
}

// Form shows how a game's address is written.
func Form(g *game.Game) string {
	form := g.Name + "://"
	if g.Connection.Memory != nil {
		return form
	}
	if g.Connection.TakesPassword {
		form += ":PASSWORD@"
	}
	form += "HOST:PORT"
	if g.Connection.ListenPort != 0 {
		form += "?listen=PORT"
	}
	return form
}

// Forms lists every game's Form.
func Forms() string {
	var forms []string
	for _, g := range games.Connectable() {
		forms = append(forms, Form(g))
	}
	return strings.Join(forms, " or ")
}

var (
	// nextTarget finds where a list goes on. Any other comma may be part of a password.
	nextTarget = regexp.MustCompile(`[,\s]+(\w+://)`)
	hostName   = regexp.MustCompile(`^[\w-][\w.-]{0,252}$`)
	// everyMachine is the address of a broadcast.
	everyMachine = netip.MustParseAddr("255.255.255.255")
)

// ParseTargets reads the values of --connect, each of which may be a list. An
// error quotes nothing of them, since any part of a mistyped one may be the password.
func ParseTargets(values []string) ([]Target, error) {
	var texts []string
	for _, value := range values {
		texts = append(texts, strings.Split(nextTarget.ReplaceAllString(strings.TrimSpace(value), "\x00$1"), "\x00")...)
	}
	if len(texts) > limits.Connections {
		return nil, fmt.Errorf("--connect names %d games; the limit is %d", len(texts), limits.Connections)
	}
	var targets []Target
	for i, text := range texts {
		t, err := parseTarget(text)
		for _, earlier := range targets {
			switch {
			case err != nil || earlier.id() != t.id():
			case t.inMemory():
				err = errors.New("one racefeedd reads one " + t.Game.Connection.Title + "; name it once")
			default:
				err = errors.New("it has the host and port of an earlier one; name each game once")
			}
		}
		if err != nil && len(texts) > 1 {
			return nil, fmt.Errorf("--connect, address %d of %d: %w", i+1, len(texts), err)
		} else if err != nil {
			return nil, fmt.Errorf("--connect: %w", err)
		}
		targets = append(targets, t)
	}
	return targets, nil
}

// parseTarget does not use url.Parse, which would cut a password at a / ? or #
// and quote it in its errors.
func parseTarget(text string) (t Target, err error) {
	scheme, rest, ok := strings.Cut(text, "://")
	t.Game = games.FindConnectable(strings.ToLower(scheme))
	if !ok || t.Game == nil {
		return t, fmt.Errorf("it does not begin with the name of a game that racefeedd connects to; use %s", Forms())
	}
	connection := t.Game.Connection
	wrong := func(what string) (Target, error) { return Target{}, fmt.Errorf("%s; use %s", what, Form(t.Game)) }
	if t.inMemory() {
		t.Path, ok = filePath(rest)
		if !ok {
			return wrong(connection.Title + " is read on the PC that runs it, and has no host")
		}
		return t, nil
	}
	if at := strings.LastIndex(rest, "@"); at >= 0 {
		if err := t.setPassword(passwordIn(rest[:at])); err != nil {
			return wrong(err.Error())
		}
		rest = rest[at+1:]
	}
	rest, query, _ := strings.Cut(rest, "?")
	t.Listen = connection.ListenPort
	if query != "" {
		number, known := strings.CutPrefix(query, "listen=")
		if !known || connection.ListenPort == 0 {
			return wrong("it has an unknown option after the ?")
		}
		port, err := strconv.ParseUint(number, 10, 16)
		if err != nil {
			return wrong("listen is not a port number")
		}
		t.Listen = uint16(port)
	}
	if err := t.setAddress(strings.TrimSuffix(rest, "/"), connection.Port); err != nil {
		return wrong(err.Error())
	}
	return t, nil
}

func (t *Target) setPassword(password string) error {
	switch {
	case !t.Game.Connection.TakesPassword:
		return errors.New(t.Game.Connection.Title + " takes no password")
	case len(password) > limits.Password:
		return fmt.Errorf("the password is over the limit of %d bytes", limits.Password)
	}
	t.password = password
	return nil
}

// setAddress takes HOST:PORT, or a host alone, which gets the fallback port. Listen must have been set.
func (t *Target) setAddress(text string, fallback uint16) error {
	address, err := listen.Parse(text, fallback)
	ip, notIP := netip.ParseAddr(address.Host)
	switch {
	case text != "" && (err != nil || address.Port == 0):
		return errors.New("the host or the port is wrong; a port is a number from 1 to 65535")
	case address.Host == "" || address.Wildcard():
		return errors.New("the host is missing; it is the game's machine, or 127.0.0.1 for this one")
	case ip.IsMulticast() || ip.Unmap() == everyMachine || (notIP != nil && !hostName.MatchString(address.Host)):
		return errors.New("the host is not one machine's name or address")
	case t.Listen == address.Port && address.Loopback():
		return errors.New("the game's port and the listen port are the same, on one machine")
	}
	t.Host, t.Port = strings.ToLower(address.Host), address.Port
	if notIP == nil {
		t.Host = ip.Unmap().String()
	}
	return nil
}

// filePath reads what follows the scheme: nothing, or a whole path such as /tmp/sim or /C:/sim.
func filePath(text string) (path string, ok bool) {
	if inner := strings.TrimPrefix(text, "/"); inner == "" || filepath.VolumeName(inner) != "" {
		return inner, true
	}
	return text, text[0] == '/'
}

// passwordIn takes the text before the @. It undoes percent-encoding, unless the
// text cannot be that and so was typed as it is.
func passwordIn(userinfo string) string {
	if _, password, ok := strings.Cut(userinfo, ":"); ok {
		userinfo = password
	}
	if decoded, err := url.PathUnescape(userinfo); err == nil {
		return decoded
	}
	return userinfo
}
