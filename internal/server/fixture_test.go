package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

const (
	testToken  = "a-token-only-for-tests"
	markupName = `<img src=x onerror="document.title='ran'"> <b>Teapot</b> & "Co"`
)

func TestMain(m *testing.M) { storetest.Main(m) }

// A fixture is a running server.
type fixture struct {
	t      *testing.T
	server *Server
	url    string
}

// start serves a configuration, on a new SQLite file unless it has a database.
func start(t *testing.T, config Config) *fixture {
	t.Helper()
	if config.DB == nil {
		config.DB = storetest.Open(t, storetest.SQLite(t))
	}
	s, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	listening := httptest.NewServer(s)
	t.Cleanup(listening.Close)
	return &fixture{t, s, listening.URL}
}

// stock stores two shops' products, with a change of price. Product 1 has an image.
func (f *fixture) stock() *fixture {
	offer := func(shop string, day int, p record.Product) {
		if p.URL == "" {
			p.URL = "https://" + shop + "/" + strings.ReplaceAll(p.Name, " ", "-")
		}
		visit := store.Visit{Source: p.URL, URL: "https://" + shop + "/", At: time.Date(2026, 3, day, 12, 0, 0, 0, time.UTC)}
		storetest.Write(f.t, f.server.config.DB, func(tx *store.Tx) error {
			_, err := tx.SaveProducts(f.t.Context(), visit, []record.Product{p})
			return err
		})
	}
	offer("one.example", 1, record.Product{Name: "Orlo WH-1000XM5", Price: "379.00", Currency: "EUR", Image: f.url + "/assets/icon.svg"})
	offer("one.example", 9, record.Product{Name: "Orlo WH-1000XM5", Price: "349.00", ListPrice: "379.00", Currency: "EUR"})
	offer("two.example", 5, record.Product{Name: "Orlo WH1000XM5 Headphones", Price: "299.90", Currency: "EUR"})
	offer("one.example", 5, record.Product{Name: "Iron Kettle", Price: "45.00", Currency: "EUR"})
	offer("two.example", 5, record.Product{Name: "Glass Kettle", Price: "19.50", Currency: "EUR"})
	offer("two.example", 5, record.Product{Name: "Tetsubin Kettle", Price: "30", Currency: "JPY"})
	offer("two.example", 5, record.Product{
		Name: markupName, Brand: "<i>Brand</i>", Price: "12.00", Currency: "EUR",
		URL: "javascript:document.title='ran'", Image: "javascript:document.title='ran'",
	})
	return f
}

// A reply is an answer of the API.
type reply struct {
	status int
	header http.Header
	body   []byte
}

// at follows keys and indexes into the body, and prints what is there.
func (r reply) at(path ...any) string {
	var value any
	if err := json.Unmarshal(r.body, &value); err != nil {
		return err.Error()
	}
	for _, step := range path {
		switch inner := value.(type) {
		case map[string]any:
			value = inner[fmt.Sprint(step)]
		case []any:
			if index, ok := step.(int); ok && index < len(inner) {
				value = inner[index]
			} else {
				value = nil
			}
		}
	}
	return fmt.Sprint(value)
}

// call sends a request with headers given as name, value, …, checks its status,
// and holds the answer against the OpenAPI description. A body that is not a
// string is sent as JSON.
func (f *fixture) call(status int, method, path string, body any, headers ...string) reply {
	f.t.Helper()
	text, isText := body.(string)
	if !isText && body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			f.t.Fatal(err)
		}
		text = string(encoded)
	}
	request, err := http.NewRequestWithContext(f.t.Context(), method, f.url+path, strings.NewReader(text))
	if err != nil {
		f.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		f.t.Fatal(err)
	}
	defer response.Body.Close()
	answer := reply{status: response.StatusCode, header: response.Header}
	if answer.body, err = io.ReadAll(response.Body); err != nil {
		f.t.Fatal(err)
	}
	if answer.status != status {
		f.t.Fatalf("%s %s: status %d, want %d: %s", method, path, answer.status, status, bytes.TrimSpace(answer.body))
	}
	_, pattern := f.server.mux.Handler(request)
	checkAgainstDescription(f.t, pattern, answer)
	return answer
}

func (f *fixture) get(status int, path string, headers ...string) reply {
	f.t.Helper()
	return f.call(status, http.MethodGet, path, nil, headers...)
}

func (f *fixture) post(status int, path string, body any, headers ...string) reply {
	f.t.Helper()
	return f.call(status, http.MethodPost, path, body, headers...)
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func expectIn(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("%q lacks %q", got, part)
	}
}
