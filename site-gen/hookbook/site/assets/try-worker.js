// Runs the team's hooks under Pyodide, away from the page, which can so stop a hook that never ends.
// The first message says what to download. Each later one is a command.
const FOLDER = "/opt/hookbook";
let session;

// Pyodide does its own downloading, and reports no progress.
function countDownloads(total) {
  const plainFetch = self.fetch;
  let loaded = 0;
  const count = (chunk, stream) => {
    loaded += chunk.length;
    postMessage({ progress: Math.min(loaded / total, 1) });
    stream.enqueue(chunk);
  };
  self.fetch = async (address, options) => {
    const response = await plainFetch(address, options).catch(() => Response.error());
    if (response.ok) return new Response(response.body.pipeThrough(new TransformStream({ transform: count })), response);
    postMessage({ failure: `${address} could not be downloaded` }); // Pyodide would wait for ever.
    return response;
  };
}

async function start({ runtime, hooks, bytes, project }) {
  countDownloads(bytes);
  const { loadPyodide } = await import(`${runtime}pyodide.mjs`);
  const archive = fetch(hooks).then((response) => response.arrayBuffer());
  const python = await loadPyodide({ indexURL: runtime, stdout() {}, stderr() {} });
  python.unpackArchive(await archive, "zip", { extractDir: FOLDER });
  python.FS.mkdirTree(project);
  python.FS.chdir(project);
  python.pyimport("sys").path.append(FOLDER);
  session = python.pyimport("_worker.browser").Session(FOLDER);
}

self.onmessage = async ({ data }) => {
  try {
    postMessage({ result: session ? JSON.parse(session.answer(data)) : await start(data) });
  } catch (error) {
    // Of a Python traceback, the last line says what went wrong.
    postMessage({ failure: String(error.message ?? error).trim().split("\n").at(-1) });
  }
};
