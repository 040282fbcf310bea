// The scene, its state and the one clock, shared by every view of a widget.
// The kernel hears of the state only when it settles, so playing sends nothing.
import { unpack } from "./unpack.js";

const TRAITS = ["scene", "preview", "frame", "view", "version", "answered", "status"];
const PATIENCE = 2000; // ms in which a kernel that listens gives some sign of it
const UNHEARD = `Nobody is listening: the kernel is busy, or has been restarted.
After a restart, run this cell again.`;
const CALM = matchMedia("(prefers-reduced-motion: reduce)");

export const element = (tag, values) => Object.assign(document.createElement(tag), values);

function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export class Playback {
  views = new Set(); // a function for each, which repaints it
  base = null;
  preview = null; // stands in for the base during a drag; with no kernel, after a touch
  frame = 0;
  between = 0; // how far Play has come towards the next frame
  view = {}; // options by name, the items pinned, the camera, and whether details show
  hover = {}; // the items under the pointer
  strokes = []; // wet ink
  clock = null;
  pending = 0; // the number of the last gesture sent, until it is answered
  waiting = null; // the latest move of a drag, while an earlier one is under way
  unheard = false; // whether a gesture has met with silence
  sent = {};
  read = {};

  constructor(model) {
    this.model = model;
    this.live = Boolean(model.send);
    this.loading = Promise.resolve();
    // Unpacking is asynchronous, and nothing may be shown before the scene that it belongs to.
    this.reload = () => (this.loading = this.loading.then(() => this.catchUp()).catch(reportError));
    for (const name of TRAITS) model.on(`change:${name}`, this.reload);
    model.on("msg:custom", ({ name }, [bytes]) => download(name, bytes));
    // JupyterLab says when a kernel has gone. A fit that was under way will then never end.
    model.on("comm_live_update", () => {
      model.set("status", {});
      this.forget(this.pending);
    });
    this.reload();
    // If a busy browser takes two seconds to load a widget, anywidget passes it no message again.
    // The kernel greets each new player, and replaces one that says it has heard nothing.
    if (this.live) setTimeout(() => model.get("answered") || this.ask({ kind: "deaf" }), PATIENCE);
  }

  /** Takes what Python has set, but not the echo of what was set here. */
  async catchUp() {
    const [was, now] = [this.read, Object.fromEntries(TRAITS.map((k) => [k, this.model.get(k)]))];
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
      if (name === "frame" && !fresh) this.stop(); // Play goes on in a new scene
      this[name] = this.sent[name] = now[name];
    }
    this.unheard = false;
    this.forget(now.answered ?? 0);
  }

  /** Stops waiting for the gestures up to this one, and wipes their ink. */
  forget(id) {
    if (id >= this.pending) this.pending = 0;
    this.strokes = this.strokes.filter((stroke) => !(stroke.id <= id));
    if (this.waiting) this.ask(this.waiting);
    this.changed();
  }

  /** Sends a gesture. Of a drag's moves only one is under way, and only the latest waits. */
  ask(gesture) {
    this.waiting = gesture.moving && this.pending ? gesture : null;
    if (this.waiting) return null;
    this.pending = Math.max(Date.now(), this.pending + 1);
    const { pending: id, frame, view } = this;
    const giveUp = () => {
      if (this.model.get("answered") >= id || this.fitting) return;
      Object.assign(this, { unheard: true, preview: null });
      this.forget(id);
    };
    try {
      this.model.send({ ...gesture, id, frame, view, version: this.read.version });
      setTimeout(giveUp, PATIENCE);
    } catch {
      setTimeout(giveUp); // the channel has closed with its kernel
    }
    return id;
  }

  get status() {
    return this.unheard ? { message: UNHEARD } : (this.model.get("status") ?? {});
  }

  get fitting() {
    return "progress" in this.status;
  }

  dismiss() {
    this.unheard = false;
    this.save({ status: {} });
    this.changed();
  }

  changed() {
    for (const repaint of this.views) repaint();
  }

  get scene() {
    const { live, view, frame, read, clock, preview, base } = this;
    const touched = "place" in view && frame === read.frame && !clock;
    return preview && (live || touched) ? preview : base;
  }

  get last() {
    return this.base.captions.length - 1;
  }

  get state() {
    const { view, captions, choices } = this.scene;
    const state = { ...view, ...this.view, ...this.hover };
    for (const { key, options } of choices) state[key] = Math.max(0, options.indexOf(state[key]));
    const frame = Math.min(this.frame, captions.length - 1);
    const between = CALM.matches ? 0 : this.between;
    return { ...state, frame, between, details: Number(Boolean(state.details)) };
  }

  show(moment) {
    this.frame = Math.max(0, Math.min(this.last, Math.floor(moment)));
    this.between = moment % 1;
    this.changed();
  }

  look(changes) {
    this.view = { ...this.view, ...changes };
    this.changed();
  }

  point(items) {
    if (JSON.stringify(items) === JSON.stringify(this.hover)) return;
    this.hover = items;
    this.changed();
  }

  /** Keeps these items on show, and lets go of the others, unless the scene always shows one. */
  pin(items) {
    const { targets, view: always } = this.scene;
    this.view = { ...this.view };
    for (const key of targets) if (!(key in always)) delete this.view[key];
    this.hover = {};
    this.settle(items);
  }

  settle(changes = {}) {
    this.look(changes);
    this.sent = { ...this.sent, view: this.view, ...(this.clock ? {} : { frame: this.frame }) };
    this.save(this.sent);
  }

  save(traits) {
    for (const [name, value] of Object.entries(traits)) this.model.set(name, value);
    this.model.save_changes();
  }

  scrub(frame) {
    this.stop();
    this.show(frame);
  }

  jump(frame) {
    this.scrub(frame);
    this.settle();
  }

  stop() {
    cancelAnimationFrame(this.clock);
    this.clock = null;
    this.between = 0;
  }

  pause() {
    if (this.clock) this.jump(this.frame);
  }

  /** Whether a new scene is on its way: asked for by a gesture, being fitted, or being unpacked. */
  get busy() {
    return this.pending || this.fitting || this.model.get("scene") !== this.read.scene;
  }

  /** Plays, from the start if it stands at the end. It waits for a scene that is on its way. */
  toggle() {
    if (this.clock || !this.last) return this.pause();
    let before = performance.now();
    const tick = (now) => {
      this.clock = requestAnimationFrame(tick);
      const due = (Math.max(0, now - before) / 1000) * this.base.speed;
      before = now;
      if (this.busy) return;
      // A slow screen slows the play, and skips no frame.
      const moment = this.frame < this.last ? this.frame + this.between + Math.min(due, 1) : 0;
      if (moment < this.last) this.show(moment);
      else this.jump(this.last);
    };
    tick(before);
    this.changed();
  }
}
