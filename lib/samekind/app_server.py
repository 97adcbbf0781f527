"""Voila, as `samekind app` runs it: python -m samekind.app_server NOTEBOOK."""

import html
import webbrowser
from pathlib import Path
from threading import Thread

from voila.app import Voila


class AppServer(Voila):  # type: ignore[misc]
    def launch_browser(self) -> None:
        """Voila's own leaves out the token.

        It goes by way of a file in a private folder, since other users can read a command line.
        """
        page = Path(self.connection_dir) / "open.html"
        page.write_text(
            f'<meta http-equiv="refresh" content="0; url={html.escape(self.display_url)}">', "utf-8"
        )
        Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()


if __name__ == "__main__":
    AppServer.launch_instance()
