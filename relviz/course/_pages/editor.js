// Makes a textbox fit for Python: it grows with its text, and keeps the indentation.
const INDENT = "    ";

for (const box of document.querySelectorAll(".relviz-exercise textarea")) {
  const check = box.parentElement.querySelector("button");
  const fit = () => {
    if (box.scrollHeight > box.offsetHeight) box.style.height = `calc(${box.scrollHeight}px + 1em)`;
  };
  const type = (event, text) => {
    event.preventDefault();
    document.execCommand("insertText", false, text); // the one way that Undo knows of
  };
  fit();
  addEventListener("resize", fit);
  box.addEventListener("input", fit);
  // A phone's keyboard does not name its keys, but it does say what they would do.
  box.addEventListener("beforeinput", (event) => {
    if (event.inputType !== "insertLineBreak") return;
    const line = box.value.slice(0, box.selectionStart).split("\n").pop();
    type(event, `\n${line.match(/^\s*/)}${line.trimEnd().endsWith(":") ? INDENT : ""}`);
  });
  box.addEventListener("keydown", (event) => {
    const isCaret = box.selectionStart === box.selectionEnd;
    if (event.key === "Tab" && !event.shiftKey && isCaret) type(event, INDENT);
    if (event.key === "Escape") check.focus();
    if (event.key === "Enter" && event.shiftKey) {
      event.preventDefault();
      check.click();
    }
  });
}
