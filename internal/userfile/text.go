// Package userfile reads the files that users bring besides pages: templates,
// records and lists. It takes them as editors and spreadsheets save them, and
// its errors name the file and the line.
package userfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/websift/websift/internal/page"
)

// maxSize bounds a file, all of which is held in memory.
const maxSize = 1 << 30

// Text returns a text file in UTF-8, with no byte-order mark and with "\n"
// for every line ending.
func Text(path string) (string, error) {
	data, err := read(path)
	if err != nil {
		return "", err
	}
	return decode(path, data)
}

func read(path string) ([]byte, error) {
	data, err := readBounded(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if _, ok := errors.AsType[*page.TooLargeError](err); ok {
		err = fmt.Errorf("the file is larger than the limit of %s", page.FormatSize(maxSize))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

func readBounded(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxSize {
		return nil, &page.TooLargeError{Limit: maxSize}
	}
	return page.ReadAll(file, maxSize)
}

func decode(path string, data []byte) (string, error) {
	decoded, err := page.Decode(data, "")
	if err != nil {
		return "", fmt.Errorf("%s: %w; save it as UTF-8 text", path, err)
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(decoded), "\r\n", "\n"), "\r", "\n")
	if at := strings.IndexAny(text, "\ufffd\x00"); at >= 0 && (text[at] == 0 || !bytes.Contains(data, []byte("\ufffd"))) {
		return "", fmt.Errorf("%s:%d: this line is not in the encoding of the rest; save the file as UTF-8", path, lineAt(text, at))
	}
	return text, nil
}

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(offset, len(text))], "\n")
}
