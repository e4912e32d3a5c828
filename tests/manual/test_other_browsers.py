"""The player and the playground in Firefox and in WebKit, through WebDriver."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from sites import ROOT, serving

from gridroute import Graph, draw, evacuate

# Selenium's own WebKit driver uses a part of it that is deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")


def program(name):
    return shutil.which(name) or pytest.skip(f"install {name} to test in this browser")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    """It has no headless mode, so it gets a virtual screen."""
    server = program("WebKitWebDriver")
    with subprocess.Popen([program("Xvfb"), "-displayfd", "1"], stdout=subprocess.PIPE) as screen:
        try:
            variables = {**os.environ, "DISPLAY": f":{int(screen.stdout.readline())}"}
            service = webdriver.WebKitGTKService(server, env=variables)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.fixture(scope="module", params=[firefox, webkit], ids=["firefox", "webkit"])
def driver(request):
    with request.param() as driver:
        driver.set_window_size(1280, 900)
        yield driver


def text_of(driver, selector):
    return driver.execute_script(
        "return document.querySelector(arguments[0]).textContent", selector
    )


def test_the_player(driver, tmp_path):
    graph = Graph.from_edges([("a", "b", 2), ("b", "out", 1)])
    page = draw.html(graph, evacuate(graph, {"a": 3}, ["out"], capacity=2))
    (tmp_path / "page.html").write_text(page, "utf-8")
    with serving(tmp_path) as address:
        driver.get(f"{address}/page.html")
        driver.find_element(By.ID, "forward").click()
        assert text_of(driver, "output") == "Turn 1 of 4: 0 of 3 people out, 2 walking, 1 waiting"
        assert text_of(driver, "#counts .waiting") == "1 waiting"
        middle = (
            "const it = document.querySelector('#movers rect').getScreenCTM(); return [it.e, it.f]"
        )
        actions = webdriver.ActionChains(driver).w3c_actions
        actions.pointer_action.move_to_location(*map(round, driver.execute_script(middle))).click()
        actions.perform()
        assert text_of(driver, "#about").startswith("A group of 2, on the way from a to b")
        driver.find_element(By.ID, "play").click()
        WebDriverWait(driver, 20).until(lambda _: "3 of 3 people out" in text_of(driver, "output"))


def test_the_playground(driver, manual):
    if not (ROOT / "node_modules/pyodide").is_dir():
        pytest.skip("run `npm ci` to test the playground")
    with serving(manual) as address:
        driver.get(f"{address}/playground.html")
        WebDriverWait(driver, 90).until(lambda _: "Loading" not in text_of(driver, "#answer"))
        assert text_of(driver, "#answer").startswith("18 moves")
        cell = driver.find_element(By.CSS_SELECTOR, '[data-cell="0,1"]')
        webdriver.ActionChains(driver).click(cell).perform()
        assert '"S#...#......"' in text_of(driver, "#program")
        WebDriverWait(driver, 20).until(lambda _: ": D" in text_of(driver, "#answer"))
