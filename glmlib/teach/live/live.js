for (const root of document.querySelectorAll(".glmlib-live:not(.live-ready)")) {
  const data = root.querySelector("script[type='application/json']");
  if (!data) continue; // an untrusted output keeps its still picture
  const { readouts, moving } = JSON.parse(data.textContent);
  const last = readouts.length - 1;

  // The still pictures are also the drawings that move.
  for (const img of root.querySelectorAll("img")) {
    const source = decodeURIComponent(img.getAttribute("src").replace(/^.*?,/, ""));
    const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
    svg.setAttribute("role", "img");
    svg.setAttribute("aria-label", img.alt);
    img.after(svg);
  }
  root.querySelector(".live-panels").insertAdjacentHTML("afterend", `
    <div class="live-controls" data-lm-suppress-shortcuts="true">
      <button type="button">Play</button>
      <input type="range" min="0" max="${last}" aria-label="Frame">
    </div>`);
  root.querySelector(".live-still").insertAdjacentHTML("afterend", `
    <p class="live-readout" aria-live="polite"></p>`);
  const [button, slider, readout] = root.querySelectorAll("button, input, .live-readout");
  const paths = root.querySelectorAll(".layer");
  let timer = null;

  const show = (t) => {
    for (const [k, frames, stamp, trail] of moving) {
      const d = frames.slice(trail ? 0 : t, t + 1).join("");
      paths[k].setAttribute("d", d.replaceAll("*", stamp));
    }
    slider.value = t;
    slider.setAttribute("aria-valuetext", `${t + 1} of ${last + 1}`);
    readout.textContent = readouts[t];
  };
  const pause = () => {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
    readout.setAttribute("aria-live", "polite");
  };
  const advance = () => {
    const t = Math.min(slider.valueAsNumber + 1, last);
    if (t === last || !root.isConnected) pause();
    show(t);
  };
  button.onclick = () => {
    if (timer) return pause();
    readout.setAttribute("aria-live", "off"); // too fast to be read aloud
    if (slider.valueAsNumber === last) show(0);
    button.textContent = "Pause";
    timer = setInterval(advance, Math.min(900, 12000 / last));
  };
  slider.oninput = () => {
    pause();
    show(slider.valueAsNumber);
  };
  // The book would turn the page on an arrow key, and JupyterLab would scroll on a space.
  button.parentNode.onkeydown = (event) => {
    if (/^(Arrow.*|Home|End|Enter| )$/.test(event.key)) event.stopPropagation();
    if (event.key === " " && event.target === slider) {
      event.preventDefault();
      button.click();
    }
  };
  show(0); // so that the reader can guess what will happen
  root.classList.add("live-ready");
}
