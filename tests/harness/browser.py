"""`adjutant demo --browser`, opened in Chromium."""

import shutil
import signal
import subprocess
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.harness.process import ADJUTANT

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextmanager
def demo_page(*arguments, width=1000, height=1000, scale=1):
    """The page, and the demo's process, whose standard input takes lines such as `skip 3 days`."""
    command = (*ADJUTANT, "demo", "--browser", *arguments)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as demo:
        try:
            url = demo.stdout.readline().split()[1]
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
                page = browser.new_page(viewport={"width": width + 1, "height": height}, device_scale_factor=scale)
                page.goto(url)
                # The page keeps a desktop's width until it has been resized once.
                page.get_by_text("Viewing as").first.wait_for()
                page.set_viewport_size({"width": width, "height": height})
                yield page, demo
        finally:
            demo.send_signal(signal.SIGINT)
            try:
                demo.wait(20)
            finally:
                demo.kill()
