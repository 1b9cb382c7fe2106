package page

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
)

// DefaultMaxSize is the limit on one page, after decompression.
const DefaultMaxSize = 64 << 20

// roomyBuffer holds nearly every real page.
const roomyBuffer = 8 << 20

// A TooLargeError refuses a page past the size limit.
type TooLargeError struct{ Limit int64 }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("the page is larger than the limit of %s; raise it with --max-page-size", FormatSize(e.Limit))
}

// FormatSize spells a number of bytes as people do.
func FormatSize(size int64) string {
	return strings.Replace(humanize.IBytes(uint64(size)), ".0 ", " ", 1)
}

var errTruncated = errors.New("the data is truncated: it ends too early")

// ReadAll reads r to its end, or stops with a *TooLargeError just past limit.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, &TooLargeError{limit}
	}
	return data, err
}

// readFile returns a file's content, decompressed, in the buffer if it fits.
func readFile(path string, size, limit int64, buffer *[]byte) ([]byte, error) {
	if size > limit {
		return nil, &TooLargeError{limit}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// The spare byte shows whether the file has grown since it was measured.
	if int64(cap(*buffer)) <= size {
		// A buffer that is reused grows in few steps, as fresh memory is slow to touch.
		*buffer = make([]byte, max(size+1, min(4*int64(cap(*buffer)), roomyBuffer)))
	}
	data := (*buffer)[:size+1]
	n, err := io.ReadAtLeast(file, data, max(int(size), 1))
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	if data = data[:n]; int64(n) <= size && !IsGzip(data) {
		return data, nil
	}
	content, err := decompress(io.MultiReader(bytes.NewReader(data), file))
	if err != nil {
		return nil, err
	}
	return ReadAll(content, limit)
}

// plain rewords an error of reading for a message that already names the source.
func plain(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncated
	}
	return err
}
