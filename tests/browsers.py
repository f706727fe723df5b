"""Headless browsers, and what is asked of every page."""

import contextlib
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from support import need

# Each number that is drawn, but runs over two lines or past the edge of the page or of a box.
_CUT_NUMBERS = r"""() => {
    const cut = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
        const parent = node.parentElement;
        if (!parent.checkVisibility() || parent.closest(".unseen")) continue;
        let left = 0, right = innerWidth;
        for (let box = parent; box; box = box.parentElement) {
            if (getComputedStyle(box).overflowX === "visible") continue;
            left = Math.max(left, box.getBoundingClientRect().left);
            right = Math.min(right, box.getBoundingClientRect().right);
        }
        for (const found of node.data.matchAll(/(?<=^|[\s(\u2013])[-+±]?\d[\d.,]*%?(?![\w-])/g)) {
            const range = new Range();
            range.setStart(node, found.index);
            range.setEnd(node, found.index + found[0].length);
            const [first, second] = range.getClientRects();
            if (second || first?.left < left - 1 || first?.right > right + 1) cut.push(found[0]);
        }
    }
    return cut;
}"""


@contextlib.contextmanager
def playwright():
    need(find_spec("playwright"), "Playwright")
    from playwright.sync_api import sync_playwright

    with pytest.MonkeyPatch.context() as unmarked:  # it may outlive the test that starts it
        unmarked.delenv("ARENA_TEST", raising=False)
        started = sync_playwright().start()
    try:
        yield started
    finally:
        started.stop()


def chromium(started):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    need(program, "Chromium")
    quiet = ["--disable-background-networking", "--disable-gpu"]
    return started.chromium.launch(executable_path=program, args=quiet)


@contextlib.contextmanager
def browser_page(failing_requests=False, **options):
    """A page of headless Chromium, which must meet with no other error and no dialog."""
    with playwright() as started:
        page, complaints = chromium(started).new_page(**options), []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: complaints.append(str(what)))
        yield page
    if failing_requests:
        complaints = [each for each in complaints if not each.startswith("Failed to load resource")]
    assert complaints == [], complaints


def visit(page, file, place=""):
    page.goto("about:blank")
    page.goto(Path(file).resolve().as_uri() + place)


def cut_numbers(page):
    """Those that are shown in part at a small phone's width, a usual one's or a desktop's."""
    size, cut = page.viewport_size, []
    for width in (320, 390, 1280):
        page.set_viewport_size({"width": width, "height": 720})
        page.evaluate("new Promise(requestAnimationFrame)")
        cut += [(width, number) for number in page.evaluate(_CUT_NUMBERS)]
    page.set_viewport_size(size)
    page.evaluate("new Promise(requestAnimationFrame)")  # by which time `resize` has been handled
    return cut
