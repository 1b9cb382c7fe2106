package address

import "testing"

func TestNormalize(t *testing.T) {
	for link, want := range map[string]string{
		"HTTP://Shop.Example:80":                          "http://shop.example/",
		"https://shop.example:443/a?#top":                 "https://shop.example/a",
		"https://shop.example:80/A":                       "https://shop.example:80/A",
		"http://[::1]:80/":                                "http://[::1]/",
		"http://s.example/?b=2&UTM_source=x&a=9&&a=1&b=2": "http://s.example/?a=9&a=1&b=2",
		"http://s.example/p;JSESSIONID=F00?gclid=1&ref=x": "http://s.example/p?ref=x",
		"http://s.example/%7ea%2fb/caf%c3%a9?q=a%26b":     "http://s.example/~a%2Fb/caf%C3%A9?q=a%26b",
		"http://s.example/100%":                           "http://s.example/100%25",
		"http://s.example/?9&1&1&utm_source=x":            "http://s.example/?9&1&1",
		"http://s.example/a%2Fb|c?d|e":                    "http://s.example/a%2Fb%7Cc?d|e",
		"mailto:a@s.example":                              "",
		"/relative":                                       "",
	} {
		got := ""
		if u, ok := Normalize(link); ok {
			got = u.String()
			if again, _ := Normalize(got); again.String() != got {
				t.Errorf("%s changes again, to %s", got, again)
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", link, got, want)
		}
	}
}
