/** `import "meadow-scene/react"` does what importing the element does, and tells React's JSX of it. */

import "./element";
import type { DetailedHTMLProps, HTMLAttributes } from "react";
import type { MeadowSceneElement, MeadowSceneEventMap } from "./element";

/** React 19 listens for the event `connect` when it is given `onconnect`. */
type Listeners = {
  [Type in keyof MeadowSceneEventMap as `on${Type}`]?: (event: MeadowSceneEventMap[Type]) => void;
};

export interface MeadowSceneProps
  extends DetailedHTMLProps<HTMLAttributes<MeadowSceneElement>, MeadowSceneElement>,
    Listeners {
  server?: string;
  scene?: string;
  room?: string;
  home?: string;
  controls?: string;
  poster?: string;
  sitemap?: string;
  worker?: "on" | "off";
  overlay?: boolean;
  missing?: boolean;
  debug?: boolean;
  inspect?: boolean;
}

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "meadow-scene": MeadowSceneProps;
    }
  }
}
