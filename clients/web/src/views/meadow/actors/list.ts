/** The meadow view's painters: one line for each kind of actor. */

export { firefliesPainter } from "./fireflies";
export { gardenPainter } from "./garden";
