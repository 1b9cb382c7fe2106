package page

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/klauspost/compress/gzip"
)

// An ArchiveWriter adds responses to a gzipped WARC 1.1 file. Each record is a
// gzip member that is written at once, so the file can be read at any time. It
// is safe for concurrent use.
type ArchiveWriter struct {
	mu   sync.Mutex
	file *os.File
	err  error // the first failure, after which nothing is written
}

// AppendToArchive opens or creates the archive at path. It refuses any other
// kind of file, and drops a last record that a crash left unfinished.
func AppendToArchive(path string) (*ArchiveWriter, error) {
	if !strings.HasSuffix(strings.ToLower(path), ".warc.gz") {
		return nil, fmt.Errorf("%s: the name of an archive must end in .warc.gz", path)
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, plain(err))
	}
	w := &ArchiveWriter{file: file}
	end, err := endOfWholeMembers(file)
	if err == nil {
		_, err = file.Seek(end, io.SeekStart)
	}
	if err == nil {
		err = file.Truncate(end)
	}
	if err == nil && end == 0 {
		err = w.write("WARC-Type: warcinfo\r\nContent-Type: application/warc-fields\r\n", []byte("software: websift\r\nformat: WARC File Format 1.1\r\n"))
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, plain(err))
	}
	return w, nil
}

func endOfWholeMembers(file *os.File) (end int64, err error) {
	stream := &gzipStream{source: bufio.NewReader(file)}
	for {
		err := stream.nextMember()
		if errors.Is(err, io.EOF) {
			return end, nil
		}
		isRecord := err == nil && isWARC(bufio.NewReaderSize(&stream.member, 16))
		if err == nil {
			_, err = io.Copy(io.Discard, &stream.member)
		}
		switch {
		case end == 0 && (!isRecord || err != nil):
			return 0, errors.New("the file exists and is no whole WARC archive; name another")
		case errors.Is(err, io.ErrUnexpectedEOF):
			return end, nil
		case err != nil:
			return 0, fmt.Errorf("the archive is damaged (%w); name another", err)
		}
		read, err := file.Seek(0, io.SeekCurrent)
		if err != nil {
			return 0, err
		}
		end = read - int64(stream.source.Buffered())
	}
}

// Add stores a response whose body is decompressed. Cookies are left out, since
// archives get passed around.
func (w *ArchiveWriter) Add(url string, status int, header http.Header, body []byte, cut bool) error {
	var block bytes.Buffer
	fmt.Fprintf(&block, "HTTP/1.1 %d %s\r\nContent-Length: %d\r\n", status, http.StatusText(status), len(body))
	_ = header.WriteSubset(&block, map[string]bool{"Content-Length": true, "Content-Encoding": true, "Transfer-Encoding": true, "Set-Cookie": true})
	block.WriteString("\r\n")
	block.Write(body)
	digest := sha256.Sum256(body)
	fields := fmt.Sprintf("WARC-Type: response\r\nWARC-Target-URI: %s\r\nWARC-Payload-Digest: sha256:%s\r\nContent-Type: application/http; msgtype=response\r\n",
		url, base32.StdEncoding.EncodeToString(digest[:]))
	if cut {
		fields += "WARC-Truncated: disconnect\r\n"
	}
	return w.write(fields, block.Bytes())
}

var gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func (w *ArchiveWriter) write(fields string, block []byte) error {
	var member bytes.Buffer
	zipped := gzipWriters.Get().(*gzip.Writer)
	defer gzipWriters.Put(zipped)
	zipped.Reset(&member)
	fmt.Fprintf(zipped, "WARC/1.1\r\n%sWARC-Record-ID: <%s>\r\nWARC-Date: %s\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n",
		fields, uuid.New().URN(), time.Now().UTC().Format(time.RFC3339), len(block), block)
	_ = zipped.Close() // a Buffer cannot fail

	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil {
		_, w.err = w.file.Write(member.Bytes())
	}
	return w.err
}

// Close returns the first failure to write, if there was one.
func (w *ArchiveWriter) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return errors.Join(w.err, w.file.Sync(), w.file.Close())
}
