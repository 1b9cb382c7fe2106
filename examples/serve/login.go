package main

import (
	"crypto/rand"
	"io"
	"net/http"
)

const loginForm = `<!doctype html>
<title>Sign in</title>
<h1>Sign in</h1>
<form method="post" action="/login">
<label>Password <input type="password" name="password"></label>
<button>Sign in</button>
</form>
`

// behindLogin sends visitors to a form until they have posted the password to it.
func behindLogin(site http.Handler, password string) http.Handler {
	session := &http.Cookie{Name: "session", Value: rand.Text(), Path: "/", HttpOnly: true}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, loginForm)
	})
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		if r.PostFormValue("password") != password {
			http.Error(w, "Wrong password.", http.StatusForbidden)
			return
		}
		http.SetCookie(w, session)
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	mux.Handle("/robots.txt", site)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if sent, err := r.Cookie(session.Name); err != nil || sent.Value != session.Value {
			http.Redirect(w, r, "/login", http.StatusFound)
			return
		}
		site.ServeHTTP(w, r)
	})
	return mux
}
