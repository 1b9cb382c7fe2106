package page

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func gzipped(text string) string {
	var buffer bytes.Buffer
	w := gzip.NewWriter(&buffer)
	_, _ = w.Write([]byte(text))
	w.Close()
	return buffer.String()
}

// inFolder makes a folder of the files the working directory.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for path, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func numbered(t *testing.T, n int) *Inputs {
	files := map[string]string{}
	for i := range n {
		files[fmt.Sprintf("%03d.html", i)] = fmt.Sprintf("<p>%03d", i) + strings.Repeat(" ", i%7*500)
	}
	inFolder(t, files)
	return &Inputs{Names: []string{"."}}
}

func content(p Page) (string, error) { return string(p.HTML), nil }

// expect compares "source: content" or "source! error" for each page.
func expect(t *testing.T, in *Inputs, want ...string) {
	t.Helper()
	var got []string
	err := Each(t.Context(), in, content, func(p Page, html string, err error) error {
		if source := filepath.ToSlash(p.Source); err != nil {
			got = append(got, source+"! "+err.Error())
		} else {
			got = append(got, source+": "+html)
		}
		return nil
	})
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestFolderGivesPagesInNameOrder(t *testing.T) {
	inFolder(t, map[string]string{
		"s/b.HTML": "b", "s/a/z.html.gz": gzipped("z"), "s/c": "c", "s/item.php": "item",
		"s/.hidden.html": "x", "s/.git/a.html": "x", "s/t.sift": "x", "s/out.jsonl.gz": "x", "s/i.PNG": "x", "s/blob": "\x00\x01",
		"s/c.html": "saved", "s/c_files/frame.html": "x", "s/d_files/d.html": "d", "notes.txt": "named",
	})
	expect(t, &Inputs{Names: []string{"s", "notes.txt"}},
		"s/a/z.html.gz: z", "s/b.HTML: b", "s/c: c", "s/c.html: saved", "s/d_files/d.html: d", "s/item.php: item", "notes.txt: named")
}

func TestBadPagesStopNoOthers(t *testing.T) {
	big := strings.Repeat("x", 1025)
	inFolder(t, map[string]string{
		"s/1.html": "", "s/2.html": "\x00\x01", "s/3.html": big, "s/4.html.gz": gzipped(big),
		"s/5.html.gz": gzipped("<p>some text")[:20], "s/6.html": big[1:], "none/a.png": "",
	})
	const tooLarge = "! the page is larger than the limit of 1 KiB; raise it with --max-page-size"
	expect(t, &Inputs{Names: []string{"none", "s", "-"}, MaxSize: 1024, Stdin: strings.NewReader(big)},
		"none! the folder holds no pages", "s/1.html! the page is empty", "s/2.html! binary data, not text (application/octet-stream)",
		"s/3.html"+tooLarge, "s/4.html.gz"+tooLarge, "s/5.html.gz! "+errTruncated.Error(), "s/6.html: "+big[1:], "-"+tooLarge)
}

func TestEachKeepsOrderAndBoundsPagesInFlight(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	in := numbered(t, 300)
	in.ReuseBuffers = true
	var started atomic.Int64
	emitted := 0
	overtaken := make(chan struct{})
	err := Each(t.Context(), in, func(p Page) (string, error) {
		started.Add(1)
		switch p.Source {
		case "000.html":
			<-overtaken
		case "009.html":
			close(overtaken)
		}
		return string(p.HTML), nil
	}, func(p Page, html string, err error) error {
		if want := fmt.Sprintf("<p>%03d", emitted); strings.TrimSpace(html) != want || string(p.HTML) != html {
			t.Errorf("page %d is %.6q and was %.6q", emitted, p.HTML, html)
		}
		if emitted++; int(started.Load())-emitted > 4*pagesPerWorker {
			t.Errorf("%d pages started with %d emitted", started.Load(), emitted)
		}
		return err
	})
	if err != nil || emitted != 300 {
		t.Errorf("%d pages, %v", emitted, err)
	}
}

func TestEachStops(t *testing.T) {
	full := errors.New("disk full")
	if err := Each(t.Context(), numbered(t, 100), content, func(Page, string, error) error { return full }); !errors.Is(err, full) {
		t.Errorf("after a failed emit: %v", err)
	}
	silent, w := io.Pipe()
	defer w.Close()
	ctx, cancel := context.WithCancel(t.Context())
	err := Each(ctx, &Inputs{Names: []string{"000.html", "-"}, Stdin: silent}, content, func(Page, string, error) error {
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled while waiting for input: %v", err)
	}
}

func TestPanicCostsOnePage(t *testing.T) {
	var failed []bool
	err := Each(t.Context(), numbered(t, 3), func(p Page) (int, error) {
		if p.Source == "001.html" {
			panic("oops")
		}
		return 0, nil
	}, func(_ Page, _ int, err error) error {
		failed = append(failed, err != nil)
		return nil
	})
	if err != nil || !slices.Equal(failed, []bool{false, true, false}) {
		t.Errorf("failed: %v, %v", failed, err)
	}
}

func sampled(t *testing.T, in *Inputs, n int) (sources []string) {
	t.Helper()
	pages, err := in.Sample(t.Context(), n, func(source string, err error) { t.Errorf("%s: %v", source, err) })
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range pages {
		sources = append(sources, p.Source)
	}
	return sources
}

func TestSample(t *testing.T) {
	in := numbered(t, 200)
	got := sampled(t, in, 10)
	if len(got) != 10 || got[0] != "000.html" || got[9] < "100.html" || !slices.IsSorted(got) || !slices.Equal(got, sampled(t, in, 10)) {
		t.Errorf("sample: %v", got)
	}
	if count := in.Count(t.Context()); count != 200 {
		t.Errorf("count: %d", count)
	}
}

func TestSampleReadsStreamsAndURLsOnce(t *testing.T) {
	var fetches atomic.Int64
	in := &Inputs{Names: []string{"-", "http://127.0.0.1/a"}, Stdin: strings.NewReader(gzipped("piped")),
		Fetch: func(_ context.Context, url string) (Page, error) {
			fetches.Add(1)
			return New(url, url, []byte("fetched"), "")
		}}
	defer in.Close()
	sampled(t, in, 5)
	expect(t, in, "-: piped", "http://127.0.0.1/a: fetched")
	if fetches.Load() != 1 {
		t.Errorf("%d fetches", fetches.Load())
	}
}

func TestFindTakesAnySpelling(t *testing.T) {
	in := numbered(t, 5)
	absolute, _ := filepath.Abs("001.html")
	pages, err := in.Find(t.Context(), []string{"./003.html", "gone.html", absolute})
	if err != nil || len(pages) != 2 || pages[0].Source != absolute || pages[1].Source != "./003.html" || !bytes.HasPrefix(pages[1].HTML, []byte("<p>003")) {
		t.Errorf("found %v, %v", pages, err)
	}
}
