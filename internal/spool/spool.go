// Package spool holds bytes that must be read again later: in memory while
// they are few, and then in a temporary file.
package spool

import (
	"bufio"
	"bytes"
	"io"
	"os"
)

const memoryLimit = 4 << 20

// A Spool is written first and then read any number of times. The zero value
// is ready to use.
type Spool struct {
	memory []byte
	file   *os.File
	writer *bufio.Writer
	size   int64
	linked bool // the file still has a name
}

func (s *Spool) Write(data []byte) (int, error) {
	if s.file == nil && len(s.memory)+len(data) > memoryLimit {
		if err := s.spill(); err != nil {
			return 0, err
		}
	}
	s.size += int64(len(data))
	if s.file != nil {
		return s.writer.Write(data)
	}
	s.memory = append(s.memory, data...)
	return len(data), nil
}

func (s *Spool) spill() error {
	file, err := os.CreateTemp("", "websift-")
	if err != nil {
		return err
	}
	// Without a name the file outlives no crash. Windows refuses until Close.
	s.linked = os.Remove(file.Name()) != nil
	s.file, s.writer = file, bufio.NewWriterSize(file, 64<<10)
	_, err = s.writer.Write(s.memory)
	s.memory = nil
	return err
}

// Reader returns all that was written, from the start.
func (s *Spool) Reader() (io.Reader, error) {
	if s.file == nil {
		return bytes.NewReader(s.memory), nil
	}
	return io.NewSectionReader(s.file, 0, s.size), s.writer.Flush()
}

// Close frees the temporary file.
func (s *Spool) Close() {
	if s.file != nil {
		s.file.Close()
	}
	if s.linked {
		os.Remove(s.file.Name())
	}
}
