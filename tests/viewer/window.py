"""`atlasctl view`, and its page in Chromium."""
import base64
import io
import json
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

from project import BIN, TIMEOUT


class View:
    """A running `atlasctl view`."""

    def __init__(self, project, *options):
        self.process = subprocess.Popen([BIN / "atlasctl", "view", project.root, "-o", project.out, "--cache",
                                         project.cache, "--no-open", "--json", *map(str, options)],
                                        stdout=subprocess.PIPE, text=True)
        self.url = json.loads(self.process.stdout.readline())["url"]

    def close(self):
        self.process.terminate()
        assert self.process.communicate(timeout=TIMEOUT)[0] == ""
        assert self.process.returncode == 0


class Remote:
    """Stands for a Playwright page, or a member of it."""

    def __init__(self, process, path=()):
        self.process, self.path = process, path

    def __getattr__(self, name):
        return Remote(self.process, (*self.path, name))

    def __call__(self, *arguments):
        print(json.dumps({"path": self.path, "args": arguments}), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        assert "error" not in reply, reply["error"]
        return reply.get("value")


class Window:
    """A browser with one page at a time. Each `wait` is for a state of the page, never for a time."""

    def __init__(self):
        self.driver = subprocess.Popen(["node", Path(__file__).with_name("driver.mjs")], stdin=subprocess.PIPE,
                                       stdout=subprocess.PIPE, text=True)
        self.page = Remote(self.driver)

    def quit(self):
        self.driver.communicate(timeout=TIMEOUT)

    def open(self, url, width=1280, height=720, scale=1):
        self.page.open(url, {"viewport": {"width": width, "height": height}, "deviceScaleFactor": scale})
        self.wait("#link", "Watching files")

    def wait(self, selector, text=None, state="visible"):
        if text is not None:
            selector += f":has-text({json.dumps(text, ensure_ascii=False)})"
        self.page.waitForSelector(selector, {"state": state})

    def until(self, condition):
        """Waits until an expression of the page's `state` is true, and for the frame that shows it."""
        self.page.evaluate(f"""(async () => {{
            const {{ state }} = await import('./store.js'), deadline = Date.now() + {TIMEOUT * 1000};
            while (!({condition})) {{
                if (Date.now() > deadline) throw new Error('waited in vain');
                await new Promise((resolve) => setTimeout(resolve, 20));
            }}
            await new Promise(requestAnimationFrame);
        }})()""")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def texts(self, selector):
        return self.page.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map((each) => each.textContent)")

    def facts(self, selector):
        return dict(zip(self.texts(f"{selector} dt"), self.texts(f"{selector} dd")))

    def camera(self):
        return self.page.evaluate("import('./store.js').then(({ state }) => state.camera)")

    def on_screen(self, x, y):
        """Where a point of the atlas page is in the window."""
        corner, camera = self.page.evaluate("canvas.getBoundingClientRect().toJSON()"), self.camera()
        return corner["x"] + camera["x"] + x * camera["zoom"], corner["y"] + camera["y"] + y * camera["zoom"]

    def canvas(self, selector="#canvas"):
        """The pixels of a canvas, as RGBA."""
        self.until("true")
        address = self.page.evaluate(f"document.querySelector({json.dumps(selector)}).toDataURL()")
        return np.asarray(decode(address.split(",")[1]).convert("RGBA"))

    def screenshot(self):
        return decode(self.page.screenshot()).convert("RGB")


def decode(text):
    return Image.open(io.BytesIO(base64.b64decode(text)))
