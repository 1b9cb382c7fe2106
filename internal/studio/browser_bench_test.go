package studio_test

import (
	"flag"
	"strconv"
	"testing"
)

var (
	clickPages = flag.String("pages", "../../examples/films", "the `folder` that BenchmarkDrawnClick opens")
	clickText  = flag.String("click", "Charts", "a `text` of its first page that is no field yet")
)

// BenchmarkDrawnClick times a click beside the opening guess, in the browser:
// from the mouse button to the first frame that shows the new field.
func BenchmarkDrawnClick(b *testing.B) {
	u := startStudio(b, *clickPages)
	total := 0.0
	for b.Loop() {
		u.evaluate(`window.took = 0, frame.contentDocument.addEventListener("mouseup", () => {
			const start = performance.now();
			new MutationObserver((_, observer) => {
				observer.disconnect();
				requestAnimationFrame(() => setTimeout(() => (took = performance.now() - start)));
			}).observe(toast, {childList: true, subtree: true, characterData: true});
		}, {once: true, capture: true})`)
		u.points(*clickText)
		u.hears("Added")
		u.finds("took > 0", "true")
		took, _ := strconv.ParseFloat(u.evaluate("took"), 64)
		total += took
		u.clicks("#undo", "")
	}
	b.ReportMetric(total/float64(b.N), "ms/click")
	b.ReportMetric(0, "ns/op")
}
