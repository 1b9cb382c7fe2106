package source

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

func TestField(t *testing.T) {
	var answer Answer
	if err := json.Unmarshal([]byte(`{"name": "France", "motto": null, "debt": {"amount": "1.50", "currency": "EUR"},
		"facts": {"Capital:": "Paris", "Area (sq. km)": 643801, "Name": "French Republic", "Flag": "a"}, "more": {"flag": "b"},
		"rivers": [{"name": "Loire", "towns": ["Tours", "Blois"]}, {"name": null}, {"name": "Seine", "towns": ["Rouen"]}]}`), &answer.Fields); err != nil {
		t.Fatal(err)
	}
	s := newFixture(t, nil, "").open()
	for name, want := range map[string]string{
		"name": "France", "NAME": "France", "facts.name": "French Republic", "capital": "Paris", "Area (sq. km)": "643801",
		"motto": "", "motto.text": "", "debt": "1.50 EUR", "debt.amount": "1.50", "more": `{"flag":"b"}`,
		"rivers.name": "Loire|Seine", "rivers.3.name": "Seine", "rivers.4": "", "rivers.towns": "Tours|Blois|Rouen",
	} {
		if value, err := s.Field(answer, name); err != nil || strings.Join(Lines(value), "|") != want {
			t.Errorf("%s: got %v, %v", name, value, err)
		}
	}
	for name, want := range map[string]string{
		"flag": "facts.flag or more.flag", "anthem": "facts.Capital:", "rivers.0": "has name", "towns": "rivers.towns", "rivers.depth": "has name", "": "has name",
	} {
		if _, err := s.Field(answer, name); !errors.Is(err, ErrUnknownField) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
