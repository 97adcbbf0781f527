"""Voila, as `samekind app` runs it: python -m samekind.app_server NOTEBOOK."""

import html
import webbrowser
from pathlib import Path
from threading import Thread
from typing import Any

from voila.app import Voila
from voila.tornado.handler import TornadoVoilaHandler

TEMPLATES = Path(__file__).parent / "lab" / "templates"
# The page may load nothing from anywhere else, whatever a later Voila or a text asks for.
POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; "
    "connect-src 'self' ws://localhost:* ws://127.0.0.1:* blob: data:; frame-ancestors 'self'"
)
# Voila takes its theme from the address, and only the browser knows the system's.
THEME_FINDER = """<!doctype html><title>samekind</title><script>
const address = new URL(location);
const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
address.searchParams.set("theme", isDark ? "dark" : "light");
location.replace(address);
</script>"""


class _Page(TornadoVoilaHandler):  # type: ignore[misc]
    def set_default_headers(self) -> None:
        super().set_default_headers()
        self.set_header("Content-Security-Policy", POLICY)

    async def get(self, path: str | None = None) -> None:
        # Reading it sets the cookie that a closing page must show to have its kernel shut down.
        _ = self.xsrf_token
        is_browser = "text/html" in self.request.headers.get("Accept", "")
        if self.current_user and is_browser and "theme" not in self.request.arguments:
            self.write(THEME_FINDER)
        else:
            await super().get(path)


class AppServer(Voila):  # type: ignore[misc]
    def setup_template_dirs(self) -> None:
        super().setup_template_dirs()
        self.template_paths.insert(0, str(TEMPLATES))

    def init_handlers(self) -> list[tuple[Any, ...]]:
        return [
            (place, _Page if handler is TornadoVoilaHandler else handler, *rest)
            for place, handler, *rest in super().init_handlers()
        ]

    def launch_browser(self) -> None:
        """Open the browser with the token, which Voila's own method leaves out.

        The URL is passed in a private file, since other users can read a command line.
        """
        page = Path(self.connection_dir) / "open.html"
        page.write_text(
            f'<meta http-equiv="refresh" content="0; url={html.escape(self.display_url)}">', "utf-8"
        )
        Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()


if __name__ == "__main__":
    AppServer.launch_instance()
