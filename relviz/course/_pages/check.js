// The Check buttons. Python runs in a worker, which can be ended if an answer never returns.
const SECONDS = 10;
const text = (id) => document.getElementById(id).text;
const { notebook, modules, runtime, numpy } = JSON.parse(text("relviz-work"));
const cells = notebook.cells.filter((cell) => cell.cell_type === "code");
const boxOf = (cell) =>
  document.querySelector(`textarea[name="${cell.metadata.relviz_exercise?.key}"]`);
let worker;
let queue = Promise.resolve();

function ask(message) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.error ? reject(data.error) : resolve(data.result));
    worker.onerror = () => reject("The browser did not start its worker.");
    worker.postMessage(message);
  });
}

async function start() {
  const code = text("relviz-worker");
  const isOnDisk = location.protocol === "file:"; // where a worker cannot be made from a blob
  const script = isOnDisk
    ? `data:text/javascript,${encodeURIComponent(code)}`
    : URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  const address = (path) => new URL(path, location).href;
  try {
    worker = new Worker(script, { type: "module" });
    await ask({ modules, runtime: address(runtime), numpy: numpy ? address(numpy) : "numpy" });
  } catch (error) {
    throw isOnDisk && numpy
      ? "This site's Python cannot load in a page that is opened from disk. Use a web server."
      : `Python could not be loaded. See to your connection, and press Check again. ${error}`;
  }
}

async function check(cell, status) {
  if (!worker) {
    status.textContent = "Loading Python, which is about 12 MB the first time…";
    await start();
  }
  const { name, module, checker } = cell.metadata.relviz_exercise;
  const earlier = cells.slice(0, cells.indexOf(cell)).map((it) => boxOf(it)?.value ?? it.source);
  const endless = `Your code was stopped after ${SECONDS} seconds. Look for a loop that never ends.`;
  const reply = await Promise.race([
    ask([name, module, checker, boxOf(cell).value, ...earlier]),
    new Promise((_, reject) => setTimeout(reject, SECONDS * 1000, endless)),
  ]);
  const { right, html } = JSON.parse(reply);
  status.innerHTML = html;
  return right;
}

for (const cell of cells.filter(boxOf)) {
  const exercise = boxOf(cell).parentElement;
  const status = exercise.querySelector("[role=status]");
  exercise.querySelector("button").addEventListener("click", () => {
    delete exercise.dataset.right;
    status.textContent = "Checking…";
    queue = queue.then(async () => {
      exercise.dataset.right = await check(cell, status).catch((message) => {
        worker?.terminate();
        worker = null;
        status.textContent = message;
        return false;
      });
    });
  });
}
