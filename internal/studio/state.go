package studio

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// paletteSize is the number of field colours in the style sheets.
const paletteSize = 10

// A state is all that the browser shows, apart from the view of one page.
type state struct {
	Pages []pageState `json:"pages"`
	// Sampled says that there are more pages than these.
	Sampled     bool         `json:"sampled"`
	Text        string       `json:"text"`
	Diagnostics []diagnostic `json:"diagnostics"`
	Fields      []fieldState `json:"fields"`
	Tables      []table      `json:"tables"`
	Types       []string     `json:"types"`
	// Undo and Redo name the step that they would take, or are "".
	Undo string `json:"undo"`
	Redo string `json:"redo"`
	// File is where the template is saved, or "". Suggested is a name for it.
	File      string `json:"file"`
	Suggested string `json:"suggested"`
	Unsaved   bool   `json:"unsaved"`
}

type pageState struct {
	Source string `json:"source"`
	// Label is the source without the folder that all pages share.
	Label  string `json:"label"`
	Failed bool   `json:"failed"`
}

type fieldState struct {
	Path string `json:"path"`
	Name string `json:"name"`
	// Kind is "value", "list", "rows" or "keyed".
	Kind   string `json:"kind"`
	Type   string `json:"type"`
	Format string `json:"format"`
	Colour int    `json:"colour"`
	// It has a value in Found Of the pages, or of the items for a field of rows.
	Found int `json:"found"`
	Of    int `json:"of"`
	// Line is where the template first fills it.
	Line int `json:"line"`
}

type diagnostic struct {
	Error   bool   `json:"error"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

func diagnose(err error) diagnostic {
	if d, ok := errors.AsType[*syntax.Diagnostic](err); ok {
		return diagnostic{true, max(d.Pos.Line, 1), max(d.Pos.Column, 1), d.Message, d.Hint}
	}
	return diagnostic{Error: true, Line: 1, Column: 1, Message: err.Error()}
}

func (d diagnostic) String() string {
	return strings.TrimSuffix(fmt.Sprintf("line %d, column %d: %s; %s", d.Line, d.Column, d.Message, d.Hint), "; ")
}

func (s *Session) state() state {
	d, o := s.draft(), s.outcome
	st := state{
		Sampled: s.config.Rest != nil, Text: d.text, Diagnostics: []diagnostic{}, Fields: s.fieldStates(), Tables: s.tables(),
		Types: record.TypeNames, Undo: d.label, File: s.file.path, Suggested: s.suggestedName(), Unsaved: d.text != s.file.text,
	}
	if s.at == 0 {
		st.Undo = ""
	}
	if s.at+1 < len(s.history) {
		st.Redo = s.history[s.at+1].label
	}
	folder := s.sharedFolder()
	for i, sheet := range s.sheets {
		st.Pages = append(st.Pages, pageState{sheet.Source, sheet.Source[len(folder):], o.failed(i)})
	}
	if d.text != d.sound {
		_, _, err := compile(d.text)
		st.Diagnostics = append(st.Diagnostics, diagnose(err))
	} else if o.program != nil {
		for _, warning := range o.program.Warnings() {
			st.Diagnostics = append(st.Diagnostics, diagnose(warning))
			st.Diagnostics[len(st.Diagnostics)-1].Error = false
		}
	}
	return st
}

func (s *Session) sharedFolder() string {
	up := func(path string) string { return path[:strings.LastIndexAny(path, "/"+string(filepath.Separator))+1] }
	folder := s.sheets[0].Source
	for _, sheet := range s.sheets {
		for folder != "" && (!strings.HasPrefix(sheet.Source, folder) || sheet.Source == folder) {
			folder = up(folder[:len(folder)-1])
		}
	}
	return folder
}

func (s *Session) fieldStates() []fieldState {
	fields := []fieldState{}
	uses := usesIn(s.outcome.template.Nodes, "")
	kinds := map[record.Kind]string{
		record.Scalar: "value", record.Followed: "value", record.List: "list", record.Objects: "rows", record.Keyed: "keyed",
	}
	walkShape(s.outcome.shape, "", func(path string, c record.Column) {
		f := fieldState{Path: path, Name: c.Name, Kind: kinds[c.Kind], Type: c.Type.String()}
		f.Found, f.Of = s.outcome.coverage(path)
		if at := slices.IndexFunc(uses, func(u use) bool { return u.path == path }); at >= 0 {
			f.Format, f.Line = uses[at].binding.Format, uses[at].node.Pos.Line
		}
		fields = append(fields, f)
	})
	s.paint(fields)
	return fields
}

// paint gives a new field the least used colour. The others keep theirs.
func (s *Session) paint(fields []fieldState) {
	var used [paletteSize]int
	kept := map[string]int{}
	for _, f := range fields {
		if colour, ok := s.colours[f.Path]; ok && f.Kind != "rows" {
			kept[f.Path] = colour
			used[colour]++
		}
	}
	s.colours = kept
	for i, f := range fields {
		if _, ok := s.colours[f.Path]; !ok && f.Kind != "rows" {
			s.colours[f.Path] = slices.Index(used[:], slices.Min(used[:]))
			used[s.colours[f.Path]]++
		}
		fields[i].Colour = s.colours[f.Path]
	}
}

// gaps returns the top-level fields that have no value on a page.
func (o *outcome) gaps(page int) (names []string) {
	for _, c := range o.shape {
		if record.Absent(o.value(page, c.Name)) {
			names = append(names, c.Name)
		}
	}
	return names
}

// coverage counts the pages that have a field, or the rows if it is in a list.
func (o *outcome) coverage(path string) (found, of int) {
	dot := strings.LastIndexByte(path, '.')
	if list, _ := o.column(path[:max(dot, 0)]); list.Kind != record.Objects {
		return o.pagesWith(path), len(o.results)
	}
	for page := range o.results {
		for _, row := range valuesAt(o.fields(page), path[:dot]) {
			found, of = found+min(len(valuesAt(row, path[dot+1:])), 1), of+1
		}
	}
	return found, of
}

func (o *outcome) pagesWith(path string) (n int) {
	for page := range o.results {
		n += min(len(valuesAt(o.fields(page), path)), 1)
	}
	return n
}

func (o *outcome) valueCount(path string) (n int) {
	for page := range o.results {
		n += len(valuesAt(o.fields(page), path))
	}
	return n
}

// valuesAt returns all present values at a path, through any lists on the way.
func valuesAt(value any, path string) (values []any) {
	if list, ok := value.([]any); ok {
		for _, item := range list {
			values = append(values, valuesAt(item, path)...)
		}
		return values
	}
	if path == "" {
		if record.Absent(value) {
			return nil
		}
		return []any{value}
	}
	object, _ := value.(record.Object)
	for _, field := range object {
		if under(path, []string{field.Name}) {
			return valuesAt(field.Value, strings.TrimPrefix(path[len(field.Name):], "."))
		}
	}
	return nil
}

// display spells a value on one short line.
func display(value any) string {
	const longest = 200
	var parts []string
	switch value := value.(type) {
	case nil:
	case money.Price:
		parts = []string{strings.TrimSpace(value.Amount + " " + value.Currency)}
	case match.Link:
		parts = []string{value.URL}
	case []any:
		for _, item := range value[:min(len(value), longest/10)] {
			parts = append(parts, display(item))
		}
	case record.Object:
		for _, field := range value[:min(len(value), longest/10)] {
			parts = append(parts, display(field.Value))
		}
	default:
		parts = []string{fmt.Sprint(value)}
	}
	return shorten(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · "), longest)
}

func shorten(text string, most int) string {
	if len(text) > most {
		if short := fmt.Sprintf("%.*s", most, text); len(short) < len(text) {
			return short + "…"
		}
	}
	return text
}
