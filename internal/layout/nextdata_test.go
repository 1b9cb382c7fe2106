package layout

import (
	"strings"
	"testing"

	"github.com/websift/websift/internal/page"
)

func TestNextPageOfAJSONAnswer(t *testing.T) {
	const api = "https://jobs.example/api"
	for _, c := range [][3]string{
		{"", `"next": "/api?page=2"`, "?page=2"},
		{"?page=6", `"next": null, "count": 47, "total": 47`, ""},
		{"", `"_links": {"self": {"href": "/api"}, "next": {"href": "?p=2"}}`, "?p=2"},
		{"", `"links": [{"rel": "self", "href": "/api"}, {"rel": "next", "href": "/api?p=2"}]`, "?p=2"},
		{"?q=a%20b", `"meta": {"next_cursor": "c/2="}`, "?q=a%20b&cursor=c%2F2%3D"},
		{"?cursor=a", `"cursor": "a", "next": "b"`, "?cursor=b"},
		{"", `"nextPageToken": "t"`, "?pageToken=t"},
		{"", `"pageInfo": {"endCursor": "e", "hasNextPage": true}`, "?after=e"},
		{"?after=d", `"pageInfo": {"endCursor": "e", "hasNextPage": false}`, ""},
		{"", `"next_page": 2`, "?page=2"},
		{"", `"has_more": true`, "?starting_after=8"},
		{"", `"page": 1, "total_pages": 2`, "?page=2"},
		{"?page=2", `"page": 2, "total_pages": 2`, ""},
		{"?limit=2", `"skip": 0, "limit": 2, "total": 3`, "?limit=2&skip=2"},
		{"?offset=2", `"total": 4`, ""},
		{"", `"name": "Jobs"`, ""},
	} {
		p, err := page.New(api, api+c[0], []byte(`{"results": [{"id": 7, "next": "/job/8"}, {"id": 8}], `+c[1]+"}"), "application/json")
		if err != nil {
			t.Fatal(err)
		}
		if _, got := Read(p).NextPage(); strings.TrimPrefix(got, api) != c[2] {
			t.Errorf("%s %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
