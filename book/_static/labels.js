// Some of the theme's buttons have a name that differs from their text, which defeats voice control.
addEventListener("load", () => {
  for (const button of document.querySelectorAll(".search-button-field, summary")) {
    button.removeAttribute("aria-label");
  }
  for (const icon of document.querySelectorAll(".theme-switch-button > *")) icon.ariaHidden = "true";
});
