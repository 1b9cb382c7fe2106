package page

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"net/textproto"
	"strconv"
	"strings"
)

// headerLimit bounds the header of a record or of a response.
const headerLimit = 1 << 20

func isWARC(content *bufio.Reader) bool {
	head, _ := content.Peek(len("WARC/"))
	return string(head) == "WARC/"
}

// eachRecord visits the records of a WARC archive until visit returns false.
// They are streamed, so a video among them costs no memory or disk. (gowarc
// copies each aside, and drops the <bracketed> addresses that wget writes.)
//
// What visit returns to do is done once the record has proved to be whole.
func eachRecord(content io.Reader, visit func(fields textproto.MIMEHeader, block io.Reader) (then func() bool)) error {
	allowance := &io.LimitedReader{R: content}
	archive := bufio.NewReaderSize(allowance, 64<<10)
	for number := 1; ; number++ {
		allowance.N = headerLimit
		if atEnd(archive) {
			return nil
		}
		fields, length, err := readRecordHeader(archive)
		var then func() bool
		if err == nil {
			allowance.N = math.MaxInt64
			block := &io.LimitedReader{R: archive, N: length}
			then = visit(fields, block)
			if _, err = io.Copy(io.Discard, block); err == nil && block.N > 0 {
				err = errTruncated
			}
		}
		if err != nil {
			return fmt.Errorf("record %d: %w", number, plain(err))
		}
		if then != nil && !then() {
			return nil
		}
	}
}

// atEnd skips the blank lines between records and reports whether nothing follows.
func atEnd(archive *bufio.Reader) bool {
	for {
		next, err := archive.Peek(1)
		if err != nil || next[0] != '\r' && next[0] != '\n' {
			return errors.Is(err, io.EOF)
		}
		_, _ = archive.Discard(1) // it has been peeked at
	}
}

func readRecordHeader(archive *bufio.Reader) (fields textproto.MIMEHeader, length int64, err error) {
	version, err := textproto.NewReader(archive).ReadLine()
	if err != nil {
		return nil, 0, err
	}
	if !strings.HasPrefix(version, "WARC/") {
		return nil, 0, errors.New("not a WARC record")
	}
	if fields, err = readHeader(archive); errors.Is(err, io.EOF) {
		return nil, 0, errTruncated
	} else if err != nil {
		return nil, 0, err
	}
	if length, err = strconv.ParseInt(fields.Get("Content-Length"), 10, 64); err != nil || length < 0 {
		return nil, 0, errors.New("it has no valid Content-Length")
	}
	return fields, length, nil
}

// readHeader passes over a malformed line, as browsers do and ReadMIMEHeader does not.
func readHeader(from *bufio.Reader) (textproto.MIMEHeader, error) {
	header := textproto.MIMEHeader{}
	var last []string
	for lines := textproto.NewReader(from); ; {
		line, err := lines.ReadLine()
		if err != nil || line == "" {
			return header, err
		}
		if name, value, ok := strings.Cut(line, ":"); (line[0] == ' ' || line[0] == '\t') && last != nil {
			if folded := &last[len(last)-1]; len(*folded) < edge {
				*folded += " " + strings.TrimSpace(line)
			}
		} else if ok {
			header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
			last = header.Values(strings.TrimSpace(name))
		}
	}
}

func targetOf(fields textproto.MIMEHeader) string {
	return strings.Trim(fields.Get("WARC-Target-URI"), "<>")
}
