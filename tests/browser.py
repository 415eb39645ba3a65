"""A real Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


# Playwright keeps an event loop running, which other modules' tests must not meet.
@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        offline = ["--disable-background-networking", "--disable-component-update"]
        launched = playwright.chromium.launch(executable_path=program, args=offline)
        yield launched
        launched.close()
