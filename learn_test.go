package websift_test

import (
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/websift/websift"
)

func seedPacket(name, days, depth string) websift.Page {
	return websift.Page{HTML: fmt.Appendf(nil,
		`<nav><a href=/>Tinker Yard</a></nav><h1>%s</h1><dl><dt>Days:</dt><dd>%s</dd><dt>Depth:</dt><dd>%s</dd></dl>`, name, days, depth)}
}

func ExampleLearnExamples() {
	template, _, err := websift.LearnExamples(websift.Example{
		Page:   seedPacket("Radish", "25", "1 cm"),
		Fields: map[string]any{"name": "Radish", "days": 25},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(template)

	record, err := template.Match(seedPacket("Carrot", "70", "2 cm"))
	fmt.Println(record.Fields, err)
	// Output:
	// <segment>Days:</dt><dd><variable name=days inner type=number note=25></segment>
	// <segment><h1><variable name=name inner note=Radish></segment>
	// map[days:70 name:Carrot] <nil>
}

func ExampleLearn() {
	template, _, err := websift.Learn(
		seedPacket("Radish", "25", "1 cm"),
		seedPacket("Cress", "10", "5 mm"),
		seedPacket("Lettuce", "50", "3 mm"),
	)
	if err != nil {
		log.Fatal(err)
	}
	record, err := template.Match(seedPacket("Carrot", "70", "2 cm"))
	fmt.Println(record.Fields["days"], err)
	// Output: 70 <nil>
}

func TestLearnExamplesReportsWhatItLoses(t *testing.T) {
	type packet struct {
		Name  string `json:"name"`
		Depth string `json:"depth"`
	}
	_, report, err := websift.LearnExamples(
		websift.Example{Page: seedPacket("Radish", "25", "1 cm"), Fields: packet{"Radish", "11 cm"}},
		websift.Example{Page: seedPacket("Cress", "10", "5 mm")},
	)
	want := `{[{name 2 Radish}] [depth] [page 1: depth: "11 cm" is not on the page; the nearest text is "1 cm"] []}`
	if got := fmt.Sprint(report); got != want || err != nil {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestLearnErrors(t *testing.T) {
	radish := seedPacket("Radish", "25", "1 cm")
	if _, _, err := websift.Learn(websift.Page{HTML: []byte("<p>Gone")}); !errors.Is(err, websift.ErrNotLearned) {
		t.Errorf("a bare page: got %v", err)
	}
	if _, _, err := websift.LearnExamples(websift.Example{Page: radish, Fields: map[string]string{"name": "Kale"}}); !errors.Is(err, websift.ErrNotLearned) {
		t.Errorf("a value that is not there: got %v", err)
	}
	if _, _, err := websift.LearnExamples(websift.Example{Page: radish, Fields: "Radish"}); err == nil || !strings.Contains(err.Error(), "map or a struct") {
		t.Errorf("fields of the wrong kind: got %v", err)
	}
}
