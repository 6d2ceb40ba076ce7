// The theme has no translation of these labels. They are set before it makes its tooltips.
"use strict"; // keeps the names inside the block
{
  const WORDS = {
    "Color mode": gettext("Color mode"),
    "System Settings": gettext("System Settings"),
    "Toggle primary sidebar": gettext("Toggle primary sidebar"),
    "Toggle secondary sidebar": gettext("Toggle secondary sidebar"),
    "Search this book...": gettext("Search this book..."),
    "Link to this heading": gettext("Link to this heading"),
    "Link to this image": gettext("Link to this image"),
    "Main": gettext("Main"),
    "Page": gettext("Page"),
  };
  for (const name of ["title", "data-bs-title", "aria-label", "placeholder"]) {
    for (const element of document.querySelectorAll(`[${name}]`)) {
      const english = element.getAttribute(name);
      if (Object.hasOwn(WORDS, english)) element.setAttribute(name, WORDS[english]);
    }
  }
}
