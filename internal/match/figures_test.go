package match

import (
	"strings"
	"testing"
)

func TestMarkupPartsDigits(t *testing.T) {
	for _, c := range []struct{ typ, content, want, warning string }{
		{"price", "$19<sup>99</sup>", `"19.99"`, ""},
		{"price", "<span>$</span><span>1,299</span><span>95</span>", `"1299.95"`, ""},
		{"price", "19<sup>99</sup> €", `"19.99","currency":"EUR"`, ""},
		{"price", "19.<sup>99</sup>", `"19.99"`, ""},
		{"price", "$19.99<sup>1</sup>", `"19.99"`, ""},
		{"price", "<b>$19.99</b><i>2 left</i>", `"19.99"`, ""},
		{"price", "$<b>1</b><b>2</b><b>9</b>", `"129"`, ""},
		{"price", "$19<!-- -->99", `"1999"`, ""},
		{"price", "<del>$24</del> <ins>$19</ins>", `"19"`, ""},
		{"price", "<s>24.00</s>19.00", `"19.00"`, ""},
		{"price", "<del>$24</del> only 3 left", `"24"`, ""},
		{"price", "$19.99 ($2.00/oz)", `"19.99"`, ""},
		{"price", "$10 - $20", `"10"`, "several prices"},
		{"price", "($5.00)", `"5.00"`, "positive"},
		{"number", "10<sup>6</sup>", "null", "more than one"},
		{"number", "<b>4.5</b><i>120 reviews</i>", "null", "more than one"},
		{"price", "$1,<b>2</b><b>9</b><b>9</b>", `"1299"`, ""},
		{"price", "$1,<b>2</b><b>99</b>", `"1299"`, ""},
		{"int", "<b>4</b><b>0</b><b>7</b>", "407", ""},
		{"date", "3 May 2020<sup>1</sup>", `"2020-05-03"`, ""},
		{"int", "50 m<sup>2</sup>", "50", ""},
		{"int", "<b>1</b>234", "1234", ""},
	} {
		for _, directive := range []string{"", "<ignore tags=sup,span>"} {
			got, warnings := records(t, compile(t, directive+"<p><variable name=v inner type="+c.typ+">"), "<p>"+c.content)
			if !strings.Contains(got, ":"+c.want) || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Errorf("%s%s %s = %s with warnings %q; want %s and %q", directive, c.typ, c.content, got, warnings, c.want, c.warning)
			}
		}
	}
}

func TestExpressionsKeepDigitsApart(t *testing.T) {
	for _, c := range []struct{ options, content, want, warning string }{
		{`type=price regex="Now (.*)"`, "Was $24<sup>99</sup> Now $19<sup>99</sup>", `"19.99"`, ""},
		{`type=price regex="Now (.*)"`, "Was $19<sup>99</sup> Now $2500", `"2500"`, ""},
		{`type=price regex="- (.*)"`, "$19<sup>99</sup> - $1999", `"1999"`, ""},
		{`type=price sub="s/from//"`, "from 1.299<sup>95</sup> €", `"1299.95"`, ""},
		{`type=price sub="s/99/.99/"`, "$12<sup>99</sup>", `"12.99"`, ""},
		{`type=number regex="[0-9.]+"`, "<b>4.5</b><i>120 reviews</i>", "null", "more than one"},
		{`type=number regex="[0-9][.][0-9]"`, "<b>4.5</b><i>120 reviews</i>", "4.5", ""},
		{`regex="[0-9]+"`, "AB<b>12</b><b>34</b>", `"1234"`, ""},
	} {
		got, warnings := records(t, compile(t, "<p><variable name=v inner "+c.options+">"), "<p>"+c.content)
		if !strings.Contains(got, ":"+c.want) || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%s on %s = %s with warnings %q; want %s and %q", c.options, c.content, got, warnings, c.want, c.warning)
		}
	}
}
