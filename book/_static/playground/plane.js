// The square: the model's shapes in SVG, and above them a button for each point.
import { snapped, STEP } from "./address.js";

const REACH = 4.4; // the picture's edge, as in shapes.py
const LONG_STEP = 1; // with Shift
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
export const MARKERS = [gettext("circle"), gettext("triangle"), gettext("square")];

export const describe = ({ x, y, kind }) => gettext("{marker} at ({x}, {y})", { marker: MARKERS[kind], x, y }).replaceAll("-", "−");

function path(style, d) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", "path");
  element.setAttribute("class", style);
  element.setAttribute("d", d);
  return element;
}

export class Plane {
  #box;
  #shapes;
  #buttons = [];
  #actions;

  // `actions` has add(x, y), move(k, x, y), select(k), nudge(dx, dy), remove() and turn(by).
  constructor(box, actions) {
    this.#box = box;
    this.#actions = actions;
    const ticks = [-4, -2, 0, 2, 4];
    const labels = ticks.map((t) => `<text x="${t + 0.06}" y="4.33">${t}</text><text x="-4.35" y="${-t - 0.06}">${t}</text>`);
    box.innerHTML = `<svg viewBox="${-REACH} ${-REACH} ${2 * REACH} ${2 * REACH}" aria-hidden="true">
      <path class="grid" d="${ticks.map((t) => `M${t} -5V5M-5 ${t}H5`).join("")}"/>
      ${labels.join("").replaceAll(">-", ">−")}<g transform="scale(1 -1)"></g></svg>`;
    this.#shapes = box.querySelector("g");
    box.firstChild.onclick = (event) => actions.add(...this.#place(event).map(snapped));
    box.onkeydown = (event) => this.#onKey(event);
  }

  #place({ clientX, clientY }) {
    const { left, top, width } = this.#box.firstChild.getBoundingClientRect();
    return [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / width].map((share) => share * REACH);
  }

  #onKey(event) {
    const length = event.shiftKey ? LONG_STEP : STEP;
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    if (event.key in ARROWS) this.#actions.nudge(...ARROWS[event.key].map((sign) => sign * length));
    else if (["Delete", "Backspace"].includes(event.key)) this.#actions.remove();
    else if (event.key.toLowerCase() === "n") this.#actions.turn(event.shiftKey ? -1 : 1);
    else return;
    event.preventDefault();
  }

  #newButton(k) {
    const button = Object.assign(document.createElement("button"), { type: "button" });
    button.append(document.createElement("span"));
    button.onfocus = () => this.#actions.select(k);
    button.onpointerdown = (event) => this.#drag(event);
    return this.#box.appendChild(button);
  }

  // A button is wider than its marker, so the nearest point is the one that was meant.
  #drag(start) {
    if (start.button !== 0) return;
    start.preventDefault();
    const [x, y] = this.#place(start);
    const distances = this.#buttons.map(({ point }) => Math.hypot(point.x - x, point.y - y));
    const k = distances.indexOf(Math.min(...distances));
    const button = this.#buttons[k];
    const grip = [button.point.x - x, button.point.y - y];
    button.focus({ preventScroll: true });
    this.#actions.select(k);
    button.setPointerCapture(start.pointerId);
    button.onpointermove = (event) => {
      this.#actions.move(k, ...this.#place(event).map((value, axis) => snapped(value + grip[axis])));
    };
    button.onlostpointercapture = () => (button.onpointermove = null);
  }

  // `notes` has the model's remark on each point, if it is known.
  drawPoints(points, selected, notes) {
    while (this.#buttons.length > points.length) this.#buttons.pop().remove();
    while (this.#buttons.length < points.length) this.#buttons.push(this.#newButton(this.#buttons.length));
    points.forEach((point, k) => {
      const button = Object.assign(this.#buttons[k], { point, tabIndex: k === selected ? 0 : -1 });
      const { style = "", text = "", tag = "" } = notes[k] ?? {};
      button.className = `point class-${point.kind} ${style} ${k === selected ? "selected" : ""}`;
      button.style.left = `${50 + (50 * point.x) / REACH}%`;
      button.style.top = `${50 - (50 * point.y) / REACH}%`;
      button.ariaLabel = `${describe(point)} ${text}`.trim();
      button.dataset.tag = tag;
    });
  }

  drawShapes(shapes) {
    this.#shapes.replaceChildren(...shapes.map(({ style, paths }) => path(style, paths.map((corners) => `M${corners}`).join(""))));
  }

  focus(k) {
    (this.#buttons[k] ?? this.#box).focus({ preventScroll: true });
  }
}
