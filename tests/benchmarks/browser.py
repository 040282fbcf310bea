"""How the explorers feel in JupyterLab, at twice the pixel density and 100 ms from the kernel."""

import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.benchmarks.measure import Row
from tests.browser.driver import PATIENCE, PROJECTOR, QUIET, Lab, find_chromium, jupyter
from tests.browser.link import distant

REFIT_SECONDS = {"training": 2, "metric": 2, "som": 5, "landmarks": 2, "landscape": 2}
# The least pictures a second, with the kernel on this machine.
DRAGGED = {
    "training()": 10,
    "metric(probe=[(1, 0)])": 15,
    "metric(model='forest', probe=[(1, 0)])": 15,
    "metric(model='forest', probe=[(1, 0), (-2, 1)])": 15,
    "landscape()": 15,
}
SETTINGS = {"landscape": "model='network'"}  # the truth is the same under every seed
GLIDING = "training", "som"
PEER_SECONDS = 12
LOADING = 4000  # ms in which JupyterLab still loads its own parts

# Each of these runs in the page, on the player's root.
# Plays once through. Gives the recorded frames a second, and the pictures painted a second.
PLAY = """async (root) => {
  const times = [], [rewind, play] = root.querySelectorAll(".relviz-transport button");
  let pictures = 0;
  const watcher = new MutationObserver(() => {
    times[root.dataset.frame] ??= performance.now();
    pictures += root.dataset.frame > 0;
  });
  watcher.observe(root, { attributeFilter: ["data-frame"] });
  rewind.click();
  play.click();
  do await new Promise(requestAnimationFrame); while (play.textContent === "Pause");
  watcher.disconnect();
  return [times.length - 2, pictures - 1].map((n) => (1000 * n) / (times.at(-1) - times[1]));
}"""
# The pointer circles for three seconds. Counts the paints, or the new scenes among them.
DRAG = """async (root, [x, y, fromKernel]) => {
  const start = performance.now(), seen = new Set();
  const note = () => seen.add(fromKernel ? root.layout.scene : Symbol());
  const watcher = new MutationObserver(note);
  watcher.observe(root, { attributeFilter: ["data-frame"] });
  for (let t = 0; t < 3000; t = performance.now() - start) {
    const at = { clientX: x + 30 * Math.cos(t / 400), clientY: y + 30 * Math.sin(t / 400) };
    const move = new PointerEvent("pointermove", { ...at, isPrimary: true });
    root.querySelector("canvas").dispatchEvent(move);
    await new Promise(requestAnimationFrame);
  }
  watcher.disconnect();
  return (1000 * (seen.size - 1)) / (performance.now() - start);
}"""
SCRUB = """async (root) => {
  const slider = root.querySelector("input"), times = [];
  for (let k = 0; k < 21; k++) {
    const start = performance.now();
    slider.value = (7 * k) % slider.max;
    slider.dispatchEvent(new Event("input"));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    if (root.dataset.frame !== slider.value) throw new Error("The picture is behind.");
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[10];
}"""
STOPWATCH = """(root) => {
  let start;
  for (const kind of ["pointerup", "change"]) {
    addEventListener(kind, () => (start = performance.now()), { once: true, capture: true });
  }
  const old = root.layout.scene;
  window.answered = new Promise((done) => {
    const stop = () => done(performance.now() - start);
    const painted = () => root.layout.scene !== old && requestAnimationFrame(stop);
    new MutationObserver(painted).observe(root, { attributeFilter: ["data-frame"] });
  });
}"""
# Counts the pictures that arrive: as new images, or as images drawn on a canvas.
COUNT_PICTURES = """() => {
  window.pictures = 0;
  document.addEventListener("load", (event) => (pictures += event.target.matches("img")), true);
  const draw = CanvasRenderingContext2D.prototype.drawImage;
  CanvasRenderingContext2D.prototype.drawImage = function (image, ...place) {
    pictures += image instanceof HTMLImageElement && !image.isConnected;
    return draw.call(this, image, ...place);
  };
}"""


def answer_time(player, act):
    """Seconds from what `act` does to the picture that answers it."""
    player.root.evaluate(STOPWATCH)
    act()
    return player.page.evaluate("answered") / 1000


def at_most(work, value, limit, unit, digits=1):
    return Row(work, f"{value:,.{digits}f} {unit}", "", f"≤ {limit:,} {unit}", value <= limit)


def at_least(work, rate, limit):
    return Row(work, f"{rate:.0f} a second", "", f"≥ {limit} a second", rate >= limit)


def peer_rate(lab, maker):
    area = lab.run(f"from tests.benchmarks import peers\npeers.{maker}(w.scene)")
    play = area.locator(".widget-play button").first
    play.click()
    lab.page.wait_for_timeout(3000)
    before = lab.page.evaluate("pictures")
    lab.page.wait_for_timeout(1000 * PEER_SECONDS)
    count = lab.page.evaluate("pictures") - before
    play.click()
    lab.command("notebook:clear-cell-output")
    assert count > 0
    return count / PEER_SECONDS


def drag_rate(player, grip, from_kernel):
    player.page.mouse.move(*grip)
    player.page.mouse.down()
    rate = player.root.evaluate(DRAG, [*grip, from_kernel])
    player.page.mouse.up()
    return rate


def handle_rate(lab, call):
    """Pictures a second while the first handle on a flat panel is dragged."""
    player = lab.show(f"explore.{call}")
    lab.run(
        "from relviz.plot import Handle\nnow = w.scene.state(w.frame, w.view)\n"
        "grips = [(name, k.xy[0]) for name, p in w.scene.panels(now).items() if not p.z\n"
        "    for k in w.scene.layers(p, now) if isinstance(k, Handle)]"
    )
    panel, point = lab.value("(grips[0][0], list(map(float, grips[0][1])))")
    rate = drag_rate(player, player.at(panel, point), True)
    assert lab.value("w.error is None")
    lab.clear()
    return rate


def feel(lab, name):
    lab.traffic.clear()
    start = time.monotonic()
    player = lab.show(f"explore.{name}({SETTINGS.get(name, '')})")
    yield at_most(f"`{name}`: first picture, cold kernel", time.monotonic() - start, 8, "s")
    yield at_most(f"`{name}`: data sent", sum(lab.traffic) / 1e6, 5, "MB")
    player.canvas.scroll_into_view_if_needed()
    (rate, pictures), pace = player.root.evaluate(PLAY), lab.value("w.scene.speed")
    if name in GLIDING:
        yield at_least(f"`{name}`: pictures while it plays", pictures, 30)
    yield Row(
        f"`{name}`: frames played",
        f"{rate:.0f} of {pace:.0f} a second",
        "",
        "five in six",
        rate > pace * 5 / 6,
    )
    scrub = player.root.evaluate(SCRUB)
    yield at_most(f"`{name}`: slider to picture", scrub, 50, "ms", 0)
    if solid := lab.value("[k for k in w.panels if w.scene.panels()[k].z]"):
        turned = drag_rate(player, player.at(solid[0], (2.5, 2.5)), False)
        yield at_least(f"`{name}`: frames rotated", turned, 30)
    if not player.area.get_by_role("button", name="New seed").is_visible():
        player.press("Details")
    times = [answer_time(player, lambda: player.press("New seed")) for _ in range(3)]
    yield at_most(f"`{name}`: new seed to picture", median(times), REFIT_SECONDS[name], "s")
    menu, *options = (
        ("Scenario", "loners", "paper") if name == "landmarks" else ("Data", "slab", "cylinder")
    )
    times = [answer_time(player, lambda o=o: player.choose(menu, o)) for o in options]
    yield Row(f"`{name}`: a setting seen before", f"{1000 * times[1]:.0f} ms", "", "at once")
    peak = lab.value("__import__('resource').getrusage(0).ru_maxrss") * 1024 / 1e6
    yield at_most(f"`{name}`: kernel's peak memory after those", peak, 400, "MB", 0)
    if name == "training":
        lab.page.evaluate(COUNT_PICTURES)
        lab.value(f"__import__('sys').path.insert(0, {str(Path(__file__).parents[2])!r})")
        peers = {peer: peer_rate(lab, f"with_{peer}") for peer in ("interact", "ipympl")}
        rate = 1000 / scrub  # Play itself keeps to the scene's pace
        ratio = rate / max(peers.values())
        told = ", ".join(f"{peer} {value:.1f}" for peer, value in peers.items())
        yield Row(
            "`training`: frame rate beside peers",
            f"{rate:.0f}: {ratio:.0f} x",
            told,
            "≥ 15 x",
            ratio >= 15,
        )


def sandbox(lab):
    player = lab.show("explore.sandbox()")
    strokes = [((x, -2.5), (x, 2.5)) for x in range(-2, 3)]
    times = [answer_time(player, lambda s=s: player.drag("canvas", *s, steps=30)) for s in strokes]
    yield at_most("`sandbox`: pen lifted to picture, slowest of 5", max(times), 1, "s", 2)


def row(lab):
    start = time.monotonic()
    data = "*__import__('relviz').datasets.ThreeClasses().sample(1000, random_state=0)"
    player = lab.show(f"explore.row({data})")
    yield at_most("`row`: first picture, cold kernel", time.monotonic() - start, 8, "s")
    taken = answer_time(player, lambda: player.choose("Model", "forest"))
    yield at_most("`row`: another model to picture", taken, 2, "s")


def run(tables):
    with (
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as home,
        jupyter(Path(home)) as server,
        distant(server.port, round_trip=0.1) as port,
    ):
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=QUIET)
        context = browser.new_context(viewport=PROJECTOR, device_scale_factor=2)
        context.set_default_timeout(PATIENCE)
        for where, way in {"on this machine": server.port, "100 ms away": port}.items():
            with context.new_page() as page:
                lab = Lab(page, server, port=way)
                page.wait_for_timeout(LOADING)
                for call, least in DRAGGED.items():
                    work = f"`{call}`: pictures in a drag, kernel {where}"
                    yield at_least(work, handle_rate(lab, call), least if way == server.port else 0)
            server.end_kernels()
        others = {"sandbox": sandbox, "row": row}
        for name in (*REFIT_SECONDS, *others):
            with context.new_page() as page:
                lab = Lab(page, server, port=port)
                page.wait_for_timeout(LOADING)
                yield from others[name](lab) if name in others else feel(lab, name)
            server.end_kernels()
