package outage

import (
	"strings"
	"testing"

	"github.com/websift/websift/internal/page"
)

func TestPages(t *testing.T) {
	menu := "<nav>" + strings.Repeat(`<a href="/shelf">Jars and other things for the larder</a>`, 30) + "</nav>"
	prose := "<p>" + strings.Repeat("Fruit is stirred in a copper pan. ", 20)
	for _, c := range []struct {
		path, html string
		want       Kind
	}{
		{"/p/3", "<h1>We’ll be back soon!</h1>", Unavailable},
		{"/p/3", menu + "<main><H1>Site en <b>maintenance</b></H1></main>", Unavailable},
		{"/p/3", "<title>Just a moment...</title><div id=challenge></div>", Unavailable},
		{"/p/3", "Service unavailable", Unavailable},
		{"/p/3", "<title>Sign in | Larder</title><h1>Welcome back</h1><input type=password>", SignIn},
		{"/account/login", "<h1>Sign in</h1>", None},
		{"/news/we-will-be-back-soon", "<h1>We will be back soon</h1>", None},
		{"/p/3", "<h1>Down for maintenance: a memoir</h1>" + prose, None},
		{"/job/3", "<h1>Scheduled maintenance planner</h1>", None},
		{"/p/3", "<div><h1>Sign in</h1></div><h1>Fig jam</h1>", None},
	} {
		if got, _ := OfPage("https://larder.example"+c.path, page.Page{HTML: []byte(c.html)}); got != c.want {
			t.Errorf("%s %.60q: got %d, want %d", c.path, c.html, got, c.want)
		}
	}
}

func TestRedirects(t *testing.T) {
	for route, want := range map[[2]string]Kind{
		{"/p/3", "/maintenance.html"}:          Unavailable,
		{"/p/3", "/users/sign_in?next=/p/3"}:   SignIn,
		{"/login", "/account/login/"}:          None,
		{"/repairs", "/services/maintenance"}:  None,
		{"/p/3", "/p/login-screen-wall-clock"}: None,
	} {
		if got := OfRedirect("https://larder.example"+route[0], "https://larder.example"+route[1]); got != want {
			t.Errorf("%s: got %d, want %d", route, got, want)
		}
	}
}
