// Package web has the jobs of websift that need the network, a browser or a
// database, so that a program which only reads pages links none of those.
//
// [Fetch] and a [Client] get pages politely. [Gather] goes from the first
// address of a paged list to all its rows. [Crawl] stores a site's products or
// records in a [DB], which [Records], [Search] and [Changes] read.
package web
