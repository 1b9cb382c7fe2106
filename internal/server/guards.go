package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"runtime/debug"
	"strings"
	"time"

	"github.com/websift/websift/internal/page"
)

// maxWait is how long a request waits for a slot, unless the time limit is shorter.
const maxWait = 5 * time.Second

func checkToken(token string) error {
	if token != "" && len(token) < minTokenLength {
		return fmt.Errorf("the token is too short to be safe: use at least %d characters", minTokenLength)
	}
	if strings.ContainsFunc(token, func(r rune) bool { return r < '!' || r > '~' }) {
		return errors.New("the token must be one word of ASCII letters, digits and punctuation")
	}
	return nil
}

func isLoopbackHost(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

func setSafetyHeaders(header http.Header) {
	// Only product images come from elsewhere.
	header.Set("Content-Security-Policy",
		"default-src 'self'; img-src 'self' http: https:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-store")
}

// authorised asks for the token or, where there is none, keeps other sites'
// pages from using the visitor's browser to make this server work or fetch.
func (s *Server) authorised(next http.Handler) http.Handler {
	want := sha256.Sum256([]byte(s.config.Token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		challenge := "Bearer"
		// Feed readers can only send a password.
		if r.URL.Path == feedPath {
			challenge = `Basic realm="websift"`
			if _, password, ok := r.BasicAuth(); ok {
				scheme, token = "Bearer", password
			}
		}
		got := sha256.Sum256([]byte(strings.TrimSpace(token)))
		switch {
		case s.config.Token == "" && isCrossOrigin(r):
			writeError(w, http.StatusForbidden, "requests from other sites' pages are refused")
		case s.config.Token != "" && (subtle.ConstantTimeCompare(got[:], want[:]) == 0 || !strings.EqualFold(scheme, "Bearer")):
			w.Header().Set("WWW-Authenticate", challenge)
			writeError(w, http.StatusUnauthorized, `send the server's token in the header "Authorization: Bearer TOKEN"`)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isCrossOrigin applies the standard check to reads too, since one may fetch.
func isCrossOrigin(r *http.Request) bool {
	asWrite := *r
	asWrite.Method = http.MethodPost
	return http.NewCrossOriginProtection().Check(&asWrite) != nil
}

// limited runs a route within the limits on size, concurrency and time.
func (s *Server) limited(route route) http.Handler {
	work := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		wait := time.NewTimer(min(maxWait, s.config.Timeout/2))
		defer wait.Stop()
		select {
		case route.slots <- struct{}{}:
		case <-r.Context().Done():
			return
		case <-wait.C:
			w.Header().Set("Retry-After", "1")
			writeError(w, http.StatusTooManyRequests, "the server is at its limit of requests at once (--concurrency); try again")
			return
		}
		// Work that cannot be interrupted outlives its time limit, and keeps
		// its slot until it ends.
		defer func() { <-route.slots }()
		defer func() {
			if cause := recover(); cause != nil {
				s.fail(w, route, fmt.Errorf("%v\n%s", cause, debug.Stack()))
			}
		}()
		answer, err := route.answer(r)
		switch feed, isFeed := answer.(*atomFeed); {
		case err == nil && isFeed:
			feed.write(w)
		case err == nil:
			writeJSON(w, http.StatusOK, answer)
		case errors.Is(r.Context().Err(), context.DeadlineExceeded):
			writeError(w, http.StatusServiceUnavailable, s.tooLong())
		case r.Context().Err() == nil:
			s.fail(w, route, err)
		}
	})
	timed := http.TimeoutHandler(work, s.config.Timeout, fmt.Sprintf("{\"error\":%q}\n", s.tooLong()))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength > s.config.MaxBody {
			s.fail(w, route, &http.MaxBytesError{})
			return
		}
		w.Header().Set("Content-Type", jsonType)
		r.Body = http.MaxBytesReader(nil, r.Body, s.config.MaxBody)
		timed.ServeHTTP(w, r)
	})
}

func (s *Server) tooLong() string {
	return fmt.Sprintf("the request took longer than %v (--timeout)", s.config.Timeout)
}

// fail tells the caller what they can mend, and only the operator the rest.
func (s *Server) fail(w http.ResponseWriter, route route, err error) {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		writeError(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than %s (--max-body)", page.FormatSize(s.config.MaxBody)))
	} else if refusal, ok := errors.AsType[*refusal](err); ok {
		writeError(w, refusal.status, refusal.Error())
	} else {
		s.config.Warn(fmt.Sprintf("%s: %v", route.pattern, err))
		writeError(w, http.StatusInternalServerError, "the server failed; its log has the cause")
	}
}
