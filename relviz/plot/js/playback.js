// The scene, its state and the one clock, shared by every view of a widget.
// The kernel hears of the state only when it settles, so playing sends nothing.
import { unpack } from "./unpack.js";

function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export class Playback extends EventTarget {
  base = null;
  preview = null; // stands in for the base scene during a drag
  frame = 0;
  view = {}; // options by name, the items pinned, the camera, and whether details show
  hover = {}; // the items under the pointer
  strokes = []; // wet ink
  pace = 1;
  clock = null;
  asked = 0; // the number of the last gesture sent, and of the last one answered
  answered = 0;
  waiting = null;
  sent = {};
  read = {};

  constructor(model) {
    super();
    this.model = model;
    this.live = Boolean(model.send);
    this.loading = Promise.resolve();
    // Unpacking is asynchronous, and nothing may be shown before the scene that it belongs to.
    const catchUp = () =>
      (this.loading = this.loading.then(() => this.catchUp()).catch(reportError));
    for (const name of ["scene", "preview", "frame", "view", "answered"]) {
      model.on(`change:${name}`, catchUp);
    }
    model.on("change:status", () => this.heed(model.get("status")));
    model.on("msg:custom", ({ name }, [bytes]) => download(name, bytes));
    catchUp();
    // If a busy browser takes two seconds to load a widget, anywidget passes it no message again.
    // The kernel greets each new player, and replaces one that says it has heard nothing.
    if (this.live) setTimeout(() => model.get("answered") || this.ask({ kind: "deaf" }), 2000);
  }

  /** Takes what Python has set, but not the echo of what was set here. */
  async catchUp() {
    const names = ["scene", "preview", "frame", "view", "answered"];
    const [was, now] = [this.read, Object.fromEntries(names.map((k) => [k, this.model.get(k)]))];
    const fresh = now.scene !== was.scene;
    const opened = async (name, old) =>
      now[name] === was[name] ? old : now[name]?.byteLength ? unpack(now[name]) : null;
    [this.base, this.preview] = [
      await opened("scene", this.base),
      await opened("preview", this.preview),
    ];
    this.read = now;
    if (fresh) this.hover = {};
    for (const name of ["frame", "view"]) {
      const same = (other) => JSON.stringify(now[name]) === JSON.stringify(other[name]);
      if (!fresh && (same(was) || same(this.sent))) continue;
      if (name === "frame") this.stop();
      this[name] = this.sent[name] = now[name];
    }
    this.answered = now.answered;
    this.strokes = this.strokes.filter((stroke) => !(stroke.id <= this.answered));
    if (this.waiting && this.answered >= this.asked) this.ask(this.waiting);
    this.changed();
  }

  /** Sends a gesture. Of a drag's moves only one is under way, and only the latest waits. */
  ask(gesture) {
    this.waiting = gesture.moving && this.answered < this.asked ? gesture : null;
    if (this.waiting) return null;
    this.asked = Math.max(Date.now(), this.asked + 1);
    this.model.send({ ...gesture, id: this.asked, frame: this.frame, view: this.view });
    return this.asked;
  }

  heed(status) {
    if (status.message) this.stop();
    if (status.failed && this.base) this.settle();
    this.dispatchEvent(new Event("status")); // the picture stays as it is
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }

  get scene() {
    return this.preview ?? this.base;
  }

  get last() {
    return this.base.captions.length - 1;
  }

  get state() {
    const { view, captions, choices } = this.scene;
    const state = { ...view, ...this.view, ...this.hover };
    for (const { key, options } of choices) state[key] = Math.max(0, options.indexOf(state[key]));
    const frame = Math.min(this.frame, captions.length - 1);
    return { ...state, frame, details: Number(Boolean(state.details)) };
  }

  show(frame) {
    this.frame = Math.max(0, Math.min(this.last, frame));
    this.changed();
  }

  look(changes) {
    this.view = { ...this.view, ...changes };
    this.changed();
  }

  settle(changes = {}) {
    this.look(changes);
    this.sent = { ...this.sent, view: this.view, ...(this.clock ? {} : { frame: this.frame }) };
    for (const [name, value] of Object.entries(this.sent)) this.model.set(name, value);
    this.model.save_changes();
  }

  jump(frame) {
    this.stop();
    this.show(frame);
    this.settle();
  }

  stop() {
    cancelAnimationFrame(this.clock);
    this.clock = null;
  }

  toggle() {
    if (this.clock || !this.last) return this.jump(this.frame);
    const pause = () => 1000 / (this.base.speed * this.pace);
    let due = performance.now() + pause();
    const tick = (now) => {
      this.clock = requestAnimationFrame(tick);
      if (now < due - 2) return;
      due = Math.max(due + pause(), now);
      if (this.frame + 1 >= this.last) this.jump(this.last);
      else this.show(this.frame + 1);
    };
    this.clock = requestAnimationFrame(tick);
    this.show(this.frame === this.last ? 0 : this.frame);
  }
}
