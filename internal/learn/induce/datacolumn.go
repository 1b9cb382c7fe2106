package induce

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A column is what stands under the same keys in each of some objects of embedded data.
type column struct {
	// keys lead to it, without the indexes and without a last key such as "name".
	keys []string
	// trails are the ways that objects were seen to take, as one or as many.
	trails []embedded.Trail
	many   bool
	// firsts counts the arrays on the way of which only the first item is read.
	firsts  int
	cells   []cell
	numbers int
	// records holds the items of a column that is a list of objects.
	records []*embedded.Value
}

var (
	gistKeys                  = lexicon.List("data.gist")
	wrapperKeys, internalKeys = lexicon.Of("data.wrapper"), lexicon.Of("data.internal")
	formerKeys, asideKeys     = lexicon.Of("data.former"), lexicon.Of("data.aside")
	machineryKeys             = lexicon.Of("data.machinery")
)

// A tabulator flattens objects into columns.
type tabulator struct {
	columns []*column
	byKeys  map[string]*column
	rows    int
	row     int
	// all keeps what an app has only for itself: in a page of JSON, that is the reader's to judge.
	all bool
	// nests says that an array of objects is a list of its own.
	nests bool
}

func tabulate(objects []*embedded.Value, all, nests bool) []*column {
	t := tabulator{byKeys: map[string]*column{}, rows: len(objects), all: all, nests: nests}
	for i, object := range objects {
		t.row = i
		t.members(object, nil, nil, "")
	}
	return t.columns
}

func (t *tabulator) members(object *embedded.Value, keys []string, trail embedded.Trail, except string) {
	if object.Kind() == embedded.Array { // a row of cells
		for i := range min(object.Len(), maxDataColumns) {
			t.value(object.Index(i), []string{"column_" + strconv.Itoa(i+1)}, embedded.Trail{{Kind: embedded.ByIndex, Index: i}})
		}
		return
	}
	for key, v := range object.Members() {
		if key == except || len(keys) >= maxDataDepth || !t.all && isMachineKey(key, v) || v.Len() > 0 && embedded.IsID(key) {
			continue
		}
		t.value(v, append(slices.Clip(keys), key), trail.With(embedded.Step{Key: key}))
	}
}

func isMachineKey(key string, v *embedded.Value) bool {
	words := lexicon.NameWords(key)
	return strings.HasPrefix(key, "@") || internalKeys.Among(words) || v.Len() > 0 && (machineryKeys.Among(words) || asideKeys.Among(words))
}

// gistOf returns the key of what an object stands for, as an author does for a name, or "".
func gistOf(object *embedded.Value, key string) string {
	meaning, _ := layout.Meaning(key)
	if wrapperKeys.Has(lexicon.NameWords(key)...) && (object.Len() > 3 || object.Get("title") != nil) {
		return ""
	}
	for _, gist := range gistKeys {
		if of, _ := layout.Meaning(gist); object.Get(gist).HasText() && (meaning != "image" && meaning != "url" || of == "url" || gist == "src") {
			return gist
		}
	}
	return ""
}

func (t *tabulator) value(v *embedded.Value, keys []string, trail embedded.Trail) {
	key := keys[len(keys)-1]
	switch meaning, _ := layout.Meaning(key); {
	case v.IsScalar() || v.Get("@value") != nil:
		t.add(keys, trail, false, v)
	case v.Kind() == embedded.Object:
		gist := gistOf(v, key)
		if gist != "" {
			t.add(keys, trail.With(embedded.Step{Key: gist}), false, v.Get(gist))
		}
		t.members(v, keys, trail, gist)
	case v.Len() == 0:
	case t.nests && v.Index(0).Len() > 1:
		t.add(keys, trail.With(embedded.Step{Kind: embedded.Every}), true, firstText(v))
		if c := t.byKeys[strings.Join(keys, "\x00")]; c != nil && c.trails[0][len(c.trails[0])-1].Kind == embedded.Every {
			for i := 0; i < v.Len() && len(c.records) < maxItems; i++ {
				c.records = append(c.records, v.Index(i))
			}
		}
	case meaning == "image" || v.First().Len() > maxLightKeys:
		// Of its pictures, offers or variants, a record is shown by the first.
		t.value(v.Index(0), keys, trail.With(embedded.Step{Kind: embedded.ByIndex}))
	case v.Index(0).IsScalar():
		t.add(keys, trail, true, v.Items()...)
	default:
		t.objects(v, keys, trail)
	}
}

func firstText(v *embedded.Value) (first *embedded.Value) {
	v.Walk(func(_ embedded.Trail, v *embedded.Value) bool {
		if first == nil && v.IsScalar() && v.Text() != "" {
			first = v
		}
		return first == nil
	})
	return first
}

// objects reads an array of small objects as a list of what they stand for.
func (t *tabulator) objects(array *embedded.Value, keys []string, trail embedded.Trail) {
	var texts []*embedded.Value
	for key, text := range array.Strings() {
		if key == "text" { // steps, which may stand in sections
			texts = append(texts, text)
		}
	}
	if texts != nil {
		t.add(keys, trail.With(embedded.Step{Kind: embedded.AnyDepth, Key: "text"}), true, texts...)
		return
	}
	gist := gistOf(array.Index(0), keys[len(keys)-1])
	if gist == "" || array.Index(0).Get("price") != nil {
		t.value(array.Index(0), keys, trail.With(embedded.Step{Kind: embedded.ByIndex}))
		return
	}
	for _, item := range array.Members() {
		texts = append(texts, item.Get(gist))
	}
	t.add(keys, trail.With(embedded.Step{Kind: embedded.Every}, embedded.Step{Key: gist}), true, texts...)
}

func (t *tabulator) add(keys []string, trail embedded.Trail, many bool, values ...*embedded.Value) {
	id := strings.Join(keys, "\x00")
	c := t.byKeys[id]
	if c == nil && len(t.columns) >= maxDataColumns || !slices.ContainsFunc(values, func(v *embedded.Value) bool { return v.Text() != "" }) {
		return
	}
	if c == nil {
		c = &column{keys: keys, cells: make([]cell, t.rows), firsts: countIf(trail, func(s embedded.Step) bool { return s.Kind == embedded.ByIndex })}
		t.columns, t.byKeys[id] = append(t.columns, c), c
	}
	if !slices.ContainsFunc(c.trails, func(known embedded.Trail) bool { return slices.Equal(known, trail) }) {
		if len(c.trails) == maxWays {
			return
		}
		c.trails = append(c.trails, trail)
	}
	meaning, _ := layout.Meaning(keys[len(keys)-1])
	// An author who is alone in an array on every page is one value.
	c.many = c.many || many && (len(values) > 1 || meaning != "author")
	for _, v := range values[:min(len(values), maxItems)] {
		if text := v.Text(); text != "" {
			c.cells[t.row].values = append(c.cells[t.row].values, text)
			c.numbers += int(share(v.Kind() == embedded.Number))
		}
	}
}

// names returns the column's names, the shortest first.
func (c *column) names() (names []string) {
	var words []string
	for i, key := range slices.Backward(c.keys) {
		own := lexicon.NameWords(key)
		if i == len(c.keys)-1 || !wrapperKeys.Has(own...) && !recordKeys.Has(own...) {
			words = slices.Compact(slices.Concat(own, words))
			names = append(names, cmp.Or(layout.Slug(strings.Join(words, " ")), "value"))
		}
	}
	return names
}

// dataFields makes fields of the columns of objects that stand at a trail, which
// is empty for the items of a list.
func dataFields(objects []*embedded.Value, at embedded.Trail, all bool) []*field {
	return dataFieldsAt(objects, at, all, 0)
}

func dataFieldsAt(objects []*embedded.Value, at embedded.Trail, all bool, depth int) (fields []*field) {
	for position, c := range tabulate(objects, all, all && depth < maxListDepth) {
		names := c.names()
		// The name of what the key's parent is, unless that is only a box: author_url, but price for offers.price.
		f := &field{ways: []*way{{}}, cells: c.cells, name: names[min(1, len(names)-1)], named: fromRole, otherNames: names, position: position, many: c.many}
		if len(names) > 1 && isBox(names[1], names[0]) {
			f.name = names[0]
		}
		for _, trail := range c.trails {
			if f.paths = append(f.paths, trail.From("@")); at != nil {
				f.paths[len(f.paths)-1] = at.With(trail...).String()
			}
		}
		if c.records != nil {
			f.list, f.score = &list{makeup: makeup{size: 1}, complete: true, items: len(c.records)}, weights.mainScore
			if f.list.fields[0] = dataFieldsAt(c.records, nil, all, depth+1); f.list.fields[0] != nil {
				fields = append(fields, f)
			}
			continue
		}
		values := f.values()
		f.linked = 2*countIf(values, isLink) > len(values)
		if c.numbers == len(values) {
			f.convert = record.Number.String()
		} else if f.linked && countIf(values, isLink) == len(values) {
			f.convert = record.URL.String()
		}
		f.measure()
		if meaning, _ := layout.Meaning(f.name); meaning != "" { // also by a long name
			f.says[meaning] = 1
		}
		if f.linked && slices.ContainsFunc(c.keys, func(key string) bool { meaning, _ := layout.Meaning(key); return meaning == "image" }) {
			f.says["image"] = 1
		}
		if gist := c.trails[0].LastKey(); len(c.keys) == 1 && (gist == "title" || gist == "name") && recordKeys.Has(lexicon.NameWords(c.keys[0])...) {
			f.says["title"] = 1 // {"product": {"name": …}}
		}
		f.score = f.dataScore(c)
		if all || !f.isMachineValue() {
			fields = append(fields, f)
		}
	}
	castData(fields, !all)
	if all {
		return fields
	}
	return withoutTwins(fields)
}

// isBox reports whether a compound name means no more than its last part.
func isBox(compound, last string) bool {
	outer, _ := layout.Meaning(strings.TrimSuffix(compound, last))
	inner, _ := layout.Meaning(last)
	return inner != "" && (outer == "" || outer == "product" || outer == "price" && inner == "currency" || outer == inner && inner != "title")
}

func isLink(text string) bool {
	return strings.Contains(text, "/") && record.GuessType([]string{text}) == record.URL
}

func (f *field) dataScore(c *column) float64 {
	meaning, whole := layout.Meaning(f.name)
	values := f.values()
	score := 1 + 2*f.coverage + f.distinct + share(meaning != "" && meaning != "id") + 1.5*share(whole) + f.moment -
		0.4*float64(len(c.names())-1+c.firsts) - 0.2*float64(strings.Count(f.name, "_"))
	if values[0] == "true" || values[0] == "false" || f.linked && !whole { // a flag, or one more size of a picture
		score -= 2
	}
	if outer, _ := layout.Meaning(c.keys[0]); len(c.keys) > 1 && outer == "image" && !f.linked { // its size and caption
		score -= 3
	}
	return score
}

// isMachineValue knows values that no reader wants: the same in every record, or a token.
func (f *field) isMachineValue() bool {
	values := f.values()
	meaning, _ := layout.Meaning(f.name)
	return f.filled() > 2 && !f.varies() && meaning != "currency" && meaning != "availability" && meaning != "price" ||
		2*countIf(values, isToken) > len(values) && f.moment == 0 && f.name != "id" && f.name != "slug" && meaning != "sku" || f.coverage < 0.1
}

// dataRoles says how well the values of a field suit the role that its key names.
var dataRoles = []struct {
	name string
	fit  func(f *field) float64
}{
	{"title", func(f *field) float64 {
		return f.distinct + min(f.words, 6)/6 - 2*f.number - 2*share(f.linked || f.many) - f.long
	}},
	{"url", func(f *field) float64 { return f.distinct + share(f.linked) - 1 - share(f.says["image"] > 0 || f.many) }},
	{"image", func(f *field) float64 { return share(f.linked) }},
	{"price", func(f *field) float64 {
		words := lexicon.NameWords(f.otherNames[len(f.otherNames)-1])
		return max(f.number, f.price) - 0.2 - 0.6*share(formerKeys.Among(words)) - share(f.many)
	}},
	{"date", func(f *field) float64 { return max(f.moment, f.number/2) }},
	{"author", func(f *field) float64 { return 1 - f.number - f.long - share(f.linked) }},
	{"summary", func(f *field) float64 { return min(f.words, 8)/8 - 0.3 }},
}

// castData gives each common role to the best field whose key names it, and with rename also its name.
func castData(fields []*field, rename bool) {
	// The name in a post is its writer's.
	isPost := slices.ContainsFunc(fields, func(f *field) bool { return f.name == "username" || f.name == "user_name" })
	for _, role := range dataRoles {
		var best *field
		most := 0.0
		for _, f := range fields {
			if f.says[role.name] == 0 || f.plays != "" || f.coverage < 0.5 || role.name == "title" && f.name == "name" && isPost {
				continue
			}
			if fit := role.fit(f); fit > 0 && f.score+2*fit > most {
				best, most = f, f.score+2*fit
			}
		}
		if best == nil {
			continue
		}
		if best.plays, best.score = role.name, best.score+weights.role; rename {
			for _, f := range fields { // it goes by its longer name
				if f.name == role.name {
					f.named = fromMarkup
				}
			}
			best.name, best.named, best.otherNames = role.name, fromRole, append([]string{best.name}, best.otherNames...)
		}
	}
}

// withoutTwins drops the fields that only repeat a better one.
func withoutTwins(fields []*field) []*field {
	best := slices.Clone(fields)
	slices.SortStableFunc(best, func(a, b *field) int { return compareDesc(a.score, b.score) })
	seen := map[string]bool{}
	for _, f := range best {
		var key strings.Builder
		for _, c := range f.cells {
			key.WriteString(strings.Join(c.values, "\x00") + "\x01")
		}
		// Few short values are equal by chance.
		if seen[key.String()] && (len(f.cells) > 2 || key.Len() > 12) {
			f.score = math.Inf(-1)
		}
		seen[key.String()] = true
	}
	return slices.DeleteFunc(fields, func(f *field) bool { return f.score < weights.leastDataScore })
}

// dataNodes returns a node for each path of a field, the later ones as fallbacks.
func (f *field) dataNodes() (nodes []*syntax.Node) {
	if f.list != nil {
		return []*syntax.Node{f.dataRecords()}
	}
	for i, path := range f.paths {
		n := &syntax.Node{Op: syntax.OpData, Field: f.binding(), Path: path, Note: f.note()}
		if i > 0 {
			n.Note = "fallback"
		}
		if f.many {
			n.Path = ""
			n = syntax.EachAt("", path, n)
		}
		nodes = append(nodes, n)
	}
	return nodes
}

func (f *field) dataSegments() (segments []*syntax.Node) {
	for _, n := range f.dataNodes() {
		segments = append(segments, syntax.Segment(n))
	}
	return segments
}
