// Package websift turns web pages into structured data.
//
// With no template, [Read] gives a page's main text, [Tables] its tables,
// [Extract] the records of like pages or the fields that you name, and
// [Products] what a shop sells.
//
// A [Template] is a page with holes in it, matched like a regular expression
// over HTML elements. [LearnTemplate] writes one from pages and a few values, or
// [Compile] one of your own. [Match] then gives each [Record], which
// [Record.Unmarshal] puts into a struct. When a site changes, [Check] notices
// and [Repair] mends the template. [Diff] shows how two pages differ.
//
// A job that takes a context stops when that ends. Where its result is an
// iterator, a page that fails gives an error and the others go on.
//
// The package reads no file and makes no request: it takes each [Page] as bytes.
// Package [github.com/websift/websift/web] fetches, crawls and searches. The
// manual in the repository's docs folder describes the template language.
package websift
