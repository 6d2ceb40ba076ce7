// The theme chooses light or dark only after the page is drawn, and the browser then styles
// every element again. This makes the same choice first.
{
  const chosen = document.documentElement.dataset;
  if (!["light", "dark"].includes(chosen.mode)) {
    chosen.mode = "auto";
    chosen.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  }
}
