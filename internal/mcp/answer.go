package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/record"
)

const (
	defaultLimit = 20
	// An answer's results take at most so many bytes, and its messages so many lines.
	answerBytes  = 24_000
	mostMessages = 12
	longestLine  = 400
	// A job stops once its results take resultBytes. The latest keptResults can be paged through.
	resultBytes = 64 << 20
	keptResults = 8
)

var errFull = errors.New("the results are full")

// A result is all that a job gave, of which an answer is one page.
type result struct {
	id int
	// head holds what only the first answer has, such as a template.
	head record.Object
	// parts holds the results as JSON. One that is too long for an answer takes several.
	parts       []part
	total, size int
	isCut       bool

	mu               sync.Mutex
	warnings, report []string
	// failed says that some input could not be read.
	failed bool
}

type part struct {
	json []byte
	// goesOn says that the next part has more of the same result.
	goesOn bool
}

func (r *result) add(row record.Object) error {
	if r.size > resultBytes {
		r.isCut = true
		return errFull
	}
	pieces := split(row, answerBytes)
	for i, piece := range pieces {
		text := record.AppendJSON(nil, piece)
		r.parts, r.size = append(r.parts, part{text, i+1 < len(pieces)}), r.size+len(text)
	}
	r.total++
	return nil
}

func (r *result) warn(message string) { r.tell(jobs.Notice{Level: jobs.Warning, Text: message}) }

func (r *result) tell(n jobs.Notice) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failed = r.failed || n.Level == jobs.Failure
	switch text := n.String(); {
	case n.Text == "":
	case n.Level == jobs.Detail:
		r.report = append(r.report, text)
	case strings.HasPrefix(n.Advice, "--"): // an argument has its flag's name
		name, rest, _ := strings.Cut(n.Advice[2:], " ")
		r.warnings = append(r.warnings, fmt.Sprintf("%s; %q %s", text, name, rest))
	default:
		r.warnings = append(r.warnings, text)
	}
}

// pagedArgs belong to every tool.
type pagedArgs struct {
	Limit  int    `json:"limit,omitempty" jsonschema:"most results in one answer; default 20"`
	Cursor string `json:"cursor,omitempty" jsonschema:"next_cursor of an earlier answer; gives its next results, and the other arguments are not needed"`
}

func (a pagedArgs) paging() pagedArgs { return a }

// addTool adds a tool whose answers are paged.
func addTool[Args interface{ paging() pagedArgs }](s *server, to *sdk.Server, tool *sdk.Tool, run func(*call, context.Context, Args) error) {
	sdk.AddTool(to, tool, func(ctx context.Context, _ *sdk.CallToolRequest, args Args) (*sdk.CallToolResult, any, error) {
		paging := args.paging()
		r, from, err := s.resume(paging.Cursor)
		if r == nil && err == nil {
			c := &call{s, new(result)}
			if r, err = c.result, run(c, ctx, args); errors.Is(err, errFull) {
				err = nil
			}
			if err == nil && r.failed && r.total == 0 && r.head == nil {
				err = errors.New("no input could be read")
			}
			if err != nil {
				return nil, nil, errors.New(strings.Join(s.lines(append([]string{err.Error()}, r.warnings...)), "\n"))
			}
		}
		if err != nil {
			return nil, nil, err
		}
		text := record.AppendJSON(nil, s.answer(r, from, paging.Limit))
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(text)}}, StructuredContent: json.RawMessage(text)}, nil, nil
	})
}

// resume returns nil for an empty cursor.
func (s *server) resume(cursor string) (*result, int, error) {
	if cursor == "" {
		return nil, 0, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	id, position, _ := strings.Cut(cursor, "-")
	from, err := strconv.Atoi(position)
	at := slices.IndexFunc(s.results, func(r *result) bool { return strconv.Itoa(r.id) == id })
	if err != nil || at < 0 || from < 1 || from >= len(s.results[at].parts) {
		return nil, 0, fmt.Errorf("the cursor is unknown or too old, as only the latest %d results are kept: call the tool again without it", keptResults)
	}
	return s.results[at], from, nil
}

func (s *server) keep(r *result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.id == 0 {
		s.serial++
		r.id, s.results = s.serial, append(slices.Clone(s.results[max(len(s.results)-keptResults+1, 0):]), r)
	}
}

func (s *server) answer(r *result, from, limit int) (answer record.Object) {
	if limit <= 0 {
		limit = defaultLimit
	}
	if from == 0 {
		answer = slices.Clone(r.head)
	}
	to, size, results := from, 0, []any{}
	for ; to < len(r.parts) && to-from < limit && (to == from || size+len(r.parts[to].json) <= answerBytes); to++ {
		results, size = append(results, json.RawMessage(r.parts[to].json)), size+len(r.parts[to].json)
	}
	if r.head == nil || r.total > 0 {
		answer = append(answer, record.Field{Name: "results", Value: results}, record.Field{Name: "total", Value: json.Number(strconv.Itoa(r.total))})
	}
	if leftOut := r.leftOut(to); leftOut != "" {
		answer.Set("left_out", leftOut)
	}
	if to < len(r.parts) {
		s.keep(r)
		answer.Set("next_cursor", fmt.Sprint(r.id, "-", to))
	}
	for _, messages := range []record.Field{{Name: "warnings", Value: r.warnings}, {Name: "report", Value: r.report}} {
		if lines := s.lines(messages.Value.([]string)); from == 0 && lines != nil {
			answer.Set(messages.Name, anyOf(lines))
		}
	}
	return answer
}

// leftOut says what an answer lacks that ends before a part.
func (r *result) leftOut(next int) string {
	var lacks []string
	later := 0
	for _, p := range r.parts[next:] {
		if !p.goesOn {
			later++
		}
	}
	if next > 0 && r.parts[next-1].goesOn {
		lacks, later = append(lacks, "the rest of the last result"), later-1
	}
	if later > 0 {
		lacks = append(lacks, fmt.Sprintf("%d of the %d results", later, r.total))
	}
	text := strings.Join(lacks, ", and ")
	if text != "" {
		text += ": pass next_cursor as cursor. "
	}
	if r.isCut {
		text += "The later inputs were not read, as the results grew too large: give fewer at a time."
	}
	return strings.TrimSpace(text)
}

// lines bounds messages, which may quote pages.
func (s *server) lines(all []string) (lines []string) {
	for _, line := range all[:min(len(all), mostMessages)] {
		if line = s.roots.short(line); len(line) > longestLine {
			line = strings.ToValidUTF8(line[:longestLine], "") + "…"
		}
		lines = append(lines, line)
	}
	if more := len(all) - mostMessages; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return lines
}

func anyOf(texts []string) (values []any) {
	for _, text := range texts {
		values = append(values, text)
	}
	return values
}
