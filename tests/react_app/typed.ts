// Never run. The package's types must take what is right, and refuse what is wrong.

import "meadow-scene";
import { join } from "meadow-scene/client";

const element = document.createElement("meadow-scene");
element.strings = { pause: "Halt" };
element.addEventListener("error", ({ detail }) => detail.reason.length);
element.addEventListener("click", ({ clientX }) => clientX);
element.send({ type: "nudge", x: element.state?.cloud?.x });
// @ts-expect-error
element.send({ type: "greet", sign: "shout" });
// @ts-expect-error
element.strings = { pose: "Halt" };

const room = await join("http://127.0.0.1:8404/");
room.on("state", ({ step }) => step.toFixed());
// @ts-expect-error
room.on("world", ({ sign }) => sign);
