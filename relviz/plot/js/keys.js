// The keyboard: the frames and the camera, and a stop for the Tab key wherever a pointer can act.
import { turned, within } from "./hands.js";
import { runs, toPixels } from "./marks.js";
import { element } from "./playback.js";
import { layersOf } from "./unpack.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CLICKER = { PageUp: [-1, 0], PageDown: [1, 0] };

/** A key pressed anywhere in the player: it plays, moves the frame or turns the camera. */
export function press(event, hands) {
  const { playback } = hands;
  const [right, down] = ARROWS[event.key] ?? CLICKER[event.key] ?? [];
  const chord = event.ctrlKey || event.metaKey || event.altKey;
  if (!playback.scene || event.target.matches("select") || chord) return;
  if (event.key === " " && !event.target.matches("button")) playback.toggle();
  else if (event.key === "Escape") {
    if (document.fullscreenElement) return void document.exitFullscreen();
    delete playback.view.place;
    hands.pin({});
    if (playback.live) playback.ask({ kind: "escape" });
  } else if (event.key === "Home") playback.jump(0);
  else if (event.key === "End") playback.jump(playback.last);
  else if (right === undefined) return;
  else if (event.shiftKey) playback.settle(turned(playback.state, 10 * right, 10 * down));
  else playback.jump(playback.frame + right - down);
  event.preventDefault();
  event.stopPropagation();
}

/** A ring that arrow keys move. On a handle it drags, and elsewhere it points. */
function makeStop(hands) {
  const stop = element("div", { className: "relviz-stop", tabIndex: 0, role: "application", index: 0 });
  const letGo = () => hands.held?.stop === stop && hands.release();
  stop.onkeydown = (event) => {
    const { panel, layer, index } = stop;
    const [, , width, height] = panel.box;
    const [right, down] = ARROWS[event.key] ?? [];
    clearTimeout(stop.resting);
    if (event.key === "Enter" && layer) {
      letGo();
      stop.index += 1;
    } else if (event.key === "Enter") {
      hands.press(stop.point);
      hands.release();
    } else if (right === undefined) return;
    else {
      if (layer && !hands.held) {
        hands.press(stop.point, { panel, action: "drag", handle: { layer, index } });
        Object.assign(hands.held, { stop, moved: true });
      }
      const stride = event.shiftKey ? 0.1 : 0.025;
      const [x, y] = stop.point;
      stop.point = within(panel.box, [x + right * stride * width, y + down * stride * height]);
      if (layer) hands.move(stop.point);
      else hands.hover(hands.at(stop.point).targets);
    }
    hands.playback.changed();
    event.preventDefault();
    event.stopPropagation();
  };
  // A drag lasts while the keys keep coming, and until the picture has caught up with them.
  const rest = () => {
    clearTimeout(stop.resting);
    const { playback } = hands;
    stop.resting = setTimeout(() => (playback.answered < playback.asked ? rest() : letGo()), 500);
  };
  stop.onkeyup = rest;
  stop.onblur = () => {
    letGo();
    hands.hover({});
  };
  return stop;
}

/** Brings the stops in `parent` up to date. They outlive a scene, and so does the focus. */
export function placeStops(parent, hands) {
  const { state, live } = hands.playback;
  const old = new Map([...parent.children].map((stop) => [stop.ariaLabel, stop]));
  for (const panel of hands.panels) {
    const layers = layersOf(panel, state).filter((layer) => layer.key && layer.xy.data.length);
    const handles = layers.filter((layer) => live && layer.kind === "handle");
    const acts = live ? panel.action : hands.places(panel);
    const points = acts || layers.some((layer) => layer.kind === "targets");
    for (const layer of points ? [...handles, null] : handles) {
      const label = layer
        ? `${layer.key} in ${panel.name}: arrow keys move it, and Enter takes the next`
        : `pointer in ${panel.name}: arrow keys move it, and Enter presses`;
      const stop = old.get(label) ?? parent.appendChild(makeStop(hands));
      if (!layer) stop.point = within(panel.box, stop.point);
      else if (hands.held?.stop !== stop) {
        const spots = runs(toPixels(panel, layer.xy.data, state), 2);
        stop.index %= spots.length;
        stop.point = spots[stop.index];
      }
      Object.assign(stop, { panel, layer, ariaLabel: label });
      stop.style.translate = stop.point.map((at) => `${at}px`).join(" ");
      old.delete(label);
    }
  }
  for (const stop of old.values()) stop.remove();
}
