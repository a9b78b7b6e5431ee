// biome-ignore-all format: the gallery shows this file in a narrow column
const $ = (it) => document.querySelector(it);
const meadow = $("[scene=meadow]");
$("#push").onclick = () =>
  meadow.send({ type: "nudge", x: 1, y: -1 });
meadow.addEventListener("world", (event) => {
  $("#heard").value = event.detail.kind;
});
