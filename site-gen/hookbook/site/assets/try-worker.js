// Runs the team's hooks under Pyodide, away from the page, which can so stop a hook that never ends.
// The first message says what to download. Each later one is a command, and where it runs.
const FOLDER = "/opt/hookbook";
let python, session, places;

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

async function start({ runtime, hooks, bytes, home, project }) {
  countDownloads(bytes);
  const { loadPyodide } = await import(`${runtime}pyodide.mjs`);
  const archive = fetch(hooks).then((response) => response.arrayBuffer());
  python = await loadPyodide({ indexURL: runtime, stdout() {}, stderr() {} });
  python.unpackArchive(await archive, "zip", { extractDir: FOLDER });
  places = { home, project };
  python.pyimport("sys").path.append(FOLDER);
  session = python.pyimport("_worker.browser").Session(FOLDER);
}

// Of a repository, the hooks read only these two files.
function answer({ command, folder, branch, remote }) {
  const { FS } = python;
  const typed = folder.trim().replace(/^~(?=\/|$)/, places.home) || places.project;
  const project = python.pyimport("posixpath").normpath(typed.startsWith("/") ? typed : `${places.home}/${typed}`);
  const git = { HEAD: `ref: refs/heads/${branch.trim() || "main"}`, config: remote ? `[remote "origin"]\nurl = ${remote}` : "" };
  const files = branch || remote ? Object.entries(git) : [];
  FS.mkdirTree(files.length ? `${project}/.git` : project);
  FS.chdir(project);
  for (const [name, text] of files) FS.writeFile(`${project}/.git/${name}`, `${text}\n`);
  const said = JSON.parse(session.answer(command, project));
  if (files.length) python.pyimport("shutil").rmtree(`${project}/.git`);
  return said;
}

self.onmessage = async ({ data }) => {
  try {
    postMessage({ result: session ? answer(data) : await start(data) });
  } catch (error) {
    // Of a Python traceback, the last line says what went wrong.
    postMessage({ failure: String(error.message ?? error).trim().split("\n").at(-1) });
  }
};
