package jobs

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// TablesOptions say which tables to give.
type TablesOptions struct {
	// Table picks on each page by number, or by words of the title or header. "" takes all.
	Table string
}

// Tables gives the data tables of each page, in order. A page with none is a Miss.
func Tables(ctx context.Context, in *Input, options TablesOptions, emit func(record.Table) error) error {
	return Each(ctx, in, func(p page.Page) ([]record.Table, error) { return tablesOf(ctx, p) }, func(p page.Page, all []record.Table) error {
		picked := pickTables(all, strings.TrimSpace(options.Table))
		switch {
		case len(all) == 0:
			in.tell(Notice{Level: Miss, Source: p.Source, Text: "the page has no table of data", Advice: "extract finds other lists, and a page that scripts draw needs --render"})
		case len(picked) == 0:
			in.tellf(Miss, p.Source, "no table is %q; the page has\n%s", options.Table, record.ListTables(all))
		}
		for _, table := range picked {
			if err := emit(table); err != nil {
				return err
			}
		}
		return nil
	})
}

func tablesOf(ctx context.Context, p page.Page) (tables []record.Table, err error) {
	view := layout.Read(p)
	for i := range view.Len() {
		if !view.IsTable(i) {
			continue
		}
		g, isData, err := view.DataGrid(i)
		if err != nil {
			line, _ := view.Doc.Position(i)
			return nil, fmt.Errorf("the table on line %d: %w", line, err)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if isData {
			tables = append(tables, record.Table{Source: p.Source, Number: len(tables) + 1, Title: g.Title(), Columns: g.Columns(), Rows: g.Texts()})
		}
	}
	return tables, nil
}

// pickTables takes a number past the last table, such as a year, for a word.
// Whole words go before parts of words, and titles before headers.
func pickTables(all []record.Table, pick string) []record.Table {
	if pick == "" {
		return all
	}
	if number, err := strconv.Atoi(pick); err == nil && 1 <= number && number <= len(all) {
		return all[number-1 : number]
	} else if err == nil && number < 100 {
		return nil
	}
	spell := func(texts ...string) string {
		return " " + strings.Join(lexicon.Words(strings.Join(texts, " ")), " ") + " "
	}
	for _, want := range []string{spell(pick), strings.TrimSpace(spell(pick))} {
		inTitle := func(t record.Table) bool { return strings.Contains(spell(t.Title), want) }
		inHeader := func(t record.Table) bool { return strings.Contains(spell(t.Columns...), want) }
		for _, has := range []func(record.Table) bool{inTitle, inHeader} {
			if picked := slices.DeleteFunc(slices.Clone(all), func(t record.Table) bool { return !has(t) }); len(picked) > 0 && want != "" {
				return picked
			}
		}
	}
	return nil
}
