//go:build !unix

package crawl_test

func limitFileSize() {}
