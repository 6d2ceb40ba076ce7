// The welcome page's figure plays once by itself, or shows its end to a reader who wants less motion.
for (const controls of document.querySelectorAll(".tag_welcome .live-controls")) {
  const [button, slider] = controls.children;
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) {
    slider.value = slider.max;
    slider.dispatchEvent(new Event("input"));
  } else {
    button.click();
  }
}
