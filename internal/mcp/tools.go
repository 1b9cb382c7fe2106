package mcp

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type pageArgs struct {
	Inputs  []string `json:"inputs,omitempty" jsonschema:"http(s) URLs, and files or folders under the server's root; required unless cursor is given"`
	BaseURL string   `json:"base-url,omitempty" jsonschema:"the address of pages that are read from files, against which their links are resolved"`
	pagedArgs
}

type readArgs struct {
	pageArgs
	Plain bool `json:"plain,omitempty" jsonschema:"plain paragraphs, without Markdown marks, link addresses or pictures; takes fewer tokens"`
	Data  bool `json:"data,omitempty" jsonschema:"add the page's embedded data: JSON-LD, microdata and the state of apps; can be long"`
}

type tablesArgs struct {
	pageArgs
	Table any `json:"table,omitempty" jsonschema:"only the table with this number, or with this word in its title or header"`
}

type productsArgs struct {
	pageArgs
	Related  bool `json:"related,omitempty" jsonschema:"add the products of carousels and sidebars"`
	Variants bool `json:"variants,omitempty" jsonschema:"a row for each size or colour"`
}

type choiceArgs struct {
	Fields    []string `json:"fields,omitempty" jsonschema:"only these fields, found by name; each is NAME or NAME:TYPE, with the types int, number, price, date, url and markdown"`
	List      any      `json:"list,omitempty" jsonschema:"take this list of the page, by the number or a word that lists shows"`
	Typed     bool     `json:"typed,omitempty" jsonschema:"convert columns whose values are all numbers, prices or dates"`
	MaxFields int      `json:"max-fields,omitempty" jsonschema:"without fields, keep the best so many"`
}

type extractArgs struct {
	pageArgs
	choiceArgs
	Lists        bool   `json:"lists,omitempty" jsonschema:"only show the page's lists and tables, best first"`
	Rows         bool   `json:"rows,omitempty" jsonschema:"one flat object for each row of a list, in place of one record a page"`
	Paginate     bool   `json:"paginate,omitempty" jsonschema:"go on through the next pages of the list at a URL"`
	Details      bool   `json:"details,omitempty" jsonschema:"open each row's link, and add that page's fields to the row"`
	MaxPages     int    `json:"max-pages,omitempty" jsonschema:"most pages of a paged list; default 10"`
	SaveTemplate string `json:"save-template,omitempty" jsonschema:"save what was learned under this name, for match"`
	Overwrite    bool   `json:"overwrite,omitempty" jsonschema:"replace a saved template of that name"`
}

type learnArgs struct {
	pageArgs
	choiceArgs
	Examples  any      `json:"examples,omitempty" jsonschema:"values as the first page shows them: {\"title\": \"…\", \"tags\": [\"first\", \"second\"], \"rows\": [{\"name\": \"…\"}]}. Or a list of {\"source\": an input, \"fields\": {…}}, or the path of a file of them. A list needs only its first two items."`
	Example   []string `json:"example,omitempty" jsonschema:"the same as NAME=VALUE; a repeated name makes a list"`
	Type      []string `json:"type,omitempty" jsonschema:"conversions, each NAME=TYPE, with the types int, number, price, date, url and markdown"`
	Output    string   `json:"output,omitempty" jsonschema:"save the template under this name, for match, check and repair"`
	Overwrite bool     `json:"overwrite,omitempty" jsonschema:"replace a saved template of that name"`
}

type templateArgs struct {
	pageArgs
	Template string `json:"template,omitempty" jsonschema:"the name of a saved template, or a template's text; required unless cursor is given"`
	All      bool   `json:"all,omitempty" jsonschema:"take every match of a page, not only the first"`
}

type matchArgs struct {
	templateArgs
	Rows     bool `json:"rows,omitempty" jsonschema:"one flat object for each row of a list, in place of one record a page"`
	Explain  bool `json:"explain,omitempty" jsonschema:"say why a page or a part of the template did not match"`
	MaxPages int  `json:"max-pages,omitempty" jsonschema:"for a template of a paged list, most pages; default 10"`
}

type checkArgs struct {
	templateArgs
	Records any `json:"records,omitempty" jsonschema:"results that match gave earlier, or the path of a file of them; with them a field that now holds something else is noticed too"`
}

type repairArgs struct {
	templateArgs
	Records   any    `json:"records,omitempty" jsonschema:"results that match gave before the site changed, or the path of a file of them; one is enough; required"`
	Output    string `json:"output,omitempty" jsonschema:"save the mended template under this name"`
	Overwrite bool   `json:"overwrite,omitempty" jsonschema:"replace a saved template of that name"`
}

type searchArgs struct {
	Query    string   `json:"query,omitempty" jsonschema:"words of a product's name or model"`
	MinPrice any      `json:"min-price,omitempty" jsonschema:"leave out cheaper products"`
	MaxPrice any      `json:"max-price,omitempty" jsonschema:"leave out dearer products"`
	Currency string   `json:"currency,omitempty" jsonschema:"only prices in this code, such as EUR"`
	Shop     []string `json:"shop,omitempty" jsonschema:"only these hosts"`
	Sort     string   `json:"sort,omitempty" jsonschema:"relevance (default), price or price-desc"`
	Group    bool     `json:"group,omitempty" jsonschema:"put the offers of one product together, the cheapest first"`
	Gone     bool     `json:"gone,omitempty" jsonschema:"include products that the shops no longer have"`
	pagedArgs
}

type changesArgs struct {
	Since    string `json:"since,omitempty" jsonschema:"all changes since a time such as 2026-03-31 or 7d; default those of the latest run"`
	Template string `json:"template,omitempty" jsonschema:"only the records of the template of this name"`
	pagedArgs
}

func (s *server) addTools(to *sdk.Server) {
	tool := func(name string, writes, fetches bool, description string) *sdk.Tool {
		return &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: !writes, OpenWorldHint: &fetches}}
	}
	addTool(s, to, tool("read", false, true,
		"Read any page as Markdown, without menus or adverts, with its title, author, date, language and the address of its next page. "+
			"Use it to answer from a page, or to see the values that you will give to learn."), (*call).read)
	addTool(s, to, tool("tables", false, true,
		"Get the data tables of pages, each with its title, columns and rows. Merged cells are filled in, and layout tables are passed over."), (*call).tables)
	addTool(s, to, tool("extract", true, true,
		"Turn a list page, or several pages of one site, into records with no template and no examples. "+
			`With "fields" it finds just those, by name, on pages of any mix of sites; one that is not found is null. `+
			`With "paginate" and "details" it goes from a list's first URL to the whole table. If a column comes out wrong, use learn.`), (*call).extract)
	addTool(s, to, tool("learn", true, true,
		"Write a template for a site from a few values of one page. Give several pages of the same kind as inputs, the one with the examples first. "+
			`The answer says on how many pages each field is found. Save it with "output", and match then reads any number of pages with it.`), (*call).learn)
	addTool(s, to, tool("match", false, true,
		"Read pages with a template from learn or extract. It is fast and exact, and suits thousands of pages."), (*call).match)
	addTool(s, to, tool("products", false, true,
		"Find what shop pages sell, with no template: name, price, currency, former price, stock, brand, SKU, link and picture. It reads listings and product pages."), (*call).products)
	addTool(s, to, tool("check", false, true,
		`Tell whether a template still fits a site: how many pages match, how often each field is filled, and "drift" if the site has changed.`), (*call).check)
	addTool(s, to, tool("repair", true, true,
		"Mend a template after its site has changed, from records that it gave before. The answer says how each field was found again, or that it is lost."), (*call).repair)
	if s.DB != nil {
		addTool(s, to, tool("search", false, false, "Search the products that crawls have stored in the server's database."), (*call).search)
		addTool(s, to, tool("changes", false, false,
			"List the records and products that the latest run on the server's database added or removed, and each field that it changed."), (*call).changes)
	}
}
