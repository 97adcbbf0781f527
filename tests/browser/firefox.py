"""Drive an installed Firefox by Marionette, its own protocol. Playwright needs a patched build."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

from browser.lab_page import SLOW

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
needs_firefox = pytest.mark.skipif(FIREFOX is None, reason="needs firefox on PATH")


class FirefoxPage:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        timeouts = {"implicit": SLOW}
        self.command("NewSession", capabilities={"alwaysMatch": {"timeouts": timeouts}})
        self.command("SetTimeouts", **timeouts)

    def command(self, name, **parameters):
        body = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(body), body))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error["message"]
        return result.get("value")

    def find(self, xpath):
        """Wait for an element that is in no hidden widget, and return its id."""
        shown = f"{xpath}[not(ancestor::*[contains(@style, 'display: none')])]"
        (found,) = self.command("FindElement", using="xpath", value=shown).values()
        return found

    def click(self, name):
        """Press the button whose text or label begins like this."""
        named = f"starts-with(normalize-space(), '{name}') or @aria-label = '{name}'"
        self.command("ElementClick", id=self.find(f"//button[{named}]"))

    def type(self, xpath, text):
        self.command("ElementSendKeys", id=self.find(xpath), text=text)

    def wait_for(self, text):
        self.find(f"//*[not(self::script)][text()[contains(., '{text}')]]")

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))


@contextmanager
def open_firefox(folder):
    """Yield a page of a new profile in `folder`, where downloads go too."""
    preferences = {
        "marionette.port": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
    }
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in preferences.items())
    (folder / "user.js").write_text("\n".join(lines), "utf-8")
    line = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", folder]
    firefox = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        port, deadline = folder / "MarionetteActivePort", time.monotonic() + SLOW / 1000
        while not (port.exists() and port.read_text()):
            assert firefox.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.1)
        with socket.create_connection(("127.0.0.1", int(port.read_text()))) as connection:
            yield FirefoxPage(connection.makefile("rwb"))
    finally:
        firefox.terminate()
        firefox.wait(60)
