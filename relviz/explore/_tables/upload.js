// An Upload button. A file goes to the kernel in pieces, each once the last has arrived, because
// a Jupyter server drops any message above about 10 MB.

const PIECE = 2_000_000;
const LIMIT = 100_000_000; // reading takes several times as much memory

function render({ model, el }) {
  el.innerHTML = `<button class="jupyter-button"
      style="width: auto; margin: 2px; font-size: inherit">Upload</button>
    <input type="file" hidden> <span role="status"></span>`;
  const [button, input, status] = el.children;
  const say = (text) => (status.textContent = text);
  const sayLabel = () => say(model.get("label"));
  let proceed; // a newer upload takes this over, and so abandons an older one

  async function send(file) {
    const { name, size } = file;
    const bytes = await file.arrayBuffer();
    let start = 0;
    do {
      say(`Sending… ${Math.round((100 * start) / (size || 1))} %`);
      model.send({ name, size, start }, undefined, [bytes.slice(start, start + PIECE)]);
      await new Promise((resolve) => (proceed = resolve));
      start += PIECE;
    } while (start < size);
    sayLabel();
  }

  button.onclick = () => input.click();
  input.onchange = () => {
    const [file] = input.files;
    input.value = ""; // so that the same file can be chosen again
    if (file.size > LIMIT) {
      say(`${file.name} is past the upload limit of 100 MB. Pass its path to explore.table.`);
    } else {
      send(file).catch(() => say(`${file.name} could not be read. Choose it again.`));
    }
  };
  model.on("msg:custom", () => proceed?.());
  model.on("change:label", sayLabel);
  sayLabel();
}

export default { render };
