package studio_test

import (
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// These tests are about the user's own work: typed text, files, windows and the keyboard.

const (
	kettle = "<h1>Kettle</h1><p class=maker>Orlo</p><p class=weight>2 kg</p><p class=town>Arle</p>"
	titled = "<segment><h1><variable name=title></segment>\n"
)

// startOnKettle returns the template's file too.
func startOnKettle(t *testing.T, template string) (user, string) {
	t.Helper()
	file := fileWith(t, "kettle.sift", template)
	return startStudio(t, site(t, kettle), "--template", file), file
}

// elsewhere does what another window would, while this one keeps the focus.
func (u user) elsewhere(actions ...string) {
	u.Helper()
	for _, action := range actions {
		response, err := http.Post(u.address+"api/do", "application/json", strings.NewReader(action))
		if err != nil || response.StatusCode != http.StatusOK {
			u.Fatalf("%s: %v, %v", action, response, err)
		}
		response.Body.Close()
	}
}

func TestBrowserTwoWindows(t *testing.T) {
	u, file := startOnKettle(t, titled)
	const theirs = "<segment><h1><variable name=name></segment>\n"
	u.clicks("button", "Template")
	u.elsewhere(`{"op":"rename","path":"title","text":"name"}`, `{"op":"save"}`)
	u.retypes("source", "x")
	u.types("s", chromedp.ModifierCtrl)
	u.hears("changed in another window, last to rename title")
	u.findsInFile(file, theirs)
	u.clicks("button", "Keep the other")
	u.reads("#source", theirs)
	u.clicks("#redo", "")
	u.reads("#source", "x")
	u.clicks("#undo", "")

	// An offer that was made before the other window acted.
	u.clicks("button", "Page")
	u.points("Orlo")
	u.elsewhere(`{"op":"rename","path":"name","text":"thing"}`)
	u.clicks("#toast button", "Undo")
	u.hears("changed in another window")
	u.types(kb.Enter)
	u.readsRow(0, "Page|thing|maker")

	u.elsewhere(`{"op":"delete","paths":["maker"]}`)
	u.evaluate(`dispatchEvent(new Event("focus"))`)
	u.readsRow(0, "Page|thing")
}

func TestBrowserTypedNameIsTaken(t *testing.T) {
	u, file := startOnKettle(t, titled)
	u.selects("title")
	u.types(kb.F2 + "thing")
	u.types("s", chromedp.ModifierCtrl)
	u.findsInFile(file, "<segment><h1><variable name=thing></segment>\n")

	u.types(kb.F2 + "label")
	u.clicks("button", "Correct")
	u.reads(".banner b", "Click the right value of label on this page.")
	u.points("Orlo")
	u.readsRow(1, "1.html|Orlo")

	u.types(kb.F2 + "brand")
	u.points("Arle")
	u.types("brand" + kb.Enter)
	u.hears("There is a field brand already")
	u.finds(`document.querySelector("input.name").defaultValue === document.querySelector("input.name").value`, "true")

	u.types(kb.F2 + "gone")
	u.clicks(".controls .delete", "")
	u.readsRow(0, "Page|brand")
}

func TestBrowserTypedNameGoesWithAnOffer(t *testing.T) {
	u := startBlank(t, shop("Kitchen", "Copper Kettle", "Soup Ladle"))
	u.points("Copper Kettle")
	u.points("Soup Ladle")
	u.points("3 left")
	u.types("first")
	u.clicks("#toast button", "Make it a field of its own")
	u.reads(".field b", "heading|first")
}

func TestBrowserOneUndoHistory(t *testing.T) {
	u, _ := startOnKettle(t, titled)
	u.clicks("button", "Template")
	u.retypes("source", kb.Delete)
	u.clicks("#undo", "")
	u.reads("#source", titled)
	u.evaluate("source.focus()")
	u.types("z", chromedp.ModifierCtrl)
	u.hears("nothing to undo")
	u.reads("#source", titled)
	u.types("y", chromedp.ModifierCtrl)
	u.reads("#source", "")
	u.types("z", chromedp.ModifierCtrl)
	u.reads("#source", titled)
}

func TestBrowserFileChangesOnDisk(t *testing.T) {
	u, file := startOnKettle(t, titled)
	rewrite := func(name string) {
		if err := os.WriteFile(file, []byte("<h1>\r\n<variable name="+name+">\r\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	rewrite("outer")
	u.clicks("#save", "")
	u.hears("changed by another program")
	u.clicks("button", "Load it")
	u.readsRow(0, "Page|outer")
	u.finds("document.activeElement.id", "save")

	rewrite("later")
	u.evaluate(`dispatchEvent(new Event("focus"))`)
	u.clicks("#notice button", "Load it")
	u.selects("later")
	u.types(kb.F2 + "mine" + kb.Enter)
	u.clicks("#save", "")
	u.findsInFile(file, "<h1>\r\n<variable name=mine>\r\n")
}

func TestBrowserDoubleEnterOverwritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("notes.sift", []byte(titled), 0o600); err != nil {
		t.Fatal(err)
	}
	u := startStudio(t, site(t, kettle, strings.ReplaceAll(kettle, "Kettle", "Ladle")))
	u.types("s", chromedp.ModifierCtrl)
	u.types("notes" + kb.Enter + kb.Enter)
	u.findsInFile("notes.sift", titled)
	if u.evaluate("question.open") == "false" { // the second Enter has answered no
		u.types(kb.Enter)
	}
	u.hears("The file notes.sift exists already")
	u.clicks("button", "Overwrite")
	u.reads("#file", "notes.sift · saved")
	u.finds("document.activeElement.id", "viewport")
}

func TestBrowserNarrowWindowStaysPut(t *testing.T) {
	u, _ := startOnKettle(t, titled)
	u.does(chromedp.EmulateViewport(600, 700))
	u.selects("title")
	u.clicks("button", "Template")
	u.evaluate("source.focus(), source.setSelectionRange(0, 0), void scrollTo(0, 0)")
	u.types(" ")
	u.reads("#file", "kettle.sift · edited")
	u.finds("scrollY", "0")
}

func TestBrowserKeyboardReachesFar(t *testing.T) {
	html, template := "<nav><ul>"+strings.Repeat("<li><a href=/>Menu</a>", 160)+"</ul></nav><ul class=towns><li>Arle<li>Brig<li>Cusk</ul>", ""
	for i := range 30 {
		html += fmt.Sprintf("<p id=p%d>Fact %[1]d</p>", i)
		template += fmt.Sprintf("<segment><p match:id=p%d><variable name=f%[1]d></segment>\n", i)
	}
	u := startStudio(t, site(t, html), "--template", fileWith(t, "a.sift", template))
	u.evaluate(`document.getElementById("viewport").focus(), frame.contentWindow.scrollTo(0, 0)`)
	u.types(kb.ArrowDown, chromedp.ModifierShift)
	u.types(kb.Enter)
	u.types(kb.Enter + "/")
	u.retypes("seek", "cus"+kb.Enter)
	u.readsColumn(1, "Arle|Brig|Cusk")

	// The fields are one stop for the Tab key, however many there are.
	u.types(kb.Escape)
	presses := 0
	for ; u.evaluate("document.activeElement.id") != "grid" && presses < 60; presses++ {
		u.types(kb.Tab)
	}
	if presses > 16 {
		t.Errorf("it takes %d presses from the page to the table", presses)
	}

	u.evaluate(`document.querySelector(".summary").focus()`)
	u.types(kb.Enter + kb.ArrowDown + kb.ArrowLeft + " " + kb.ArrowDown + " " + kb.Delete)
	u.hears("Deleted 2 fields")
	u.reads(".field:nth-child(-n+2) b", "f0|f3")
}

// Elements that an action leaves alone are the same ones afterwards, untouched.
func TestBrowserRedrawsOnlyWhatChanged(t *testing.T) {
	u, _ := startOnKettle(t, titled)
	u.points("Orlo")
	u.evaluate(`window.touched = [], [[document, "[data-path=title]"], [document, "#cell-0-1"], [frame.contentDocument, "h1"]].forEach(([root, selector]) => {
		const element = root.querySelector(selector);
		new MutationObserver(() => touched.push(selector)).observe(element, {subtree: true, childList: true, attributes: true, characterData: true});
		(window.watched ??= []).push(element);
	})`)
	u.points("Arle")
	u.readsRow(1, "1.html|Kettle|Orlo|Arle")
	u.finds(`[watched.filter((element) => element.isConnected).length, ...touched]`, "3")
}

func TestBrowserSiteStylesAndImages(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/shop/kettle":
			_, _ = io.WriteString(w, `<html><link rel=stylesheet href="../look.css"><h1>Kettle</h1><p>Orlo</p><img src="data:," data-src="kettle.png">`)
		case "/look.css":
			w.Header().Set("Content-Type", "text/css")
			_, _ = io.WriteString(w, "p { color: rgb(1, 2, 3) }")
		case "/shop/kettle.png":
			_ = png.Encode(w, image.NewGray(image.Rect(0, 0, 77, 40)))
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	u := startStudio(t, server.URL+"/shop/kettle", "--template", fileWith(t, "a.sift", titled))
	const look = `(page => [getComputedStyle(page.querySelector("p")).color === "rgb(1, 2, 3)", page.images[0].naturalWidth === 77])(frame.contentDocument)`
	u.finds(look, "false,false")
	u.clicks("#remote", "")
	u.finds(look, "true,true")
	u.readsPage("[data-sift-field=title]", "Kettle")

	x, y := u.place("frame.contentDocument", "img", "")
	u.does(chromedp.MouseClickXY(x+6, y))
	u.reads("#cell-0-2", server.URL+"/shop/kettle.png")

	u.clicks("#plain", "")
	u.finds(look, "false,true")
	u.does(chromedp.Reload())
	u.finds(look, "false,false")
}
