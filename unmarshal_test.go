package websift_test

import (
	"encoding/json"
	"fmt"
	"log"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/websift/websift"
)

func ExampleRecord_Unmarshal() {
	template := websift.MustCompile(`
		<h1><variable name=title></h1>
		<p><variable name=released><br><variable name=runtime></p>
		<repeated name=cast><li><b><variable name=actor></b><variable name=role></repeated>`)
	record, err := template.Match(websift.Page{HTML: []byte(`
		<h1>A Winter for Clocks</h1>
		<p>9 January 1974<br>141 min</p>
		<li><b>Zoë Marchbanks</b> Liesl`)})
	if err != nil {
		log.Fatal(err)
	}

	var film struct {
		Title    string
		Released time.Time
		Minutes  int `sift:"runtime"`
		Cast     []struct{ Actor, Role string }
	}
	if err := record.Unmarshal(&film); err != nil {
		log.Fatal(err)
	}
	fmt.Println(film.Title, film.Released.Year(), film.Minutes, film.Cast)
	// Output: A Winter for Clocks 1974 141 [{Zoë Marchbanks Liesl}]
}

func TestUnmarshalConverts(t *testing.T) {
	type Embedded struct{ ListPrice float64 }
	type all struct {
		Embedded
		Cost          websift.Price
		Count, Absent *uint8
		Host          netip.Addr
		Facts         map[string]int
		Anything      any
		Skipped       string `sift:"-"`
		Unknown       string
	}
	record := websift.Record{Fields: map[string]any{
		"list_price": websift.Price{Amount: "9.50", Currency: "EUR"}, "cost": "£3.10", "count": json.Number("7"), "absent": nil,
		"host": "192.0.2.1", "facts": map[string]any{"floors": "3"}, "anything": []any{"x"}, "skipped": "x",
	}}
	got := all{Absent: new(uint8(1))}
	if err := record.Unmarshal(&got); err != nil {
		t.Fatal(err)
	}
	want := all{
		Embedded: Embedded{9.5}, Cost: websift.Price{Amount: "3.10", Currency: "GBP"}, Count: new(uint8(7)),
		Host: netip.MustParseAddr("192.0.2.1"), Facts: map[string]int{"floors": 3}, Anything: []any{"x"},
	}
	if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b netip.Addr) bool { return a == b })); diff != "" {
		t.Error(diff)
	}
}

func TestUnmarshalRefusesWhatWouldBeWrong(t *testing.T) {
	record := websift.Record{Fields: map[string]any{"n": json.Number("300.5"), "list": []any{"a"}, "day": "01/02/2024"}}
	for want, target := range map[string]any{
		"needs a pointer":      struct{}{},
		`cannot store "300.5"`: &struct{ N int }{},
		"cannot store a list":  &struct{ List string }{},
		"list: item 1":         &struct{ List []int }{},
		"day: ":                &struct{ Day time.Time }{},
		`asks for the field "m"`: &struct {
			N int `sift:"m"`
		}{},
	} {
		if err := record.Unmarshal(target); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestUnmarshalKeepsTheTimeOfDay(t *testing.T) {
	var got struct{ At time.Time }
	err := websift.Record{Fields: map[string]any{"at": "2024-01-31T23:30:00-05:00"}}.Unmarshal(&got)
	if want := time.Date(2024, 2, 1, 4, 30, 0, 0, time.UTC); err != nil || !got.At.Equal(want) {
		t.Errorf("got %v, %v; want %v", got.At, err, want)
	}
}
