import datetime
import functools
import http.server
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
import warnings
import zipfile
from pathlib import Path

import pandas

import websift

REPOSITORY = Path(__file__).resolve().parents[2]
FILMS = REPOSITORY / "examples" / "films"


def job(title, salary):
    return f"<meta charset=latin1><h1>{title}</h1><p><b>Salary:</b> {salary}</p><p><a href=apply>Apply</a></p>"


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Jobs(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def test_extract_goes_into_pandas(self):
        frame = pandas.DataFrame(websift.extract(FILMS, fields=["title", "director"]))
        self.assertEqual(list(frame.columns), ["source", "title", "director"])
        self.assertEqual(len(frame), 8)
        self.assertEqual(frame.director[0], "Ilse Varnhagen")

    def test_held_pages(self):
        pages = [
            job("Bäcker", "€24,000"),
            job("Miller", "£31,500").encode("latin1"),
            websift.Page(job("Diver", "$900"), "https://jobs.example/3"),
        ]
        frame = pandas.DataFrame(websift.extract(pages, fields=["title", "salary:price"]))
        self.assertEqual(list(frame.source), ["page 1", "page 2", "https://jobs.example/3"])
        self.assertEqual(list(frame.title), ["Bäcker", "Miller", "Diver"])
        self.assertEqual(list(frame["salary.currency"]), ["EUR", "GBP", "USD"])

    def test_more_inputs_than_a_command_line_takes(self):
        rows = websift.match(websift.Template("<h1><variable name=n type=int>"), (f"<h1>{n}" for n in range(1500)))
        self.assertEqual([row["n"] for row in rows], list(range(1500)))
        self.assertEqual(rows[-1]["source"], "page 1500")

    def test_learn_and_match(self):
        pages = [job("Baker", "£24,000"), websift.Page(job("Miller", "£31,500"), "https://jobs.example/2")]
        for examples in {"pay": "£24,000"}, [None, {"pay": "£31,500"}]:
            template = websift.learn(pages, examples)
            self.assertEqual(websift.match(template, job("Diver", "£900")), [{"source": "page 1", "pay": "£900"}])
        template.save(self.folder / "job.sift")
        self.assertEqual(len(websift.match(self.folder / "job.sift", pages)), 2)

    def test_read_tables_and_products_from_a_server(self):
        (self.folder / "rain.html").write_text(
            "<title>Rain</title><h1>Rain</h1>"
            "<p>It rained in every town of the valley this May, and most of all in Orle.\u2028So it goes.</p>"
            "<table><caption>May</caption><tr><th>Town<th>mm<tr><td>Orle<td>41<tr><td>Wend<td>38</table>",
            encoding="utf-8",
        )
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=self.folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        url = f"http://127.0.0.1:{server.server_port}/rain.html"

        self.assertIn("every town", websift.read(url, delay=0)[0]["text"])
        (table,) = websift.tables(url, delay=0)
        self.assertEqual(table.title, "May")
        self.assertEqual(pandas.DataFrame(table).to_dict("list"), {"Town": ["Orle", "Wend"], "mm": ["41", "38"]})
        shop = pandas.DataFrame(websift.products(REPOSITORY / "examples" / "shop" / "kitchen.html"))
        self.assertTrue(len(shop) > 1 and shop.price.notna().all())

    def test_changes(self):
        page, db, template = self.folder / "job.html", self.folder / "jobs.db", self.folder / "job.sift"
        template.write_text("Salary:</b><variable name=salary>")
        for salary in "24,000", "25,000":
            page.write_text(job("Baker", salary))
            websift.match(template, page, db=db)
        (change,) = websift.changes(db)
        self.assertEqual((change["field"], change["old"], change["new"]), ("salary", "24,000", "25,000"))

    def test_a_missing_field_is_a_warning_at_the_callers_line(self):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            rows = websift.extract(job("Baker", "£24,000"), fields="title,deadline")
        self.assertEqual(rows, [{"source": "page 1", "title": "Baker", "deadline": None}])
        self.assertEqual([(w.category, w.filename) for w in caught], [(websift.PageWarning, __file__)])
        self.assertIn("deadline", str(caught[0].message))

    def test_errors(self):
        with self.assertRaisesRegex(websift.Error, "nowhere.html") as raised:
            websift.read([FILMS / "1.html", "nowhere.html"])
        self.assertEqual(len(raised.exception.rows), 1)
        with self.assertRaisesRegex(websift.Error, "unknown flag: --colour"):
            websift.read(FILMS, colour=True)
        with self.assertRaises(websift.Error), self.assertWarnsRegex(websift.PageWarning, "is not on the page"):
            websift.learn(FILMS, {"title": "No such film"})
        with self.assertRaises(ValueError):
            websift.read([])

    def test_what_would_lose_the_result_is_refused(self):
        with self.assertRaisesRegex(ValueError, "output"):
            websift.read(FILMS, output=self.folder / "films.csv")
        with self.assertRaisesRegex(ValueError, "at least one field"):
            websift.extract(FILMS, fields=[])

    def test_dates_as_examples_and_text_as_a_template(self):
        template = websift.learn("<h1>Baker</h1><p>Posted: <b>2024-05-03</b>", {"posted": datetime.date(2024, 5, 3)})
        self.assertEqual(websift.match(template.text, "<h1>Diver</h1><p>Posted: <b>2024-06-09</b>")[0]["posted"], "2024-06-09")

    def test_a_release_wheel(self):
        binary = self.folder / "websift.exe"
        binary.write_bytes(b"MZ")
        backend = REPOSITORY / "python" / "backend" / "websift_wheel.py"
        subprocess.run(
            [sys.executable, backend, binary, "windows", "arm64", "1.2.0-rc1", self.folder], check=True, capture_output=True
        )
        with zipfile.ZipFile(self.folder / "websift-1.2.0rc1-py3-none-win_arm64.whl") as wheel:
            self.assertEqual(wheel.read("websift-1.2.0rc1.data/scripts/websift.exe"), b"MZ")
            self.assertIn("websift/py.typed", wheel.namelist())
