package fitted

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
)

const sample = "bias\t0.5\nweight\tlinks\t-2\ntree\twords>10\tlinks>0.5\t0 1024 2048 -512\n"

func TestWeightsFollowFeaturesByName(t *testing.T) {
	w, err := Parse("# a comment\r\n" + sample)
	if err != nil || w.String() != sample {
		t.Fatalf("read back %q, %v", w, err)
	}
	m := New("absent", func() []string { return []string{"new", "links", "words"} })
	if got := m.Score([]float32{1, 1, 1}); got != 0 {
		t.Errorf("a model with no file scores %v", got)
	}
	m.Use(w)
	for values, want := range map[[3]float32]float32{{9, 0, 10}: 0.5, {9, 0, 11}: 1.5, {9, 1, 0}: 0.5, {9, 1, 11}: -2} {
		if got := m.Score(values[:]); got != want {
			t.Errorf("%v scores %v, want %v", values, got, want)
		}
	}
	if s := w.Bind([]string{"links"}); !slices.Equal(s.Stale, []string{"words"}) || s.Score([]float32{20}) != -37.5 {
		t.Errorf("without a feature: stale %v, score %v", s.Stale, s.Score([]float32{20}))
	}
}

func TestDamagedWeightsAreRefused(t *testing.T) {
	for _, text := range []string{"bias\tx", "leaf\t1", "tree\twords>1\t1", "tree\t1\t1 2", "tree\twords>1\t1 x"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestEmbeddedWeightsParseAndStaySmall(t *testing.T) {
	names, _ := fs.Glob(files, "weights/*.txt")
	size := 0
	for _, name := range names {
		text, _ := files.ReadFile(name)
		if _, err := Parse(string(text)); err != nil || !strings.HasPrefix(string(text), "# ") {
			t.Errorf("%s lacks its credit, or is damaged: %v", name, err)
		}
		size += len(text)
	}
	if size >= 1_000_000 {
		t.Errorf("the weights take %d bytes", size)
	}
}
