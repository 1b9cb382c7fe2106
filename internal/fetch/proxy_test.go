package fetch

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// The tests' proxies lead to one loopback server, whatever they are asked for.

// splice joins a client, whose bytes come through from, to a server.
func splice(client net.Conn, from io.Reader, server *httptest.Server) {
	defer client.Close()
	upstream, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		return
	}
	go func() {
		defer upstream.Close()
		_, _ = io.Copy(upstream, from)
	}()
	_, _ = io.Copy(client, upstream)
}

// connectProxy tunnels for the user me with the password pass.
func connectProxy(server *httptest.Server, tunnels *atomic.Int64) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Header.Get("Proxy-Authorization") != "Basic bWU6cGFzcw==" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		tunnels.Add(1)
		if conn, buffered, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
			splice(conn, buffered, server)
		}
	}
}

// socksProxy does the same by RFC 1928 and 1929, for IPv4 addresses.
func socksProxy(t *testing.T, server *httptest.Server, tunnels *atomic.Int64) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	serve := func(conn net.Conn) {
		defer conn.Close()
		in := bufio.NewReader(conn)
		counted := func(skip int) string {
			_, _ = in.Discard(skip)
			length, _ := in.ReadByte()
			text := make([]byte, length)
			_, _ = io.ReadFull(in, text)
			return string(text)
		}
		counted(1) // the methods on offer
		_, _ = conn.Write([]byte{5, 2})
		if counted(1)+":"+counted(0) != "me:pass" {
			_, _ = conn.Write([]byte{1, 1})
			return
		}
		_, _ = conn.Write([]byte{1, 0})
		_, _ = in.Discard(10)
		tunnels.Add(1)
		_, _ = conn.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
		splice(conn, in, server)
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	return listener.Addr().String()
}

func TestTunnelsOfEachKind(t *testing.T) {
	secure := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ok("page"+r.Header.Get("Proxy-Authorization"))(w, r)
	}))
	t.Cleanup(secure.Close)
	var tunnels atomic.Int64
	plain, encrypted := httptest.NewServer(connectProxy(secure, &tunnels)), httptest.NewTLSServer(connectProxy(secure, &tunnels))
	t.Cleanup(plain.Close)
	t.Cleanup(encrypted.Close)
	roots := x509.NewCertPool()
	roots.AddCert(secure.Certificate())

	for scheme, address := range map[string]string{
		"http": plain.Listener.Addr().String(), "https": encrypted.Listener.Addr().String(), "socks5": socksProxy(t, secure, &tunnels),
	} {
		t.Run(scheme, func(t *testing.T) {
			as := func(user string) *Client {
				client := newClient(t, func(s *Settings) { s.Proxy = scheme + "://" + user + "@" + address })
				client.guard.proxied.TLSClientConfig = &tls.Config{RootCAs: roots}
				return client
			}
			tunnels.Store(0)
			client := as("me:pass")
			wantFailure(t, client, Request{URL: secure.URL}, "private address")
			if tunnels.Load() != 0 {
				t.Error("a refused link reached the proxy")
			}
			if wantBody(t, client, secure.URL, "page"); tunnels.Load() == 0 {
				t.Error("the proxy was passed by")
			}
			message := mustFail(t, as("me:wrong"), Typed(secure.URL), "connection").Error()
			if !strings.Contains(message, "through the proxy "+address) || strings.Contains(message, "wrong") {
				t.Errorf("a wrong password gives %q", message)
			}
		})
	}
}
