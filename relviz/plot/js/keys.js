// The keyboard: the frames and the camera, and a stop for the Tab key wherever a pointer can act.
import { clamp } from "./draw.js";
import { named, turned } from "./hands.js";
import { element } from "./playback.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CLICKER = { PageUp: [-1, 0], PageDown: [1, 0] };

/** A key pressed anywhere in the player: it plays, moves the frame or turns the camera. */
export function pressKey(event, playback) {
  const [right, down] = ARROWS[event.key] ?? CLICKER[event.key] ?? [];
  const chord = event.ctrlKey || event.metaKey || event.altKey;
  if (!playback.scene || event.target.matches("select") || chord) return;
  if (event.key === " " && !event.target.matches("button")) playback.toggle();
  else if (event.key === "Escape") {
    delete playback.view.place;
    playback.pin({});
    if (playback.live) playback.ask({ kind: "escape" });
  } else if (event.key === "Home") playback.jump(0);
  else if (event.key === "End") playback.jump(playback.last);
  else if (right === undefined) return;
  else if (event.shiftKey) playback.settle(turned(playback.state, 10 * right, 10 * down));
  else playback.jump(playback.frame + right - down);
  event.preventDefault();
  event.stopPropagation();
}

/** A ring that arrow keys move over a panel. Enter clicks, or takes hold of a handle, or lets go. */
function makeStop(hands, name) {
  const ariaLabel = `pointer in ${name}: arrow keys move it; Enter presses, holds and lets go`;
  const stop = element("div", { className: "relviz-stop", tabIndex: 0, role: "application" });
  let place = [0.5, 0.5]; // across and down
  let holding = false;
  function show() {
    const [left, top, width, height] = named(hands.panels(), name).box;
    const point = [left + place[0] * width, top + place[1] * height];
    stop.style.translate = `${point[0]}em ${point[1]}em`;
    return point;
  }
  function onkeydown(event) {
    const arrow = ARROWS[event.key];
    if (arrow) {
      const stride = event.shiftKey ? 0.1 : 0.025;
      place = place.map((at, j) => clamp(at + stride * arrow[j], 0.01, 0.99));
      hands.move(show());
    } else if (event.key !== "Enter") return;
    else {
      holding = !holding && hands.press(show());
      if (!holding) hands.release();
    }
    event.preventDefault();
    event.stopPropagation();
  }
  function onblur() {
    if (holding) hands.release();
    holding = false;
    hands.playback.point({});
  }
  return Object.assign(stop, { name, ariaLabel, onkeydown, onfocus: show, onblur });
}

/** Shows a stop in `parent` for each panel that answers. It outlives a scene, as the focus does. */
export function placeStops(parent, hands) {
  const answers = ({ key, kind }) => kind === "targets" || (key && hands.playback.live);
  const panels = hands.panels().filter((one) => hands.actionOf(one) || one.layers.some(answers));
  const stops = [...parent.children];
  for (const stop of stops) stop.hidden = !named(panels, stop.name);
  for (const { name } of panels) if (!named(stops, name)) parent.append(makeStop(hands, name));
}
