package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// obsSite is the origin of a local file in OBS.
const obsSite = "http://absolute"

// Access says who may ask.
type Access struct {
	// Token, if set, is needed for all race data.
	Token string
	// Sites are further websites whose pages may connect, as ParseOrigin gives them.
	Sites []string
	// Loopback says that the daemon listens on this machine only. A request
	// for any other host has then come by DNS rebinding.
	Loopback bool
	// Key is the control key, which an edge lacks. KeyAdvice tells whoever lacks it how to get it.
	Key, KeyAdvice string
}

// ParseSite reads a value of --allow-origin: a website, "null" or "*".
func ParseSite(s string) (string, error) {
	if s == "*" || s == "null" {
		return s, nil
	}
	u, err := url.Parse(strings.ToLower(s))
	if err != nil || u.Scheme == "" || (u.Host == "" && u.Scheme != "file") {
		return "", fmt.Errorf("%q is not an origin such as https://example.com, null or *", s)
	}
	// Browsers leave out the default port.
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme]), nil
}

// checker applies Access, and keeps the account of what it refuses.
type checker struct {
	Access
	log *zap.Logger
	now func() time.Time

	mu       sync.Mutex
	refusals map[string]uint64
	sites    []state.RefusedOrigin
	loggedAt time.Time
	tokens   tokenRefusals
}

func (c *checker) hasToken(r *http.Request) bool { return gives(r, c.Token, "token") }

// gives reports whether a request has a secret, as its bearer or in a parameter.
// It compares digests, so that not even the secret's length shows in the timing.
func gives(r *http.Request, secret, parameter string) bool {
	if secret == "" {
		return false
	}
	want := sha256.Sum256([]byte(secret))
	matches := func(given string) bool {
		got := sha256.Sum256([]byte(given))
		return subtle.ConstantTimeCompare(got[:], want[:]) == 1
	}
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return (strings.EqualFold(scheme, "Bearer") && matches(strings.TrimSpace(bearer))) || matches(r.URL.Query().Get(parameter))
}

// isLocalHost reports whether a host, with or without a port, can only be this machine.
func isLocalHost(hostPort string) bool {
	host := strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostPort}).Hostname()), ".")
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || (err == nil && ip.IsLoopback())
}

// siteHost returns the host and port of a website's origin, or "".
func siteHost(site string) string {
	if u, err := url.Parse(site); err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.User == nil {
		return u.Host
	}
	return ""
}

func isOwnSite(site string, r *http.Request) bool {
	host := siteHost(site)
	return host != "" && strings.EqualFold(host, r.Host)
}

func (c *checker) allowsSite(site string, r *http.Request) bool {
	return site == "" || site == obsSite || isOwnSite(site, r) || isLocalHost(siteHost(site)) ||
		slices.Contains(c.Sites, "*") || slices.Contains(c.Sites, strings.ToLower(site))
}

func (c *checker) checkHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A reverse proxy passes on its own name, which --allow-origin can vouch for.
		vouched := func(site string) bool { return isOwnSite(site, r) }
		if c.Loopback && r.Host != "" && !isLocalHost(r.Host) && !slices.ContainsFunc(c.Sites, vouched) {
			c.refuse(w, "host", http.StatusForbidden, fmt.Sprintf(
				"the Host %q is not this machine; use localhost, or behind a proxy start racefeedd with --allow-origin https://%s", clip(r.Host), clip(r.Host)))
			return
		}
		c.notePage(r)
		next.ServeHTTP(w, r)
	})
}

// checkViewer guards race data.
func (c *checker) checkViewer(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site, trusted := r.Header.Get("Origin"), c.hasToken(r) || c.hasKey(r)
		w.Header().Add("Vary", "Origin")
		if !trusted && !c.allowsSite(site, r) {
			c.refuseSite(w, site)
			return
		}
		if site != "" {
			w.Header().Set("Access-Control-Allow-Origin", site)
		}
		if c.Token != "" && !trusted {
			c.noteRoute(r)
			w.Header().Set("WWW-Authenticate", "Bearer")
			c.refuse(w, "token", http.StatusUnauthorized,
				"the token is missing or wrong; add the value of --token as ?token=, or send it as Authorization: Bearer")
			return
		}
		next.ServeHTTP(w, r)
	})
}

// preflight answers the question that a browser asks before it sends JSON or a secret in a header.
// The question cannot carry that header, so any site that may hold a secret gets leave to try.
// The request itself is then checked as any other is.
func (c *checker) preflight(w http.ResponseWriter, r *http.Request) {
	site := r.Header.Get("Origin")
	w.Header().Add("Vary", "Origin")
	mayHoldSecret := c.Token != "" || c.hasKey(r) || strings.Contains(strings.ToLower(r.Header.Get("Access-Control-Request-Headers")), "authorization")
	if !mayHoldSecret && !c.allowsSite(site, r) {
		c.refuseSite(w, site)
		return
	}
	w.Header().Set("Access-Control-Allow-Origin", site)
	w.Header().Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
	w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type, If-Match, If-None-Match")
	w.Header().Set("Access-Control-Allow-Private-Network", "true")
	w.WriteHeader(http.StatusNoContent)
}

func (c *checker) refuseSite(w http.ResponseWriter, site string) {
	site = clip(site)
	message := fmt.Sprintf("pages from the origin %s may not connect; start racefeedd with --allow-origin %s, or use --token", site, site)
	c.mu.Lock()
	refused := state.RefusedOrigin{Origin: site, Count: 1, Message: message, At: c.now()}
	if i := slices.IndexFunc(c.sites, func(o state.RefusedOrigin) bool { return o.Origin == site }); i >= 0 {
		refused.Count += c.sites[i].Count
		c.sites = slices.Delete(c.sites, i, i+1)
	}
	c.sites = append(c.sites[max(0, len(c.sites)+1-limits.RefusedOrigins):], refused)
	c.mu.Unlock()
	c.refuse(w, "origin", http.StatusForbidden, message)
}

// refuse answers, counts, and logs at most once a second. The message never has the token in it.
func (c *checker) refuse(w http.ResponseWriter, reason string, status int, message string) {
	c.mu.Lock()
	if c.refusals == nil {
		c.refusals = map[string]uint64{}
	}
	c.refusals[reason]++
	if now := c.now(); now.Sub(c.loggedAt) >= time.Second {
		c.loggedAt = now
		c.log.Warn("refused a viewer: " + message)
	}
	c.mu.Unlock()
	fail(w, status, "%s", message)
}

func (c *checker) counts() map[string]uint64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.refusals)
}

func clip(s string) string { return strings.ToValidUTF8(s[:min(len(s), limits.Text)], "") }
