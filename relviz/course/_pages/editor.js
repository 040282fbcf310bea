// Makes a textbox fit for Python: it keeps the indentation, and Tab indents.
const INDENT = "    ";

function type(event, text) {
  event.preventDefault();
  document.execCommand("insertText", false, text); // the one way that Undo knows of
}

for (const box of document.querySelectorAll(".relviz-exercise textarea")) {
  // A phone's keyboard does not name its keys, but it does say what they would do.
  box.addEventListener("beforeinput", (event) => {
    if (event.inputType !== "insertLineBreak") return;
    const line = box.value.slice(0, box.selectionStart).split("\n").pop();
    type(event, `\n${line.match(/^\s*/)}${line.trimEnd().endsWith(":") ? INDENT : ""}`);
  });
  box.addEventListener("keydown", (event) => {
    const isCaret = box.selectionStart === box.selectionEnd;
    if (event.key === "Tab" && !event.shiftKey && isCaret) type(event, INDENT);
    if (event.key === "Escape") box.nextElementSibling.focus(); // the Check button
  });
}
