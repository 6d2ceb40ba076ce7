// The switch leads to the same place in the other language, whose pages have the same ids.
"use strict"; // keeps the functions inside the block
{
  const PLACES = "article :is(section, figure, .admonition, .math, .playground-slot)[id]";
  const MADE_UP_ID = /^id\d+$|-content$/; // numbered by Sphinx, or inside a box
  const TOP = 80; // pixels, just below the header

  // Of the places that the reader can see or has passed, the one nearest to the top of the screen.
  function place() {
    const shown = [...document.querySelectorAll(PLACES)].filter((each) => !MADE_UP_ID.test(each.id) && each.checkVisibility());
    const distances = shown.map((each) => Math.abs(each.getBoundingClientRect().top - TOP));
    const nearest = shown[distances.indexOf(Math.min(...distances))];
    return nearest && scrollY > TOP ? `#${nearest.id}` : "";
  }

  for (const link of document.querySelectorAll("a.language-switch")) {
    const aim = () => {
      link.search = location.search;
      link.hash = location.hash.includes("=") ? location.hash : place(); // the playground's state
    };
    // A new tab and a copied link need the place too.
    for (const event of ["click", "auxclick", "contextmenu"]) link.addEventListener(event, aim);
  }
}
