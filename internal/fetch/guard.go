package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

var errPrivate = errors.New("refused: a private address that you did not type (--allow-private permits it)")

// A guard sends requests, and keeps those that a public page caused away from
// private addresses. It judges the address being dialled rather than the name,
// so a name that changes its answer gains nothing.
type guard struct {
	// Each has its own pool: a guarded request must not find a connection
	// that a trusted one opened.
	open, guarded, proxied *http.Transport

	proxy     func(*http.Request) (*url.URL, error)
	isPrivate func(netip.AddrPort) bool
	lookup    func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

func newGuard(proxy func(*http.Request) (*url.URL, error)) *guard {
	guardian := ssrf.New()
	g := &guard{
		proxy:  proxy,
		lookup: net.DefaultResolver.LookupNetIP,
		isPrivate: func(target netip.AddrPort) bool {
			return guardian.SafeAddr(embeddedIPv4(target.Addr())) != nil
		},
	}
	g.open = newTransport(&net.Dialer{}, nil)
	g.guarded = newTransport(&net.Dialer{Control: g.checkDial}, nil)
	g.proxied = newTransport(&net.Dialer{}, proxy)
	return g
}

func newTransport(dialer *net.Dialer, proxy func(*http.Request) (*url.URL, error)) *http.Transport {
	return &http.Transport{
		Proxy:                  proxy,
		DialContext:            dialer.DialContext,
		ForceAttemptHTTP2:      true,
		DisableCompression:     true, // readBody does it, under the size limit
		MaxIdleConns:           512,
		MaxIdleConnsPerHost:    128,
		IdleConnTimeout:        90 * time.Second,
		TLSHandshakeTimeout:    2 * time.Minute, // a handshake outlives the request that gave up on it
		MaxResponseHeaderBytes: 1 << 20,
		ReadBufferSize:         16 << 10,
	}
}

// embeddedIPv4 unwraps an IPv4 address that is written as IPv6, as all of them
// are on a network with NAT64.
func embeddedIPv4(ip netip.Addr) netip.Addr {
	if ssrf.IPv6NAT64Prefix.Contains(ip) {
		octets := ip.As16()
		return netip.AddrFrom4([4]byte(octets[12:]))
	}
	return ip.Unmap()
}

// checkDial runs after the name is resolved and before any packet is sent.
func (g *guard) checkDial(_, address string, _ syscall.RawConn) error {
	if target, err := netip.ParseAddrPort(address); err != nil || g.isPrivate(target) {
		return errPrivate
	}
	return nil
}

// send makes one request, and reports whether a private address answered.
func (g *guard) send(request *http.Request, allowPrivate bool) (response *http.Response, private bool, err error) {
	proxy, err := g.proxy(request)
	switch {
	case err != nil:
		return nil, false, err
	case proxy != nil:
		some, all := g.resolvesPrivate(request.Context(), request.URL)
		if some && !allowPrivate {
			return nil, false, errPrivate
		}
		if target := request.URL; target.Opaque != "" && target.Scheme == "http" && strings.HasPrefix(proxy.Scheme, "http") {
			target.Opaque = "//" + target.Host + target.Opaque // such a proxy is sent the whole address
		}
		if response, err = g.proxied.RoundTrip(request); err != nil {
			err = fmt.Errorf("through the proxy %s: %w", proxy.Host, err)
		}
		return response, all, err
	case !allowPrivate:
		response, err = g.guarded.RoundTrip(request)
		return response, false, err
	}
	trace := &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		peer, ok := info.Conn.RemoteAddr().(*net.TCPAddr)
		private = ok && g.isPrivate(peer.AddrPort())
	}}
	response, err = g.open.RoundTrip(request.WithContext(httptrace.WithClientTrace(request.Context(), trace)))
	return response, private, err
}

// resolvesPrivate judges a host that a proxy will dial, by whether some or all
// of its addresses are private. A name that only the proxy can resolve counts
// as public: on many networks that is every public name.
func (g *guard) resolvesPrivate(ctx context.Context, target *url.URL) (some, all bool) {
	host := strings.TrimSuffix(target.Hostname(), ".")
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return true, true
	}
	var ips []netip.Addr
	if ip, err := netip.ParseAddr(host); err == nil {
		ips = append(ips, ip)
	} else {
		ips, _ = g.lookup(ctx, "ip", host)
	}
	public := slices.DeleteFunc(slices.Clone(ips), func(ip netip.Addr) bool {
		return g.isPrivate(netip.AddrPortFrom(ip, 0))
	})
	some = len(public) < len(ips)
	return some, some && len(public) == 0
}

func (g *guard) close() {
	g.open.CloseIdleConnections()
	g.guarded.CloseIdleConnections()
	g.proxied.CloseIdleConnections()
}
