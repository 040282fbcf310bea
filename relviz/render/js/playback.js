// The scene, its state and the one clock, shared by every view of a widget.
// The kernel hears of the state only when it settles, so playing sends nothing.
import { unpack } from "./unpack.js";

export class Playback extends EventTarget {
  scene = null;
  overlay = [];
  frame = 0;
  view = {}; // options by name, the items clicked, and the camera
  hover = {}; // the items under the pointer
  speed = 30; // frames a second
  clock = null;

  constructor(model) {
    super();
    this.model = model;
    this.loading = Promise.resolve();
    model.on("change:scene", () => this.load());
    model.on("change:overlay", () => this.inTurn(() => this.loadOverlay()));
    model.on("change:frame", () => this.inTurn(() => this.follow("frame")));
    model.on("change:view", () => this.inTurn(() => this.follow("view")));
    model.on("change:status", () => this.heed(model.get("status")));
    this.load();
  }

  /** Unpacking is asynchronous, and a frame must not be shown before its scene. */
  inTurn(task) {
    this.loading = this.loading.then(task).then(() => this.changed(), reportError);
  }

  load() {
    this.stop();
    this.inTurn(async () => {
      const bytes = this.model.get("scene");
      if (!bytes.byteLength) return;
      const scene = await unpack(bytes);
      if (bytes !== this.model.get("scene")) return; // a newer one is in the queue
      Object.assign(this, { scene, loaded: bytes, overlay: [], hover: {}, sent: {} });
      this.stop();
      Object.assign(this, { frame: this.model.get("frame"), view: this.model.get("view") });
      await this.loadOverlay();
    });
  }

  async loadOverlay() {
    const bytes = this.model.get("overlay");
    this.overlay = bytes?.byteLength ? (await unpack(bytes)).panels : [];
  }

  /** Takes a value that Python set, but not the echo of one that was set here. */
  follow(name) {
    const value = this.model.get(name);
    if (this.loaded !== this.model.get("scene") || value === this.sent[name]) return;
    if (name === "frame") this.stop();
    this[name] = this.sent[name] = value;
  }

  heed(status) {
    if (status.message) this.stop();
    if (status.failed) this.settle();
    this.dispatchEvent(new Event("status")); // the picture stays as it is
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }

  get last() {
    return this.scene.captions.length - 1;
  }

  get state() {
    const state = { ...this.scene.camera, ...this.view, ...this.hover, frame: this.frame };
    for (const { key, options } of this.scene.choices) {
      state[key] = Math.max(0, options.indexOf(this.view[key]));
    }
    return state;
  }

  show(frame) {
    this.frame = Math.max(0, Math.min(this.last, frame));
    this.changed();
  }

  look(changes) {
    this.view = { ...this.view, ...changes };
    this.changed();
  }

  settle() {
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
    if (this.clock) return this.jump(this.frame);
    let due = performance.now() + 1000 / this.speed;
    const tick = (now) => {
      this.clock = requestAnimationFrame(tick);
      if (now < due - 2) return;
      due = Math.max(due + 1000 / this.speed, now);
      if (this.frame + 1 >= this.last) this.jump(this.last);
      else this.show(this.frame + 1);
    };
    this.clock = requestAnimationFrame(tick);
    this.show(this.frame === this.last ? 0 : this.frame);
  }
}
