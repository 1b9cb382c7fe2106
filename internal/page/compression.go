package page

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const (
	// maxEncodings bounds the decoders that one response can make us allocate.
	maxEncodings = 3
	// zstdWindow is the largest that HTTP allows (RFC 9659).
	zstdWindow = 8 << 20
)

// IsGzip reports whether data begins as a gzip stream does.
func IsGzip(data []byte) bool { return bytes.HasPrefix(data, []byte("\x1f\x8b")) }

// Encodings splits the lines of a Content-Encoding header into names, in the
// order in which to undo them.
func Encodings(lines []string) []string {
	names := strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Join(lines, " "), ",", " ")))
	slices.Reverse(names)
	return names
}

// Decompress undoes encodings. It stops one byte past the limit, so a bomb
// costs no more than a page of the largest size. With an error it also returns
// what came before the fault.
func Decompress(reader io.Reader, encodings []string, limit int64) ([]byte, error) {
	if len(encodings) > maxEncodings {
		return nil, errors.New("too many layers of compression")
	}
	for _, name := range encodings {
		decoder, release, err := newDecoder(name, reader)
		if err != nil {
			return nil, err
		}
		defer release()
		reader = decoder
	}
	return io.ReadAll(io.LimitReader(reader, max(limit, limit+1)))
}

func newDecoder(name string, source io.Reader) (decoder io.Reader, release func(), err error) {
	release = func() {}
	switch name {
	case "gzip", "x-gzip":
		stream := gzipStreams.Get().(*gzipStream)
		stream.source.Reset(source)
		return stream, func() { gzipStreams.Put(stream) }, stream.nextMember()
	case "deflate":
		// The name means zlib's framing, but some servers send the bare stream.
		buffered := bufio.NewReader(source)
		if head, _ := buffered.Peek(2); len(head) == 2 && head[0]&15 == 8 && (int(head[0])<<8|int(head[1]))%31 == 0 {
			decoder, err = zlib.NewReader(buffered)
			return decoder, release, err
		}
		return flate.NewReader(buffered), release, nil
	case "br":
		return brotli.NewReader(source), release, nil
	case "zstd":
		reader, err := zstd.NewReader(source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
		return reader, reader.Close, err
	case "identity", "none", "utf-8", "utf8": // the last three from misconfigured servers
		return source, release, nil
	}
	return nil, release, fmt.Errorf("unknown encoding %q", name)
}

var gzipStreams = sync.Pool{New: func() any { return &gzipStream{source: bufio.NewReader(nil)} }}

// A gzipStream reads gzip members until something else follows. Caching
// plug-ins append a comment to a whole stream, and browsers ignore it.
type gzipStream struct {
	source *bufio.Reader
	member gzip.Reader
	// strict makes such bytes an error: in an archive they are a damaged record.
	strict bool
}

func (g *gzipStream) nextMember() error {
	err := g.member.Reset(g.source)
	g.member.Multistream(false)
	return err
}

func (g *gzipStream) Read(p []byte) (int, error) {
	for {
		n, err := g.member.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		if n > 0 {
			return n, nil
		}
		if next, _ := g.source.Peek(2); len(next) == 0 || !g.strict && !IsGzip(next) {
			return 0, io.EOF
		}
		if err := g.nextMember(); err != nil {
			return 0, err
		}
	}
}

// decompress undoes gzip where the content, whatever its name, is gzip.
func decompress(r io.Reader) (*bufio.Reader, error) {
	buffered := bufio.NewReader(r)
	if head, _ := buffered.Peek(2); !IsGzip(head) {
		return buffered, nil
	}
	stream := &gzipStream{source: buffered}
	if err := stream.nextMember(); err != nil {
		return nil, err
	}
	content := bufio.NewReader(stream)
	stream.strict = isWARC(content)
	return content, nil
}
