// Ask Python for the newest state only, so that a slow answer never holds up a drag or builds a queue.
import { Python, Stopped } from "../python.js";

const PATIENCE = 20_000; // milliseconds, after which a student's own code is stopped

export class Solver {
  #python = new Python();
  #waiting = null;
  #isBusy = false;
  #listeners;

  // The listeners are onProgress(share), onAnswer(answer, isNewest), onEndless() and onFailure(error).
  constructor(listeners) {
    this.#listeners = listeners;
  }

  async ask(request) {
    this.#waiting = request;
    if (this.#isBusy) return;
    this.#isBusy = true;
    while (this.#waiting) {
      const newest = this.#waiting;
      this.#waiting = null;
      await this.#solve(newest);
    }
    this.#isBusy = false;
  }

  async #solve(request) {
    const { onProgress, onAnswer, onEndless, onFailure } = this.#listeners;
    let timer;
    const onRunning = () => {
      if (request.code !== null) timer = setTimeout(() => this.#python.stop(), PATIENCE);
    };
    try {
      onAnswer(await this.#python.call("playground", request, { onProgress, onRunning }), !this.#waiting);
    } catch (error) {
      this.#waiting = null;
      if (error instanceof Stopped) onEndless();
      else onFailure(error);
    }
    clearTimeout(timer);
  }
}
