import json

import pytest
from lab import Browser, Lab
from selenium import webdriver


@pytest.fixture
def lab(tmp_path):
    lab = Lab(tmp_path)
    lab.serve()
    yield lab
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
    options.accept_insecure_certs = True
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService("/usr/bin/chromedriver")) as driver:
        driver.set_window_size(1400, 900)
        yield (browser := Browser(driver, lab.web))
        errors = [entry["message"] for entry in driver.get_log("browser") if entry["level"] in ("SEVERE", "WARNING")]
        assert [error for error in errors if not any(status in error for status in browser.expected_errors)] == []
        events = (json.loads(entry["message"])["message"] for entry in driver.get_log("performance"))
        urls = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
        own = ("http://127.0.0.1:", "https://127.0.0.1:", "data:", "chrome:", lab.folder.as_uri())
        assert urls and [url for url in urls if not url.startswith(own)] == []
