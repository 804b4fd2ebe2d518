"""A small study with a coordinator, and a browser on its dashboard.

SEMSWEEP names a program with drills; `cargo test` builds one.
"""

import csv
import io
import os
import random
import socket
import subprocess
import urllib.request
from pathlib import Path

from selenium.common.exceptions import WebDriverException
from selenium.webdriver.support.ui import WebDriverWait

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("SEMSWEEP", ROOT / "target/debug/semsweep")).resolve()
MARKUP = "<img src=x onerror=alert(1)>"
GRID = """window = [2, 3]
dimensionality = [5, 10, 20]
discr = ['pmi', 'cpmi']
freq = [1, 'n']
operator = ['add', 'weighted-add']
alpha = [0.2, 0.8]"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def scores(rows):
    return [(row["id"], f"{float(row['score']):.4f}") for row in rows if row["score"]]


class Lab:
    def __init__(self, folder):
        self.folder, self.processes, self.variables, chance = folder, [], {}, random.Random(1)
        lines = (" ".join(f"n{topic + chance.randrange(6)}" for _ in range(6)) for topic in [*range(15)] * 30)
        (folder / "text.txt").write_text("\n".join(lines))
        pairs = [(chance.randrange(19), chance.randrange(19)) for _ in range(40)]
        rated = [(a, b, 20 - abs(a - b) + chance.randrange(8)) for a, b in pairs]
        (folder / "words.csv").write_text("".join(f"n{a},n{b},{r}\n" for a, b, r in rated) + "<b>,n1,99\n")
        rows = "".join(f"n{a},n{a + 1},n{b},{r}\n" for a, b, r in rated)
        (folder / "phrases.csv").write_text("noun,verb,landmark,input\n" + rows)
        self.write("s", GRID)

    def serve(self, *flags):
        """Starts a coordinator, which is the one that workers and browsers use from then on."""
        self.address, self.web = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
        log = self.folder / f"{self.address}.log"
        with log.open("w") as out:
            self.coordinator = self.start(
                "coordinator", "--listen", self.address, "--web", self.web, *flags, stderr=out
            )
        WebDriverWait(log, 120, 0.1).until(lambda log: "listening on" in log.read_text())

    def write(self, name, grid):
        datasets = "[datasets]\nwords = 'words.csv'\nphrases = 'phrases.csv'"
        (self.folder / f"{name}.toml").write_text(f"corpora.c.files = 'text.txt'\n{datasets}\n[[grid]]\n{grid}")

    def start(self, *words, stderr=None, **variables):
        env = {"LOGNAME": "ada", "HOME": str(self.folder)} | self.variables | variables
        self.processes.append(subprocess.Popen([PROGRAM, *words], cwd=self.folder, env=env, stderr=stderr, text=True))
        return self.processes[-1]

    def worker(self, drill, *flags):
        return self.start("worker", "--coordinator", self.address, "--threads", "1", *flags, SEMSWEEP_DRILL=drill)

    def run(self, *words):
        env = {"LOGNAME": "ada"} | self.variables
        return subprocess.check_output([PROGRAM, *words], cwd=self.folder, env=env, text=True)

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

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def script(self, code):
        return self.driver.execute_script(f"return {code}")

    def download(self, selector):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            self.find(selector).get_attribute("href")
        ) as reply:
            return reply.read()

    def shows(self, words, selector="main"):
        self.until(lambda: words in self.text(selector))

    def table(self, name):
        self.find(f"#{name}")
        cells = "[...row.cells].map(cell => cell.textContent.replace(/ [▲▼]$/, ''))"
        header, *rows = self.driver.execute_script(
            f"return [...document.getElementById('{name}').rows].map(row => {cells})"
        )
        return [dict(zip(header, row, strict=True)) for row in rows]
