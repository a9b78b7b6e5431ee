// A page on a relay, while NATS goes away and comes back.

import assert from "node:assert/strict";
import { it } from "node:test";
import { startCluster, untilHealth } from "../support/cluster.js";
import { untilMetric } from "../support/metrics.js";
import { BARE_SCENE, inBrowser, live, waitFor } from "../support/page.js";

inBrowser("a page in a cluster", (open) => {
  it("keeps its connection and its breeze while NATS is away", async (t) => {
    const { nats, nodes } = await startCluster(t, 2, { scene: BARE_SCENE });
    const page = await open(t, nodes[1].url);
    const { viewer, epoch } = await live(page);
    await nats.stop("SIGKILL");
    await untilHealth(nodes[1], "degraded");
    await untilMetric(nodes[0], "cluster_rooms_owned", 0);

    const stopped = await live(page);
    const turned = ({ moment }) => moment.phases.breeze - stopped.moment.phases.breeze;
    const later = await waitFor(page, (now) => Math.cos(turned(now)) < 0.5, "the breeze to go on");
    assert.deepEqual([later.status, later.step], ["live", stopped.step]);

    await nats.restart();
    const isBack = (now) => now.epoch > epoch && now.step > stopped.step;
    assert.equal((await waitFor(page, isBack, "the true world")).viewer, viewer);
  });
});
