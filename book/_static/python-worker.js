// Python, away from the page, so that an endless loop can be ended with the worker.
const runtime = new URL("../python/", import.meta.url);
const MOST_PRINTED = 100_000; // characters in one call, whatever the code does to its output
let printed = 0;

// Pyodide reports no progress, so count the bytes of everything that this worker fetches.
function countFetchedBytes(total) {
  const plainFetch = fetch;
  let received = 0;
  self.fetch = async (...request) => {
    const response = await plainFetch(...request);
    if (!response.ok) postMessage({ refused: { url: response.url, status: response.status } }); // the page ends this worker
    const counter = new TransformStream({
      transform(chunk, stream) {
        postMessage({ progress: Math.min(1, (received += chunk.length) / total) });
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(counter), response);
  };
}

async function start() {
  const sizes = await (await fetch(new URL("files.json", runtime))).json();
  const names = Object.keys(sizes).filter((name) => !name.endsWith(".mjs"));
  countFetchedBytes(names.reduce((total, name) => total + sizes[name], 0));
  const download = async (name) => (await fetch(new URL(name, runtime))).arrayBuffer();
  const { loadPyodide } = await import(new URL("pyodide.mjs", runtime));
  const [python, ...archives] = await Promise.all([
    loadPyodide({ indexURL: runtime.href, packageBaseUrl: runtime.href }),
    ...names.filter((name) => /\.whl$|^glmlib/.test(name)).map(download),
  ]);
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) python.unpackArchive(archive, "zip", { extractDir });
  const decoder = new TextDecoder();
  const write = (bytes) => {
    // At once, since Stop ends this worker with no warning.
    const text = decoder.decode(bytes.subarray(0, Math.max(0, MOST_PRINTED - printed)), { stream: true });
    if (text) postMessage({ printed: text });
    printed += bytes.length;
    return bytes.length;
  };
  python.setStdout({ write });
  python.setStderr({ write });
  python.setStdin({ error: true });
  python.runPython("import sys; sys.stdout.reconfigure(write_through=True, encoding='utf-8')");
  return python.pyimport("in_page").call;
}

// Pyodide can fail to load without rejecting its own promise.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  postMessage({ failure: String(event.reason) });
});
const ready = start();

onmessage = async ({ data: { module, request, language } }) => {
  const call = await ready;
  postMessage({ running: true });
  printed = 0;
  postMessage({ answer: JSON.parse(call(module, JSON.stringify(request), language)) });
};
