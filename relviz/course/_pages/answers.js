// Keeps a student's answers and choices in the browser, and gives them back in a notebook.
// The stored format is in docs/exercises.md.
const VERSION = 1;
const PATH = location.pathname.replace(/(index)?(\.html)?$/, "");
const KEY = `relviz:${PATH}`;
const boxes = [...document.querySelectorAll(".relviz-exercise textarea")];
const radios = [...document.querySelectorAll(".relviz-predict input")];

/** Throws if storage is blocked, or holds a format that this page must not overwrite. */
function stored() {
  const work = JSON.parse(localStorage.getItem(KEY)) ?? { version: VERSION, answers: {}, choices: {} };
  if (work.version !== VERSION) throw new Error("Another version stored this.");
  return work;
}

/** Storage is read afresh for each change, since another tab may have added to it. */
function withStored(action) {
  try {
    action(stored());
  } catch {
    for (const note of document.querySelectorAll(".relviz-unsaved")) note.hidden = false;
  }
}

function keep(kind, { name, value }) {
  withStored((work) => {
    work[kind][name] = value;
    localStorage.setItem(KEY, JSON.stringify(work));
  });
}

function withWork(cell) {
  const { relviz_exercise: exercise, relviz_question: question, ...metadata } = cell.metadata;
  const box = boxes.find((box) => box.name === exercise?.key);
  const source = box ? `${box.value.trimEnd()}\n\n\n${exercise.check}`.trimEnd() : cell.source;
  const choice = radios.find((radio) => radio.name === question && radio.checked)?.value;
  const note = { cell_type: "markdown", id: `${cell.id}-choice`, metadata: {} };
  const notes = choice ? [{ ...note, source: `**Your prediction:** ${choice}` }] : [];
  return [{ ...cell, metadata, source }, ...notes];
}

// On a slow link the page shows before this runs. A box is locked until then, but a choice is not.
for (const radio of radios) {
  if (radio.checked) keep("choices", radio);
  radio.addEventListener("change", () => keep("choices", radio));
}
withStored(({ answers, choices }) => {
  for (const box of boxes) box.value = answers[box.name] || box.value;
  for (const radio of radios) if (choices[radio.name] === radio.value) radio.click();
});
for (const box of boxes) {
  box.readOnly = false;
  box.addEventListener("input", () => keep("answers", box));
}

const button = document.querySelector(".relviz-download button");
button.addEventListener("click", () => {
  const { notebook } = JSON.parse(document.getElementById("relviz-work").text);
  notebook.cells = notebook.cells.flatMap(withWork);
  const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  const link = { href: URL.createObjectURL(file), download: button.value };
  Object.assign(document.createElement("a"), link).click();
});
