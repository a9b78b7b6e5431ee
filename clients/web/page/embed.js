// Served as /embed.js. It must parse both as a classic script and as a module, so it cannot use
// import.meta. A classic script from another origin has no base address to import from.
import(
  document.currentScript?.src
    ? new URL("[[embed.ts]]", document.currentScript.src).href
    : "./[[embed.ts]]"
);
