// An Upload button. A file goes to the kernel in pieces, each once the last has arrived, because
// a Jupyter server drops any message above about 10 MB.

const PIECE = 2_000_000;
const megabytes = (bytes) => `${Math.ceil(bytes / 1e6).toLocaleString("en")} MB`;

function render({ model, el }) {
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const limit = model.get("limit");
  const input = element("input", { type: "file", hidden: true });
  const button = element("button", {
    className: "jupyter-button",
    textContent: "Upload",
    title: `A CSV or TSV file, or a workbook, of up to ${megabytes(limit)}`,
    onclick: () => input.click(),
  });
  const status = element("span", { role: "status" });
  const row = element("div");
  Object.assign(button.style, { width: "auto", flex: "none", fontSize: "inherit" });
  Object.assign(row.style, { display: "flex", alignItems: "center", gap: "0.5em", margin: "2px" });
  row.append(button, input, status);
  el.append(row);

  const rest = () => (status.textContent = model.get("label"));
  rest();

  let current = null; // choosing another file abandons this one

  async function send(upload, start) {
    const { id, file } = upload;
    try {
      const piece = await file.slice(start, start + PIECE).arrayBuffer();
      if (upload !== current) return;
      const last = start + PIECE >= file.size;
      if (last) rest();
      else status.textContent = `Sending… ${Math.round((100 * start) / file.size)} %`;
      model.send({ id, name: file.name, start, last }, undefined, [piece]);
    } catch {
      status.textContent = `${file.name} could not be read. Choose it again.`;
    }
  }

  input.onchange = () => {
    const [file] = input.files;
    input.value = ""; // so that the same file can be chosen again
    if (!file) return;
    if (file.size > limit) {
      status.textContent =
        `${file.name} has ${megabytes(file.size)}, past the upload limit of ` +
        `${megabytes(limit)}. Pass its path to explore.table.`;
    } else {
      current = { id: Math.random(), file };
      send(current, 0);
    }
  };

  const proceed = ({ id, next }) => id === current?.id && send(current, next);
  model.on("msg:custom", proceed);
  model.on("change:label", rest);
  return () => {
    model.off("msg:custom", proceed);
    model.off("change:label", rest);
  };
}

export default { render };
