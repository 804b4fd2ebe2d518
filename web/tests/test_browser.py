"""The dashboard and the report in headless Chromium, as a user goes through them.

SEMSWEEP names a program with drills; `cargo test` builds one.
"""

import csv
import io
import json
import os
import random
import socket
import subprocess
import urllib.request
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

PROGRAM = Path(os.environ.get("SEMSWEEP", Path(__file__).parents[2] / "target/debug/semsweep")).resolve()
MARKUP = "<img src=x onerror=alert(1)>"
GRID = """window = [2, 3]
dimensionality = [5, 10, 20]
discr = ['pmi', 'cpmi']
freq = [1, 'n']
operator = ['add', 'weighted-add']
alpha = [0.2, 0.8]"""


class Lab:
    def __init__(self, folder):
        self.folder, self.processes, chance = folder, [], random.Random(1)
        lines = (" ".join(f"n{topic + chance.randrange(6)}" for _ in range(6)) for topic in [*range(15)] * 30)
        (folder / "text.txt").write_text("\n".join(lines))
        pairs = [(chance.randrange(19), chance.randrange(19)) for _ in range(40)]
        rated = [(a, b, 20 - abs(a - b) + chance.randrange(8)) for a, b in pairs]
        (folder / "words.csv").write_text("".join(f"n{a},n{b},{r}\n" for a, b, r in rated) + "<b>,n1,99\n")
        rows = "".join(f"n{a},n{a + 1},n{b},{r}\n" for a, b, r in rated)
        (folder / "phrases.csv").write_text("noun,verb,landmark,input\n" + rows)
        self.write("s", GRID)
        with socket.create_server(("127.0.0.1", 0)) as grpc, socket.create_server(("127.0.0.1", 0)) as web:
            self.address, self.web = (f"127.0.0.1:{server.getsockname()[1]}" for server in (grpc, web))
        log = self.start("coordinator", "--listen", self.address, "--web", self.web, stderr=subprocess.PIPE).stderr
        assert any("listening on" in line for line in log)

    def write(self, name, grid):
        datasets = "[datasets]\nwords = 'words.csv'\nphrases = 'phrases.csv'"
        (self.folder / f"{name}.toml").write_text(f"corpora.c.files = 'text.txt'\n{datasets}\n[[grid]]\n{grid}")

    def start(self, *words, stderr=None, **variables):
        env = {"LOGNAME": "ada", "HOME": str(self.folder)} | variables
        self.processes.append(subprocess.Popen([PROGRAM, *words], cwd=self.folder, env=env, stderr=stderr, text=True))
        return self.processes[-1]

    def worker(self, drill):
        return self.start("worker", "--coordinator", self.address, "--threads", "1", SEMSWEEP_DRILL=drill)

    def run(self, *words):
        return subprocess.check_output([PROGRAM, *words], cwd=self.folder, env={"LOGNAME": "ada"}, text=True)

    def rows(self, *words):
        return list(csv.DictReader(io.StringIO(self.run(*words, "--format", "csv"))))


class Browser:
    def __init__(self, driver, site):
        self.driver, self.site, self.expected_errors = driver, f"http://{site}", ()

    def open(self, path):
        self.driver.get(self.site + path)

    def until(self, condition):
        """A live page may be replaced at any moment."""
        return WebDriverWait(self.driver, 120, 0.1, [WebDriverException]).until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.driver.find_element("css selector", selector))

    def click(self, selector):
        self.until(lambda: self.driver.find_element("css selector", selector).click() or True)

    def follow(self, selector, keys=None):
        self.driver.execute_script("window.left = false")
        self.find(selector).send_keys(keys) if keys else self.click(selector)
        self.until(lambda: self.driver.execute_script("return window.left ?? document.readyState == 'complete'"))

    def text(self, selector="main"):
        return self.driver.execute_script("return document.querySelector(arguments[0])?.textContent ?? ''", selector)

    def shows(self, words, selector="main"):
        self.until(lambda: words in self.text(selector))

    def table(self, name):
        self.find(f"#{name}")
        cells = "[...row.cells].map(cell => cell.textContent.replace(/ [▲▼]$/, ''))"
        header, *rows = self.driver.execute_script(
            f"return [...document.getElementById('{name}').rows].map(row => {cells})"
        )
        return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.fixture
def lab(tmp_path):
    yield (lab := Lab(tmp_path))
    for process in lab.processes:
        process.kill()
        process.wait()


@pytest.fixture
def browser(lab):
    options = webdriver.ChromeOptions()
    options.binary_location = "/usr/bin/chromium"
    for flag in (
        "headless=new",
        "no-sandbox",
        "no-proxy-server",
        "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService("/usr/bin/chromedriver")) as driver:
        yield (browser := Browser(driver, lab.web))
        errors = [entry["message"] for entry in driver.get_log("browser") if entry["level"] in ("SEVERE", "WARNING")]
        assert [error for error in errors if not any(status in error for status in browser.expected_errors)] == []
        events = (json.loads(entry["message"])["message"] for entry in driver.get_log("performance"))
        urls = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
        own = (browser.site + "/", "data:", "chrome:", lab.folder.as_uri())
        assert urls and [url for url in urls if not url.startswith(own)] == []


def scores(rows):
    return [(row["id"], f"{float(row['score']):.4f}") for row in rows]


def test_a_sweep_is_watched_and_managed(lab, browser):
    browser.open("/")
    browser.shows("no sweeps yet")
    lab.run("submit", "s.toml")
    browser.shows("0 of 96", "#sweeps")
    browser.follow("#sweeps a.name")
    browser.shows("no worker is connected")
    browser.follow("#pause")
    assert lab.rows("status", "s")[0]["state"] == "paused"
    browser.follow("#resume")

    worker = lab.worker("slow=600000:score")
    browser.shows("score", "#running")
    assert browser.find("[data-figure=timeline] rect")
    browser.follow("header a[href='/workers']")
    browser.shows("1 of 1", "#workers")
    browser.open("/results?sweep=s")
    browser.shows("no scores yet")
    browser.follow(".tabs a")
    browser.follow("#cancel")
    assert lab.rows("status", "s")[0]["state"] == "cancelled"
    worker.kill()

    browser.follow("#resume")
    worker = lab.worker("fail:score phrases")
    browser.shows("failed", ".badge")
    failures = [f"job {row['job']}, attempt {row['attempts']}: {row['error']}" for row in browser.table("failures")]
    assert len(failures) == 2 and all(failure in lab.run("status", "s") for failure in failures)
    assert browser.text("#scores") == "24 of 96"
    worker.terminate()
    worker.wait()
    browser.open("/analysis?sweep=s")
    browser.shows("is unfinished")
    browser.follow(".tabs a")
    browser.follow("#retry")
    lab.worker("")
    browser.shows("96 of 96", "#scores")
    best = max(float(row["score"]) for row in lab.rows("results", "s", "--where", "dataset=phrases"))
    browser.shows(f"phrases{best:.4f}", "table.best")


def test_results_are_filtered_and_sorted_by_keyboard_and_shared_by_url(lab, browser):
    lab.run("run", "s.toml")
    browser.open("/results?sweep=s")
    assert sorted(scores(browser.table("results"))) == sorted(scores(lab.rows("results", "s")))
    browser.find("[data-key=window] summary").send_keys(Keys.ENTER)
    ActionChains(browser.driver).send_keys(Keys.TAB, Keys.TAB, Keys.TAB, Keys.SPACE).perform()
    browser.follow("#apply", Keys.ENTER)
    browser.follow("[data-sort=dimensionality]")
    browser.driver.get(browser.driver.current_url)
    shown, expected = browser.table("results"), lab.rows("results", "s", "--where", "window=3")
    assert [row["dimensionality"] for row in shown] == ["5"] * 16 + ["10"] * 16 + ["20"] * 16
    assert sorted(scores(shown)) == sorted(scores(expected))
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
        browser.find("#csv").get_attribute("href")
    ) as reply:
        saved = list(csv.DictReader(io.TextIOWrapper(reply)))
    assert scores(saved) == scores(shown) and all(row in expected for row in saved)


def test_an_analysis_leads_to_a_model_and_a_comparison(lab, browser):
    lab.run("run", "s.toml")
    browser.open("/analysis?sweep=s")
    browser.find("#on").clear()
    Select(browser.find("#against")).select_by_value("alpha")
    browser.follow("#on", "words+phrases" + Keys.ENTER)
    for method in "max", "heuristics":
        assert scores(browser.table(method)) == scores(
            lab.rows("select", "s", "--on", "words+phrases", "--method", method)
        )
    for row in lab.rows("ablate", "s", "--on", "words+phrases"):
        assert f"{row['parameter']}{float(row['partial_r2']):.4f}" in browser.text("[data-figure=ablation]")
    loss = lab.rows("transfer", "s", "--from", "words", "--to", "phrases", "--method", "max")[0]["mean_loss"]
    assert f"{float(loss):.1%}" in browser.text("[data-figure=transfer]")
    assert "against alpha for each freq" in browser.text("[data-figure=effects-freq]")

    browser.follow("#cv")
    assert scores(browser.table("cv-picks")) == scores(
        lab.rows("select", "s", "--on", "words+phrases", "--method", "cv")
    )
    model = browser.text("#cv-picks a")
    browser.follow("#cv-picks a")
    items = [row for row in lab.rows("results", "s", "--items", "--model", model) if row["dataset"] == "words"]
    assert abs(float(browser.table("worst")[0]["rank gap"])) == max(abs(float(item["rank_gap"])) for item in items)
    assert "<b>" in [row["left"] for row in browser.table("worst")]
    other = browser.find("#with").get_attribute("value")
    browser.follow("#compare")
    expected = lab.rows("compare", "s", "--on", "words", model, other)[0]
    assert float(browser.table("comparison")[0]["p"]) == pytest.approx(float(expected["p"]), abs=1e-4)


def test_markup_stays_text_in_a_narrow_window_and_in_a_report_from_disk(lab, browser):
    cells = [(name, a, b, c) for name in (MARKUP, "b") for a in range(3) for b in range(3) for c in range(3)]
    rows = "".join(f"{name},0.{a}{c}{b * c},{MARKUP}{a},{b},{c}\n" for name, a, b, c in cells)
    (lab.folder / "scores.csv").write_text(f"dataset,score,</svg>{MARKUP},b,c\n{rows}")
    lab.run("import", "scores.csv", "--name", MARKUP)
    lab.run("report", MARKUP, "-o", "report.html", "--figures", "figures")
    browser.driver.set_window_size(400, 800)
    browser.open("/")
    for step in "#sweeps a.name", ".tabs a:nth-child(2)", ".tabs a:nth-child(3)", "#max a", None:
        browser.follow(step) if step else browser.driver.get((lab.folder / "report.html").as_uri())
        assert MARKUP in browser.text() and not browser.driver.find_elements("css selector", "img")
        assert browser.driver.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    assert scores(browser.table("target-1-max")) == scores(lab.rows("select", MARKUP, "--on", "b"))
    for figure in (lab.folder / "figures").glob("*.svg"):
        browser.driver.get(figure.as_uri())
        assert (
            browser.driver.execute_script(
                "return document.documentElement.tagName + document.querySelector('parsererror')"
            )
            == "svgnull"
        )


def test_signing_in_gives_a_role_until_the_token_is_revoked(lab, browser):
    lab.run("submit", "s.toml")
    token, browser.expected_errors = lab.run("token", "create", "vi", "--role", "viewer").strip(), ["status of 401"]
    browser.open("/sweep?sweep=s")
    browser.follow("#token", "wrong" + Keys.ENTER)
    browser.shows("does not know the token")
    browser.follow("#token", token + Keys.ENTER)
    browser.shows("0 of 96")
    assert "vi (viewer)" in browser.text("header") and not browser.driver.find_elements("css selector", "#cancel")
    lab.run("token", "revoke", "vi")
    browser.shows("has been revoked")
