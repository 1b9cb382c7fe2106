// Package websift turns web pages into structured data.
//
// A [Template] is a page with holes in it, matched like a regular expression
// over HTML elements. [Compile] one that you wrote, then [Template.Match] gives
// a [Record], which [Record.Unmarshal] puts into a struct of your own.
//
// [Learn] writes a template from pages alone, and [LearnExamples] from pages
// with their values. [Diff] shows how two pages differ. [FindProducts] needs no
// template: it reads names and prices from any shop.
//
// The package reads no file and makes no request: it takes each [Page] as bytes.
// The manual in the repository's docs folder describes the template language.
package websift
