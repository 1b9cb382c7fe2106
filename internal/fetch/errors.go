package fetch

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A Cause is a kind of failure, spelled as a crawl's summary shows it.
type Cause string

// The causes of an Error.
const (
	BadURL            Cause = "bad address"
	Disallowed        Cause = "robots.txt"
	RobotsUnreachable Cause = "robots.txt unreachable"
	PrivateAddress    Cause = "private address"
	DNS               Cause = "DNS"
	Connection        Cause = "connection"
	TLS               Cause = "TLS"
	Timeout           Cause = "timeout"
	Status            Cause = "HTTP status"
	Redirects         Cause = "too many redirects"
	Vetoed            Cause = "redirect not followed"
	TooLarge          Cause = "too large"
	BadEncoding       Cause = "bad compression"
	NotAPage          Cause = "not a page"
	Browser           Cause = "browser"
	Unavailable       Cause = "site unavailable"
	SignIn            Cause = "sign-in page"
	CutShort          Cause = "cut short"
)

// An Error says why an address could not be fetched.
type Error struct {
	// URL is the address that failed: after a redirect, not the one asked for.
	URL   string
	Cause Cause
	// Status is the server's answer, where that was the failure.
	Status int
	// RetryAfter is how long the server asked to be left alone, or 0.
	RetryAfter time.Duration
	Err        error
}

func (e *Error) Error() string { return e.URL + ": " + e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

// Temporary reports whether the same request may succeed later.
func (e *Error) Temporary() bool {
	switch e.Cause {
	case Connection, Timeout, RobotsUnreachable, Unavailable, SignIn, CutShort:
		return true
	case DNS:
		var dns *net.DNSError
		return errors.As(e.Err, &dns) && !dns.IsNotFound
	case Status:
		return e.Status == http.StatusRequestTimeout || e.Status == http.StatusTooManyRequests ||
			e.Status >= 500 && e.Status != http.StatusNotImplemented && e.Status != http.StatusHTTPVersionNotSupported
	}
	return false
}

// CauseOf gives the label under which a summary counts an error, such as
// "timeout" or "HTTP 404". Errors that are not from this package are "other".
func CauseOf(err error) string {
	failure, ok := errors.AsType[*Error](err)
	switch {
	case !ok:
		return "other"
	case failure.Cause == Status:
		return "HTTP " + strconv.Itoa(failure.Status)
	}
	return string(failure.Cause)
}

func fail(address string, cause Cause, format string, args ...any) *Error {
	return &Error{URL: address, Cause: cause, Err: fmt.Errorf(format, args...)}
}

// statusError leaves out the server's own reason phrase, which could hold anything.
func statusError(address string, status int, retryAfter time.Duration) *Error {
	text := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))
	if status == http.StatusProxyAuthRequired {
		text += "; give the proxy's name and password as user:password@ in its URL"
	}
	if retryAfter > 0 {
		text += fmt.Sprintf("; the server asks for a pause of %v", retryAfter.Round(time.Second))
	}
	return &Error{URL: address, Cause: Status, Status: status, RetryAfter: retryAfter, Err: errors.New(text)}
}

// networkError classifies what a transport returned.
func networkError(address string, err error) *Error {
	var (
		dns         *net.DNSError
		certificate *tls.CertificateVerificationError
		notTLS      tls.RecordHeaderError
		network     net.Error
	)
	cause := Connection
	switch {
	case errors.Is(err, errPrivate):
		cause, err = PrivateAddress, errPrivate
	case errors.As(err, &dns):
		cause, err = DNS, dns
	case errors.As(err, &certificate), errors.As(err, &notTLS):
		cause = TLS
	case errors.As(err, &network) && network.Timeout():
		cause = Timeout
	}
	return &Error{URL: address, Cause: cause, Err: err}
}

// WithoutAddress words an error for a message that already names the address
// asked for. One that arose after a redirect keeps its own.
func WithoutAddress(err error, asked string) error {
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	if to, bad := parseAddress("", asked); bad != nil || to.text == failure.URL {
		return unaddressed{failure}
	}
	return fmt.Errorf("redirected to %w", err)
}

// unaddressed is an Error whose message leaves out the address.
type unaddressed struct{ failure *Error }

func (u unaddressed) Error() string { return u.failure.Err.Error() }
func (u unaddressed) Unwrap() error { return u.failure }

// IsMissing reports whether err is a server's word that a page is not there.
func IsMissing(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && (failure.Status == http.StatusNotFound || failure.Status == http.StatusGone)
}

// IsDeadLink reports whether err says that an address leads to no page, now or later.
func IsDeadLink(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		return false
	}
	return IsMissing(err) || failure.Cause == DNS && !failure.Temporary() || failure.Cause == Disallowed || failure.Cause == NotAPage
}

// IsTemporary reports whether err is a failure that may pass.
func IsTemporary(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Temporary()
}
