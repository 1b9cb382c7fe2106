package server

import (
	"net/http"
	"testing"
)

const report = `<h1>Rain</h1><p>It rained on <a href="/days">most days</a> of the spring, and the river rose.</p>
<table><tr><th>Town<th>May<tr><td>Orle<td>41</table>`

func TestRead(t *testing.T) {
	f := start(t, Config{})
	reading := f.post(http.StatusOK, "/api/v1/read", object{"html": report, "url": "https://example.com/rain", "data": true})
	expect(t, reading.at("title"), "Rain")
	expectIn(t, reading.at("text"), "[most days](https://example.com/days)")
	expectIn(t, f.post(http.StatusOK, "/api/v1/read?plain=true", report, "Content-Type", "text/html").at("text"), "on most days of")
	expectIn(t, f.post(http.StatusOK, "/api/v1/read", object{"html": "<div id=app></div>"}).at("warnings", 0), "no content")
	f.post(http.StatusBadRequest, "/api/v1/read", object{"url": "https://example.com/rain"})
}

func TestTables(t *testing.T) {
	f := start(t, Config{})
	expect(t, f.post(http.StatusOK, "/api/v1/tables", object{"html": report, "table": 1}).at("tables", 0, "rows", 0, 1), "41")
	expectIn(t, f.post(http.StatusOK, "/api/v1/tables?table=snow", report, "Content-Type", "text/html").at("warnings", 0), "no table is")
	f.post(http.StatusBadRequest, "/api/v1/tables", object{"html": report, "table": true})
}
