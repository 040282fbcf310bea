"""Real Jupyter servers and a real Chromium, for the browser tests and the browser benchmark."""

import hashlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
import numpy as np
from playwright.sync_api import expect

PATIENCE = int(os.environ.get("RELVIZ_PATIENCE", 120_000))  # ms; only a hang should reach it
PROJECTOR = {"width": 1280, "height": 720}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
KERNEL_READY = (
    "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
)
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}

expect.set_options(timeout=PATIENCE)


def find_chromium(playwright):
    """RELVIZ_CHROMIUM, a Chromium on the PATH, or Playwright's own; None if there is none."""
    names = os.environ.get("RELVIZ_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    return next(
        filter(None, map(shutil.which, [*names, playwright.chromium.executable_path])), None
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """One Jupyter server, which serves JupyterLab, Notebook 7 and Voilà."""

    def __init__(self, folder, port, token):
        self.folder, self.port, self.token = folder, port, token

    def url(self, path, port=None):
        joint = "&" if "?" in path else "?"
        return f"http://127.0.0.1:{port or self.port}/{path}{joint}token={self.token}"

    def api(self, path, method="GET"):
        request = Request(self.url(f"api/{path}"), method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return json.loads(response.read() or "null")

    def notebook(self, *cells):
        """Write a new notebook with these code cells, and return its name."""
        name = f"{secrets.token_hex(4)}.ipynb"
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        code = [nbformat.v4.new_code_cell(cell) for cell in cells]
        nbformat.write(
            nbformat.v4.new_notebook(cells=code, metadata={"kernelspec": kernel}),
            self.folder / name,
        )
        return name

    def end_kernels(self):
        for kernel in self.api("kernels"):
            self.api(f"kernels/{kernel['id']}", "DELETE")


@contextmanager
def jupyter(home: Path, python=sys.executable):
    """A server that keeps its notebooks and all of its state under `home`."""
    server = Server(home / "notebooks", free_port(), secrets.token_hex(16))
    server.folder.mkdir()
    for plugin, values in SETTINGS.items():
        file = home / "config/lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    folders = {
        f"JUPYTER_{kind.upper()}_DIR": str(home / kind) for kind in ("config", "data", "runtime")
    }
    command = [
        *(python, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        *(f"--port={server.port}", f"--IdentityProvider.token={server.token}"),
        *("--expose-app-in-browser", "--LabApp.extension_manager=readonly"),
    ]
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(
            command, cwd=server.folder, env=os.environ | folders, stdout=log, stderr=log
        ) as process,
    ):
        try:
            _await_server(server, process, home / "log")
            yield server
        finally:
            process.terminate()


def _await_server(server, process, log):
    for _ in range(PATIENCE // 200):
        try:
            return server.api("status")
        except OSError:
            if process.poll() is not None:
                break
            time.sleep(0.2)
    raise RuntimeError(f"Jupyter did not start:\n{log.read_text()}")


class Lab:
    """A notebook open in JupyterLab, to which cells are added one at a time."""

    def __init__(self, page, server, name=None, port=None):
        self.page, self.traffic = page, []
        page.on("websocket", self._listen)
        name = name or server.notebook("")
        page.goto(server.url(f"lab/workspaces/{secrets.token_hex(4)}/tree/{name}", port))
        page.wait_for_function(KERNEL_READY)

    def _listen(self, connection):
        if "/kernels/" in connection.url:
            for event in ("framesent", "framereceived"):
                connection.on(event, lambda payload: self.traffic.append(len(payload)))

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([n, a]) => { await jupyterapp.commands.execute(n, a); }", [name, arguments]
        )

    def run(self, code):
        """Run code in a new last cell, and return that cell's output area."""
        index = self.page.evaluate(
            """(source) => {
              const notebook = jupyterapp.shell.currentWidget.content;
              const index = notebook.widgets.length;
              const cell = { cell_type: "code", source, metadata: { trusted: true } };
              notebook.model.sharedModel.insertCell(index, cell);
              return (notebook.activeCellIndex = index);
            }""",
            code,
        )
        self.command("notebook:run-cell")
        output = (
            self.page.locator(".jp-Notebook .jp-Cell").nth(index).locator(".jp-Cell-outputArea")
        )
        errors = output.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        assert not (said := errors.all_text_contents()), "".join(said)
        return output

    def value(self, expression):
        """An expression's value in the kernel, by way of JSON, with no cell."""
        reply = self.page.evaluate(
            """async (value) => {
              const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
              const request = { code: "", silent: true, user_expressions: { value } };
              return (await kernel.requestExecute(request).done).content.user_expressions.value;
            }""",
            f"__import__('json').dumps({expression}).encode().hex()",
        )
        assert reply["status"] == "ok", reply
        return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))

    def until(self, expression):
        """Wait for what the browser has sent to reach the kernel."""
        deadline = time.monotonic() + 30
        while not self.value(f"bool({expression})"):
            assert time.monotonic() < deadline, f"never true: {expression}"
            self.page.wait_for_timeout(50)

    def show(self, call):
        """Make an explorer, known as `w` in the kernel, and return its player."""
        return Player(self.run(f"from relviz import explore\nw = {call}\nw"))

    def clear(self):
        self.value("[v.close() for v in list(globals().values()) if hasattr(v, 'n_frames')] and 0")
        self.command("notebook:clear-all-cell-outputs")


class Player:
    """The player inside `area`, once it has drawn."""

    def __init__(self, area, index=0):
        self.area, self.root = area, area.locator(".relviz-player[data-frame]").nth(index)
        self.page, self.canvas = self.root.page, self.root.locator("canvas")
        self.slider = self.root.get_by_role("slider", name="Frame")
        self.text, self.status = (
            self.root.locator(f".relviz-{part}") for part in ("text", "status")
        )
        self.root.wait_for()

    @property
    def frame(self):
        return int(self.root.get_attribute("data-frame"))

    def press(self, name):
        self.area.get_by_role("button", name=name, exact=True).first.click()

    def choose(self, label, option):
        self.area.get_by_role("combobox", name=label).select_option(label=option)

    def reaches(self, frame):
        expect(self.root).to_have_attribute("data-frame", str(frame))

    def picture(self):
        """A digest of the canvas's pixels."""
        return hashlib.sha1(self.canvas.evaluate("c => c.toDataURL()").encode()).hexdigest()

    def changes_from(self, picture):
        deadline = time.monotonic() + PATIENCE / 1000
        while self.picture() == picture:
            assert time.monotonic() < deadline, "the picture never changed"
            assert "relviz-stale" not in self.root.get_attribute("class"), (
                self.status.text_content()
            )
            self.page.wait_for_timeout(100)

    def settles(self):
        """Wait until no refit is under way."""
        expect(self.root).not_to_have_attribute("aria-busy", "true")

    @property
    def font_size(self):
        """The least type in the picture, in CSS pixels."""
        return self.root.evaluate("root => root.layout.em")

    def at(self, panel, *points):
        """Points of a flat panel, from its own coordinates to the page's. One gives a pair."""
        (left, top, width, height), (start, end) = self.root.evaluate(
            """(root, name) => {
              const { box: ems, limits } = root.layout.parts.find((part) => part.name === name);
              const box = ems.map((at) => at * root.layout.em);
              const mark = root.querySelector(".relviz-picture").appendChild(new Image());
              mark.style.cssText = `position: absolute; top: ${box[1]}px; height: ${box[3]}px`;
              mark.scrollIntoView({ block: "nearest" });
              mark.remove();
              return [box, limits];
            }""",
            panel,
        )
        corner = self.canvas.bounding_box()
        u, v = ((np.array(points, dtype=float) - start[:2]) / np.subtract(end, start)[:2]).T
        found = np.column_stack(
            [corner["x"] + left + u * width, corner["y"] + top + (1 - v) * height]
        )
        return found.squeeze(0).tolist() if len(points) == 1 else found.tolist()

    def click(self, panel, point):
        self.page.mouse.click(*self.at(panel, point))

    def drag(self, panel, *points, steps=8, release=True):
        first, *rest = self.at(panel, *points)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in rest:
            self.page.mouse.move(*point, steps=steps)
        if release:
            self.page.mouse.up()

    def keys(self, panel, *presses):
        """Press keys on a panel's ring, which starts in its middle."""
        stop = self.root.get_by_role("application", name=f"pointer in {panel}:")
        for key in presses:
            stop.press(key)
        return stop

    def steer(self, panel, point):
        """Bring a flat panel's ring to a point, by the arrow keys."""
        stop = self.keys(panel)
        stop.focus()
        target, ring = self.at(panel, point), stop.bounding_box()
        sizes = self.root.evaluate(
            "({ layout }, name) => layout.parts.find((k) => k.name === name).box.slice(2)", panel
        )
        offset = np.subtract(target, [ring["x"], ring["y"]]) - ring["width"] / 2
        right, down = np.round(40 * offset / self.font_size / sizes).astype(int)
        self.keys(panel, *["ArrowRight"] * right, *["ArrowLeft"] * -right)
        self.keys(panel, *["ArrowDown"] * down, *["ArrowUp"] * -down)

    def touch(self, panel, *points):
        """Tap one point, or swipe through several."""
        finger = self.page.context.new_cdp_session(self.page)
        for k, (x, y) in enumerate(np.atleast_2d(self.at(panel, *points)).tolist()):
            event = {"type": "touchMove" if k else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            finger.send("Input.dispatchTouchEvent", event)
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
