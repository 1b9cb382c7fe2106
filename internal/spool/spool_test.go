package spool

import (
	"bytes"
	"io"
	"os"
	"testing"
)

func TestReadsBackTwiceAndLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	for _, size := range []int{0, 10, memoryLimit + 10} {
		var s Spool
		want := bytes.Repeat([]byte("0123456789"), size/10)
		if _, err := io.CopyBuffer(&s, struct{ io.Reader }{bytes.NewReader(want)}, make([]byte, 1000)); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			r, err := s.Reader()
			if got, _ := io.ReadAll(r); err != nil || !bytes.Equal(got, want) {
				t.Errorf("read %d of %d bytes, %v", len(got), len(want), err)
			}
		}
		if len(s.memory) > memoryLimit {
			t.Errorf("%d bytes in memory", len(s.memory))
		}
		s.Close()
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
