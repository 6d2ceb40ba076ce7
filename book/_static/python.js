// A Python in a worker, which answers one request at a time. See tools/website/in_page.
export class Stopped extends Error {}

export class Python {
  #worker = null;
  #abandon = null; // rejects the request that is under way

  get isStarted() {
    return this.#worker !== null;
  }

  // The listeners hear of the download, of the start of the work, and of printed text.
  call(module, request, { onProgress, onRunning, onPrint } = {}) {
    if (this.#abandon) this.stop();
    this.#worker ??= new Worker(new URL("python-worker.js", import.meta.url), { type: "module" });
    const { promise, resolve, reject } = Promise.withResolvers();
    this.#abandon = reject;
    this.#worker.onerror = (event) => this.stop(new Error(event.message ?? gettext("its script did not load.")));
    this.#worker.onmessage = ({ data }) => {
      if ("failure" in data) this.stop(new Error(data.failure));
      else if ("refused" in data) this.stop(new Error(gettext("Error: {url} gave the status {status}", data.refused)));
      else if ("progress" in data) onProgress?.(data.progress);
      else if ("running" in data) onRunning?.();
      else if ("printed" in data) onPrint?.(data.printed);
      else {
        this.#abandon = null;
        resolve(data.answer);
      }
    };
    this.#worker.postMessage({ module, request, language: edition.language });
    return promise;
  }

  // The next call starts a new Python.
  stop(reason = new Stopped()) {
    this.#worker?.terminate();
    this.#abandon?.(reason);
    this.#worker = null;
    this.#abandon = null;
  }
}
