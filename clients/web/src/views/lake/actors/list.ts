/** The 404 view's painters: one line for each kind of actor. */

export { aircraftPainter } from "./aircraft";
export { anglerPainter } from "./angler";
export { catPainter } from "./cat";
export { firefliesPainter } from "./fireflies";
export { gardenPainter } from "./garden";
export { gatePainter } from "./gate";
export { jayPainter } from "./jay";
export { petPainter } from "./pet";
export { ropePainter } from "./rope";
export { stickPainter } from "./stick";
export { tabletPainter } from "./tablet";
export { triathletePainter } from "./triathlete";
