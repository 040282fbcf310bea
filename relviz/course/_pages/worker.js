// Runs Python for check.js. The first message says what to load, and each later one is a check.
let reply;

async function load({ modules, runtime, numpy }) {
  const { loadPyodide } = await import(`${runtime}pyodide.mjs`);
  const pyodide = await new Promise((resolve, reject) => {
    // If its WebAssembly does not arrive, Pyodide only logs the error, and waits for ever.
    console.warn = (warning) => warning instanceof Error && reject(warning);
    loadPyodide({ indexURL: runtime }).then(resolve, reject);
  });
  await pyodide.loadPackage(numpy, { checkIntegrity: false }); // its checksum has the same source
  pyodide.unpackArchive(Uint8Array.from(atob(modules), (byte) => byte.charCodeAt()), "zip");
  reply = pyodide.pyimport("relviz.course._in_browser").reply;
}

onunhandledrejection = (event) => event.preventDefault(); // the same error, a second time

onmessage = async ({ data }) => {
  try {
    postMessage({ result: reply ? reply(...data) : await load(data) });
  } catch (error) {
    const cause = String(error).trim().split("\n").pop();
    postMessage({ error: reply ? `This could not be checked in the page. ${cause}` : cause });
  }
};
