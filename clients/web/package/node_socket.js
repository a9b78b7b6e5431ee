// Stands for the global `WebSocket` in the client for Node, which has none before version 22.

import Socket from "ws";

export class WebSocket extends Socket {
  constructor(...words) {
    super(...words);
    this.on("error", () => {}); // `close` follows, as in a browser; unheard, it would be thrown
  }
}
