// Brings the scene to a page that was opened while the daemon was down. Serve it from your own site:
//
//   <script src="https://meadow.example.org/embed.js" async></script>
//   <script src="/loader.js" data-embed="https://meadow.example.org/embed.js" async></script>
//
// It does not depend on the daemon's version, so a copy needs no updating.

{
  const FIRST_WAIT_MS = 2000;
  const LONGEST_WAIT_MS = 15_000;
  const embed = new URL(document.currentScript.dataset.embed, document.baseURI);
  let hasLoaded = false;

  const tryAfter = (waitMs) => {
    const attempt = () => {
      if (hasLoaded || customElements.get("meadow-scene")) return;
      // A browser remembers that an import failed, so each try has an address of its own.
      embed.searchParams.set("retry", Math.random().toString(36).slice(2));
      import(embed.href).then(
        () => {
          hasLoaded = true; // embed.js keeps trying for the rest
        },
        () => {},
      );
      tryAfter(Math.min(2 * waitMs, LONGEST_WAIT_MS));
    };
    setTimeout(attempt, waitMs * (0.5 + Math.random() / 2)); // a crowd must not return at once
  };
  tryAfter(FIRST_WAIT_MS);
}
