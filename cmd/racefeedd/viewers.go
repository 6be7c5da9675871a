package main

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/coreos/go-systemd/v22/journal"
	"github.com/inconshreveable/mousetrap"
	"github.com/mattn/go-isatty"
	"github.com/pkg/browser"
	"github.com/spf13/pflag"

	"github.com/racefeedd/racefeedd/internal/daemon"
	"github.com/racefeedd/racefeedd/internal/ingest/listen"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/server/api"
)

// viewerFlags are the flags of every command that has viewers.
type viewerFlags struct {
	daemon.Config
	logFlags
	lan, open bool
}

func (f *viewerFlags) declare(flags *pflag.FlagSet, natsHelp string) {
	addressFlag(flags, &f.HTTP, "http", api.DefaultPort, "where viewers connect: a port on this machine, or HOST:PORT")
	flags.BoolVar(&f.lan, "lan", false, "listen on all interfaces, for a console, a second PC or a phone")
	flags.StringVar(&f.Access.Token, "token", "", "a `SECRET` that viewers must give for any race data")
	listFlag(flags, &f.Access.Sites, "allow-origin", "ORIGIN", api.ParseSite, "a website whose pages may connect")
	flags.StringVar(&f.Overlays, "overlays", "", "your own graphics, logos and pages, in `DIR`")
	flags.StringVar(&f.Cert, "tls-cert", "", "serve HTTPS with this certificate `FILE`")
	flags.StringVar(&f.Key, "tls-key", "", "the certificate's key `FILE`")
	flags.IntVar(&f.Viewers.MaxClients, "max-clients", limits.Clients, "the most viewers at once")
	durationFlag(flags, &f.MaxDelay, "max-delay", limits.Delay.String(), "the longest delay that a viewer may ask for")
	flags.BoolVar(&f.Viewers.NoCompression, "no-compression", false, "send WebSocket messages uncompressed")
	declareNATS(flags, &f.NATS, natsHelp)
	f.logFlags.declare(flags)
}

// declareControl adds the flags of the commands that have a control room.
func (f *viewerFlags) declareControl(flags *pflag.FlagSet) {
	flags.StringVar(&f.Access.Key, "control-key", "", "the `SECRET` that steers the show and makes rulings (default: that of the data folder)")
	// Whoever double-clicks the program on Windows has no way to give a flag, or to ask for the key.
	flags.BoolVar(&f.open, "open", mousetrap.StartedByExplorer(), "open the control room in your browser")
}

func (f *viewerFlags) widen(addr listen.Address) listen.Address {
	if f.lan {
		return addr.Everywhere()
	}
	return addr
}

// run starts the daemon, and prints what to open once it listens.
func (f *viewerFlags) run(ctx context.Context, title string, source daemon.Source) error {
	if (f.Cert == "") != (f.Key == "") {
		return usagef("--tls-cert and --tls-key go together")
	}
	if f.Viewers.MaxClients < 1 {
		return usagef("--max-clients is %d; use 1 or more", f.Viewers.MaxClients)
	}
	if f.Access.Key != "" && f.Access.Key == f.Access.Token {
		return usagef("--control-key is the same as --token, which every viewer can read; use another")
	}
	readNATSEnvironment(&f.NATS)
	f.Version, f.Log, f.HTTP = version, f.logger(), f.widen(f.HTTP)
	f.Ready = func(started daemon.Started) { f.greet(title, started, source) }
	return daemon.Run(ctx, f.Config, source)
}

// greet prints where to send and what to open.
func (f *viewerFlags) greet(title string, started daemon.Started, source daemon.Source) {
	addr, key, secure, query := started.HTTP, started.Key, "", ""
	if f.Cert != "" {
		secure = "s"
	}
	if f.Access.Token != "" {
		query = "?token=YOUR_TOKEN"
	}
	host := addr.Dial()
	if addr.Host == "" || addr.Wildcard() {
		host = net.JoinHostPort("localhost", strconv.Itoa(int(addr.Port)))
	}
	page := func(host, path string) string { return "http" + secure + "://" + host + path + query }
	printedKey, keyHint := f.keyToPrint(started)
	control := func(host, key string) string {
		return "http" + secure + "://" + host + "/control?key=" + url.QueryEscape(key)
	}
	home := page(host, "/")
	if _, isReplay := source.(*daemon.Replay); isReplay && printedKey == key {
		// The home page has the replay's controls.
		home = "http" + secure + "://" + host + "/?key=" + url.QueryEscape(key) + strings.Replace(query, "?", "&", 1)
	}
	sending := append(sendingLines(source), [2]string{"Open", home})
	if key != "" {
		sending = append(sending, [2]string{"Control room", control(host, printedKey)})
		if keyHint != "" {
			sending = append(sending, [2]string{"Control key", keyHint})
		}
		if f.open {
			go f.openInBrowser(control(host, key))
		}
	}
	sending = append(sending,
		[2]string{"Program for OBS", page(host, "/overlay/program")},
		[2]string{"Tower for OBS", page(host, "/overlay/tower")},
		[2]string{"WebSocket", "ws" + secure + "://" + host + "/ws" + query})
	for _, lan := range addr.FromLAN() {
		sending = append(sending, [2]string{"From another device", page(lan, "/")})
		if key != "" {
			sending = append(sending, [2]string{"Control from tablet", control(lan, printedKey)})
		}
	}
	if started.DataFolder != "" {
		sending = append(sending, [2]string{"Data folder", started.DataFolder})
	} else if started.NotKept != "" {
		sending = append(sending, [2]string{"Nothing is kept", started.NotKept})
	}
	text := fmt.Sprintf("racefeedd %s: %s\n", version, title)
	for _, line := range sending {
		text += fmt.Sprintf("  %-21s%s\n", line[0], line[1])
	}
	fmt.Print(text, "Ctrl-C stops it.\n")
}

// keyToPrint keeps the control key out of output that may be stored, unless there is no other way to learn it.
func (f *viewerFlags) keyToPrint(started daemon.Started) (key, hint string) {
	const hidden = "YOUR_KEY"
	toJournal, _ := journal.StdoutIsJournalStream()
	switch {
	case started.KeySource == daemon.KeyGiven:
		return hidden, ""
	case isatty.IsTerminal(os.Stdout.Fd()) || isatty.IsCygwinTerminal(os.Stdout.Fd()):
		return started.Key, ""
	case started.KeySource == daemon.KeyInFolder && f.Data.Named:
		return hidden, `run: racefeedd key --record "` + f.Data.Dir + `"`
	case started.KeySource == daemon.KeyInFolder:
		return hidden, "run: racefeedd key"
	case toJournal:
		return hidden, "choose one with --control-key"
	}
	return started.Key, ""
}

func (f *viewerFlags) openInBrowser(link string) {
	// A browser's own messages may quote the link, and so the key.
	browser.Stdout, browser.Stderr = nil, nil
	if browser.OpenURL(link) != nil {
		f.Log.Warn("no browser could be started; open the control room's link yourself")
	}
}
