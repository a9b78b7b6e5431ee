// Batching for Bun, as Meadow paces its viewers: they are in groups that take turns, and Bun joins
// into one write all that is published in one go.

/** With a `batch` of 1 there is one group, and each frame is one call. */
export function makeGroups(batch) {
  const topics = Array.from({ length: batch }, (_, index) => `group ${index}`);
  let [joins, ticks] = [0, 0];
  return {
    add: (socket) => socket.subscribe(topics[joins++ % batch]),
    remove(socket) {
      for (const topic of topics) socket.unsubscribe(topic);
    },
    sendFrame(server, frame) {
      const topic = topics[ticks++ % batch];
      for (let i = 0; i < batch; i++) server.publish(topic, frame);
    },
  };
}
