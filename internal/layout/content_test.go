package layout

import (
	"strings"
	"testing"

	"github.com/websift/websift/internal/fitted"
)

func TestContent(t *testing.T) {
	prose := strings.Repeat("The ferry left the quay at dawn, and the tide carried it past the mole. ", 3)
	p := view(`<title>The ferry</title><nav id=menu><a href=/>Home</a> <a href=/news>News</a></nav>
		<main><article id=story><h1>The ferry</h1><p>` + prose + `<h2 id=part>At sea</h2><p>Then ` + prose + `<img id=picture src=a.jpg></p><p>So ` + prose + `</article></main>
		<aside id=side><h3>Related stories</h3><ul><li><a href=/a>A bridge is planned</a><li><a href=/b>Fares rise again</a></ul></aside>
		<div id=notice class=cookie-banner>We use cookies to improve your experience on this site. By continuing you accept our privacy policy.</div>
		<footer id=foot>© 2025 The Harbour Post. All rights reserved.</footer>`)
	for id, want := range map[string]bool{"story": true, "part": true, "picture": true, "menu": false, "side": false, "notice": false, "foot": false} {
		if got := p.Content(byID(t, p, id)); got > 0.5 != want {
			t.Errorf("%s has a chance of %.2f", id, got)
		}
	}
	if got := view(`<div></div>`).Content(0); got != 0 {
		t.Errorf("an empty page has a chance of %.2f", got)
	}
}

func TestContentWeightsNameKnownSignals(t *testing.T) {
	for _, m := range []*fitted.Model{Models().First.Model, Models().Second.Model} {
		if stale := m.Scorer().Stale; len(stale) > 0 {
			t.Errorf("%s needs a refit: %q are gone", m.Name(), stale)
		}
	}
}
