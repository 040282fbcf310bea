// Runs Python for check.js. The first message says what to load, and each later one is a check.
let reply;

async function load({ modules, runtime, numpy }) {
  const { loadPyodide } = await import(`${runtime}pyodide.mjs`);
  const pyodide = await loadPyodide({ indexURL: runtime });
  await pyodide.loadPackage(numpy, { checkIntegrity: false }); // its checksum has the same source
  pyodide.unpackArchive(Uint8Array.from(atob(modules), (byte) => byte.charCodeAt()), "zip");
  reply = pyodide.pyimport("relviz.course._in_browser").reply;
}

onmessage = async ({ data }) => {
  try {
    postMessage({ result: reply ? reply(...data) : await load(data) });
  } catch (error) {
    const cause = String(error).trim().split("\n").pop();
    postMessage({ error: reply ? `This could not be checked in the page. ${cause}` : cause });
  }
};
