package studio

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// paletteSize is the number of field colours in the style sheets.
const paletteSize = 10

// A state is all that the browser shows, apart from the view of one page.
type state struct {
	pulse
	Pages []pageState `json:"pages"`
	// Sampled says that there are more pages than these.
	Sampled     bool         `json:"sampled"`
	Text        string       `json:"text"`
	Diagnostics []diagnostic `json:"diagnostics"`
	Fields      []fieldState `json:"fields"`
	Tables      []table      `json:"tables"`
	Types       []string     `json:"types"`
	// Changed holds, by path, the page and item of each cell that the last step changed.
	Changed map[string][][2]int `json:"changed"`
	Onward  onward              `json:"onward"`
	// Undo and Redo name the step that they would take, or are "".
	Undo string `json:"undo"`
	Redo string `json:"redo"`
	// Suggested is a name for the template's file.
	Suggested string `json:"suggested"`
}

// A pulse is enough to tell a window whether its state is still true.
type pulse struct {
	Revision int `json:"revision"`
	// File is where the template is saved, or "".
	File    string `json:"file"`
	Unsaved bool   `json:"unsaved"`
	// Outdated says that another program has changed the file.
	Outdated bool `json:"outdated"`
}

func (s *Session) pulse() pulse {
	return pulse{s.revision, s.file.path, s.draft().text != s.file.text, s.file.isOutdated()}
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
	// IsData says that it is read from embedded data, and so has no place on the page.
	IsData bool `json:"isData"`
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

// state leaves out the cells of those columns and tables whose version the browser has.
func (s *Session) state(has ...int) state {
	d, o := s.draft(), s.outcome
	st := state{
		pulse: s.pulse(), Sampled: s.config.All != nil, Text: d.text, Diagnostics: []diagnostic{}, Fields: s.fieldStates(),
		Tables: s.tables(has), Changed: s.changedCells(), Types: record.TypeNames, Undo: d.label,
		Suggested: s.suggestedName(), Onward: s.onward(),
	}
	if s.at == 0 {
		st.Undo = ""
	}
	if s.at+1 < len(s.history) {
		st.Redo = s.history[s.at+1].label
	}
	for i, sheet := range s.sheets {
		st.Pages = append(st.Pages, pageState{sheet.Source, s.label(i), o.failed[i]})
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

func (s *Session) label(page int) string { return s.sheets[page].Source[len(s.folder):] }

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
	first := map[string]use{}
	for _, u := range slices.Backward(usesIn(s.outcome.template.Nodes, "")) {
		first[u.path] = u
	}
	kinds := map[record.Kind]string{
		record.Scalar: "value", record.Followed: "value", record.List: "list", record.Objects: "rows", record.Keyed: "keyed",
	}
	walkShape(s.outcome.shape, "", func(path string, c record.Column) {
		f := fieldState{Path: path, Name: c.Name, Kind: kinds[c.Kind], Type: c.Type.String()}
		f.Found, f.Of = s.outcome.coverage(path)
		if u, ok := first[path]; ok {
			f.Format, f.Line, f.IsData = u.binding.Format, u.node.Pos.Line, u.node.ReadsData()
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

// coverage counts the pages that have a field, or the rows if it is in a list.
func (o *outcome) coverage(path string) (found, of int) {
	if o.fields[path].root == path {
		for page := range o.sheets {
			if !record.Absent(o.value(page, path)) {
				found++
			}
		}
		return found, len(o.sheets)
	}
	name := o.fields[path].Name
	for page := range o.sheets {
		for _, row := range o.values(page, strings.TrimSuffix(path, "."+name)) {
			found, of = found+min(len(valuesAt(row, name)), 1), of+1
		}
	}
	return found, of
}

func (o *outcome) valueCount(path string) (n int) {
	for page := range o.sheets {
		n += len(o.values(page, path))
	}
	return n
}
