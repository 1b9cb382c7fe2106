package layout

import (
	"slices"
	"testing"
)

func TestLabelOf(t *testing.T) {
	for html, want := range map[string]string{
		`<b>Height:</b> <i id=v>2 m</i>`:                                                  "Height:",
		`<b>Height</b>: <i id=v>2 m</i>`:                                                  "Height",
		`<dl><dt>Height<dd id=v>2 m</dl>`:                                                 "Height",
		`<table><tr><th>Height<td id=v>2 m</table>`:                                       "Height",
		`<p><span class=fact-label>Height</span><span id=v>2 m</span>`:                    "Height",
		`<p><a>Soil</a>: <span role=tooltip>What the ground is.</span><p id=v>chalk`:      "Soil",
		`<table><tr><th>Name<th>Height<tr><td id=v>Ann<td>2 m</table>`:                    "",
		`<label>Search:</label><input name=q><p id=v>Welcome`:                             "",
		`<p>A sentence stands here.<p id=v>And another.`:                                  "",
		`<div><span>Ann</span><span class=label>Height</span></div><div id=v>Other</div>`: "",
	} {
		if p := view(html); p.TextAt(p.LabelOf(byID(t, p, "v"))) != want {
			t.Errorf("%s: the label is %q, want %q", html, p.TextAt(p.LabelOf(byID(t, p, "v"))), want)
		}
	}
}

func TestInlineLabels(t *testing.T) {
	for text, want := range map[string][]string{
		"Height: 2 m | Weight: 90 kg": {"Height:", "Weight:"}, "価格：300円": {"価格："}, "At 10:30": nil, "Height:": nil,
	} {
		if got := InlineLabels(text); !slices.Equal(got, want) {
			t.Errorf("InlineLabels(%q) = %q", text, got)
		}
	}
}

func TestFieldNames(t *testing.T) {
	for html, want := range map[string]string{
		`<b>Director(s):</b> <a id=v>Ann</a>`:                       "directors",
		`<span id=v itemprop=datePublished>May</span>`:              "date_published",
		`<p class="card__list-price col-6"><span id=v>4</span></p>`: "list_price",
		`<p id=v class="css-1x9fk2 text-brand flex">4</p>`:          "",
	} {
		if p := view(html); p.NameOf(byID(t, p, "v")) != want {
			t.Errorf("%s is named %q, want %q", html, p.NameOf(byID(t, p, "v")), want)
		}
	}
	for label, want := range map[string]string{"Gehalt:": "salary", "post_date": "date", "Written by": "author", "zork": ""} {
		if got, _ := Meaning(label); got != want {
			t.Errorf("Meaning(%q) = %q, want %q", label, got, want)
		}
	}
}

func TestNameLikenessPrefersTheNearerName(t *testing.T) {
	for _, names := range [][3]string{
		{"salary", "Salaries", "Pay"}, {"salary", "Pay", "Salary review date"}, {"team_name", "Team", "Name"},
		{"prev_rank", "Previous rank", "Rank"}, {"size", "Wohnfläche", "Zimmer"}, {"address", "Street address", "Location"},
	} {
		if near, far := NameLikeness(names[0], names[1]), NameLikeness(names[0], names[2]); near <= far || near < 0.5 {
			t.Errorf("%q: %.2f and %.2f", names, near, far)
		}
	}
}

func TestMomentOf(t *testing.T) {
	for text, want := range map[string]Moment{
		"6 Mar 2026": IsDay, "Sat Feb 24, 2024 5:12 pm": IsDay | IsClock, "06h30": IsClock, "11-29-2024": IsDay, "a year ago": IsAgo,
		"vor 3 Tagen": IsAgo, "14d": IsAgo, "Yesterday": IsAgo, "2024年3月5日": IsDay,
		"5 min read": 0, "1.381,00": 0, "192.168.10.12": 0, "May": 0, "June 23, 2022 Planning Commission Meeting": 0,
	} {
		if got := MomentOf(text); got != want {
			t.Errorf("MomentOf(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestGroups(t *testing.T) {
	for html, want := range map[string][2]int{
		`<ul id=l><li>a<li><b>b</b><li>c</ul>`:                                                                             {3, 0},
		`<dl id=l><dt>a<dd>one<dt>b<dd>two<dd>three<dt>c<dd>four<dt>d<dd>five`:                                             {4, 1},
		`<div id=l><h2>Jobs</h2><p class="job odd"><a>a</a><i>x</i><p class="job even"><a>b</a><i>y</i><p class=more>More`: {2, 0},
	} {
		p := view(html)
		if g := p.Groups(byID(t, p, "l"))[0]; [2]int{len(g.Starts), len(g.Parts)} != want {
			t.Errorf("%s: %d records with %d further parts, want %v", html, len(g.Starts), len(g.Parts), want)
		}
	}
	if p := view(`<div id=l><h1>Title</h1><p>Text</p></div>`); p.Groups(byID(t, p, "l")) != nil {
		t.Error("two unlike tags make a group")
	}
}
