// The gallery's own script: this daemon's address, and a button to copy each snippet.

import "./example.js";

const COPIED_MS = 1500;

document.querySelector("#address").textContent = new URL("embed.js", location.href).href;

// A page that is not secure has no clipboard.
for (const snippet of navigator.clipboard ? document.querySelectorAll("pre") : []) {
  const button = Object.assign(document.createElement("button"), { textContent: "Copy" });
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(snippet.querySelector("code").textContent);
    button.textContent = "Copied";
    setTimeout(() => Object.assign(button, { textContent: "Copy" }), COPIED_MS);
  });
  snippet.append(button);
}
