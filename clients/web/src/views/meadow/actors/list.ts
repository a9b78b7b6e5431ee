/** The meadow view's painters: one line for each kind of actor. */

export { firefliesPainter } from "./fireflies";
export { fishPainter } from "./fish";
export { gardenPainter } from "./garden";
export { jayPainter } from "./jay";
