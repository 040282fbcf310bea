"""How the explorers feel in JupyterLab, at twice the pixel density and 100 ms from the kernel."""

import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.benchmarks.latency import distant
from tests.benchmarks.measure import Row
from tests.browser.driver import PATIENCE, PROJECTOR, QUIET, Lab, find_chromium, jupyter

REFIT_SECONDS = {"training": 2, "metric": 2, "som": 5, "landmarks": 2}
PEER_SECONDS = 12

# Each of these runs in the page, on the player's root.
PLAY = """async (root) => {
  const times = [], play = root.querySelectorAll("button")[1];
  const watcher = new MutationObserver(() => (times[root.dataset.frame] ??= performance.now()));
  watcher.observe(root, { attributeFilter: ["data-frame"] });
  root.querySelector("button").click();
  play.click();
  do await new Promise(requestAnimationFrame); while (play.textContent === "Pause");
  watcher.disconnect();
  return (1000 * (times.length - 2)) / (times.at(-1) - times[1]);
}"""
ROTATE = """async (root, [x, y]) => {
  const start = performance.now();
  for (let k = 1; k <= 90; k++) {
    const move = new PointerEvent("pointermove", { clientX: x + 2 * k, clientY: y });
    root.querySelector("canvas").dispatchEvent(move);
    await new Promise(requestAnimationFrame);
  }
  return 90000 / (performance.now() - start);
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
# A new scene renews the canvas's description, and a probe's answer changes the picture's text.
STOPWATCH = """(root, probing) => {
  let start;
  for (const kind of ["pointerup", "change"]) {
    addEventListener(kind, () => (start = performance.now()), { once: true, capture: true });
  }
  window.answered = new Promise((done) => {
    const stop = () => done(performance.now() - start);
    const watcher = new MutationObserver(() => requestAnimationFrame(stop));
    if (probing) watcher.observe(root.querySelector(".relviz-text"), { childList: true });
    else watcher.observe(root.querySelector("canvas"), { attributeFilter: ["aria-label"] });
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


def answer_time(player, act, probing=False):
    """Seconds from what `act` does to the picture that answers it."""
    player.root.evaluate(STOPWATCH, probing)
    act()
    return player.page.evaluate("answered") / 1000


def at_most(work, value, limit, unit, digits=1):
    return Row(work, f"{value:,.{digits}f} {unit}", "", f"≤ {limit:,} {unit}", value <= limit)


def at_least(work, rate, limit):
    return Row(work, f"{rate:.0f} a second", "", f"≥ {limit} a second", rate >= limit)


def peer_rate(lab, maker):
    area = lab.run(f"from tests.benchmarks import peers\npeers.{maker}(w._scene)")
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


def feel(lab, name):
    lab.traffic.clear()
    start = time.monotonic()
    player = lab.show(f"explore.{name}()")
    yield at_most(f"`{name}`: first picture, cold kernel", time.monotonic() - start, 8, "s")
    yield at_most(f"`{name}`: data sent", sum(lab.traffic) / 1e6, 5, "MB")
    player.at(0, 0)
    yield at_least(f"`{name}`: frames played", rate := player.root.evaluate(PLAY), 25)
    yield at_most(f"`{name}`: slider to picture", player.root.evaluate(SCRUB), 50, "ms", 0)
    if name in ("training", "som"):
        lab.page.mouse.move(*(grip := player.at(100, 100)))
        lab.page.mouse.down()
        yield at_least(f"`{name}`: frames rotated", player.root.evaluate(ROTATE, grip), 30)
        lab.page.mouse.up()
    if name in ("training", "metric"):
        places = [player.at(400 + 20 * k, 60 + 40 * (k % 3)) for k in range(6)]
        times = [
            answer_time(player, lambda at=at: lab.page.mouse.click(*at), True) for at in places
        ]
        yield at_most(f"`{name}`: probe, slowest of 6", 1000 * max(times), 250, "ms", 0)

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
    strokes = [((80 + 30 * k, 60), (80 + 30 * k, 340)) for k in range(5)]
    times = [answer_time(player, lambda s=stroke: player.drag(*s, steps=30)) for stroke in strokes]
    yield at_most("`sandbox`: pen lifted to picture, slowest of 5", max(times), 1, "s", 2)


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
        for name in (*REFIT_SECONDS, "sandbox"):
            with context.new_page() as page:
                lab = Lab(page, server, port=port)
                page.wait_for_timeout(4000)  # JupyterLab is still loading its own parts
                yield from sandbox(lab) if name == "sandbox" else feel(lab, name)
            server.end_kernels()
