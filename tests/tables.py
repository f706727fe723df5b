"""`arena play --web` as a process, and a person who plays at it over HTTP or in a browser."""

import json
import os
import signal
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from support import ARENA, IS_POSIX, start, wait_for


class Table:
    """The command, with all that its server has sent to this client."""

    def __init__(self, *args, port=0, program=ARENA):
        self.sent, self._seen = [], ""
        apart = {"BROWSER": "true", "XDG_CACHE_HOME": os.path.abspath(".cache")}
        self.process = start("play", *args, "--web", port, program=program, env=os.environ | apart)
        self.address = self.process.stdout.readline().split()[-1]
        self.port = int(self.address.rstrip("/").rpartition(":")[2])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT if IS_POSIX else signal.SIGTERM)
        self.said = self.process.communicate(timeout=30)[1]
        assert "Traceback" not in self.said

    def ask(self, path, body=None, **headers):
        """The status, and the JSON or else the text."""
        data = body and json.dumps(body).encode()
        headers = {"content-type": "application/json"} | headers
        request = Request(self.address + quote(path, "?="), data, headers)
        try:
            with urlopen(request, timeout=60) as reply:
                self.sent.append(text := reply.read().decode())
                return 200, text if text.startswith("<") else json.loads(text)
        except HTTPError as error:
            self.sent.append(text := error.read().decode())
            return error.code, text

    def state(self):
        """The next state that has a prompt."""
        state = self.ask("state")[1]
        while not state["prompt"]:
            state = self.ask(f"state?seen={state['version']}")[1]
        return state

    def answer(self, prompt, action=None, **more):
        """With no action, the first that is offered: the lowest cards, or a count of 2."""
        cards = prompt.get("legal", [])[: prompt.get("size")]
        body = {"action": action or prompt["actions"][0], "cards": cards, "points": 2} | more
        return self.ask("answer", {"prompt": prompt["name"], **body})[0]

    def play_until(self, *kinds):
        while (state := self.state())["prompt"]["kind"] not in kinds:
            assert self.answer(state["prompt"]) == 200
        return state


def sit_down(page, table, pace=0):
    page.add_init_script(f"localStorage.pace = {pace}")
    page.goto(table.address)


def prompt_of(page):
    return wait_for(lambda: page.evaluate("document.getElementById('game').dataset.prompt"), 30)


def by_pointer(page, kind, press="click"):
    cards = page.locator("#hand button:not([aria-disabled])")
    wanted = [cards.first] if kind in ("throw", "play") else []
    if kind == "throw" and cards.count() == 6:
        wanted.append(cards.last)
    if kind == "count":
        page.fill("#points", "4")
    if kind != "play":
        wanted.append(page.locator("#stand" if kind == "costly" else "#primary"))
    for control in wanted:
        getattr(control, press)()


def by_keyboard(page, kind):
    """It starts from wherever the page has put the focus."""
    keys = {"costly": "Tab Enter", "count": "4 Enter", "throw": "Space Enter"}.get(kind, "Enter")
    if kind == "throw" and page.locator("#hand button").count() == 6:
        keys = "Space 6 Enter"
    for key in keys.split():
        page.keyboard.press(key)


class Firefox:
    """The table in Firefox, which Playwright can drive only in a build of its own."""

    def __init__(self, program, table):
        from marionette_driver.marionette import Marionette

        self.driver = Marionette(bin=program, headless=True, port=0, gecko_log="firefox.log")
        self.driver.start_session()
        self.driver.navigate(table.address)
        self.driver.find_element("css selector", "#pace option[value='0']").click()

    def evaluate(self, script):
        return self.driver.execute_script(f"return {script}")

    def by_pointer(self, kind):
        card = "#hand button:not([aria-disabled])"
        wanted = {"throw": [card, f"{card}:last-child", "#primary"], "play": [card]}
        for control in wanted.get(kind, ["#stand" if kind == "costly" else "#primary"]):
            self.driver.find_element("css selector", control).click()

    def close(self):
        self.driver.quit(in_app=False)
        self.driver.cleanup()
