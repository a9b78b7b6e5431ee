// tests/browser/package.test.js builds this outside the checkout, with the packed meadow-scene.

import "meadow-scene/react";
import type { MeadowSceneElement } from "meadow-scene";
import { StrictMode, useRef, useState } from "react";
import { createRoot } from "react-dom/client";

function App() {
  const meadow = useRef<MeadowSceneElement>(null);
  const [news, setNews] = useState("nothing yet");
  return (
    <>
      <button type="button" onClick={() => meadow.current?.send({ type: "greet", sign: "star" })}>
        Greet
      </button>
      <output>{news}</output>
      <meadow-scene
        ref={meadow}
        server={new URLSearchParams(location.search).get("server") ?? undefined}
        room="shop"
        onconnect={({ detail }) => setNews(`in ${detail.room}`)}
        onworld={({ detail }) => detail.kind === "greeted" && setNews(`a ${detail.sign}`)}
      >
        Closed
      </meadow-scene>
    </>
  );
}

createRoot(document.getElementById("app") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
