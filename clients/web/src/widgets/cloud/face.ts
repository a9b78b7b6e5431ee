/** The cloud's faces. Each is a short string: an eye, a mouth and an eye. */

import { type Canvas, type Context2D, centredContext } from "../../drawing/canvas";
import { TURN_RAD } from "../../math/numbers";
import type { CloudState } from "../../world/generated";

export type Expression = CloudState["mood"] | "blinking";

interface Face {
  readonly text: string;
  /** Stands in for any character that the font lacks. */
  readonly ascii: string;
  /** Fonts differ, so each character is fitted to a width, in stage units. */
  readonly eye: number;
  readonly mouth: number;
  /** 0 to 1. */
  readonly blush: number;
}

const FACES: Readonly<Record<Expression, Face>> = {
  calm: { text: "●◡●", ascii: "o_o", eye: 9, mouth: 12, blush: 0.14 },
  blinking: { text: "–◡–", ascii: "-_-", eye: 11, mouth: 12, blush: 0.14 },
  happy: { text: "◠◡◠", ascii: "^v^", eye: 14, mouth: 16, blush: 0.35 },
  petted: { text: "◠◡◡◠", ascii: "^uu^", eye: 14, mouth: 10, blush: 1 },
  dizzy: { text: "x_x", ascii: "x_x", eye: 13, mouth: 13, blush: 0 },
  sulking: { text: "◡◠◡", ascii: "unu", eye: 14, mouth: 13, blush: 0 },
};

/** In stage units, from the middle of the canvas. */
const WIDTH = 120;
const HEIGHT = 60;
const EYE = { x: 23, y: -5 };
const MOUTH_Y = 7;
const TALLEST_MOUTH = 8;
const CHEEK = { x: 38, y: 8, radius: 17 };
/** Every stroke is thickened by this much, so that a thin font still reads on a phone. */
const WEIGHT = 1.9;
const INK = "#352b4d";
const ROSE = "255 122 150";
/** No font has it, so it shows what a missing character looks like. */
const NOT_A_CHARACTER = "\uffff";

export function paintFace(canvas: Canvas, expression: Expression, density: number) {
  const face = FACES[expression];
  const context = centredContext(canvas, WIDTH, HEIGHT, density);
  context.font = "100px sans-serif";
  const characters = [...face.text].map((character, index) =>
    hasGlyph(context, character) ? character : face.ascii[index],
  );
  paintCheek(context, -CHEEK.x, face.blush);
  paintCheek(context, CHEEK.x, face.blush);
  const mouth = characters.splice(1, characters.length - 2);
  paintCharacter(context, characters[0], -EYE.x, EYE.y, face.eye);
  paintCharacter(context, characters[1], EYE.x, EYE.y, face.eye);
  for (const [index, character] of mouth.entries()) {
    const x = (index - (mouth.length - 1) / 2) * (face.mouth - WEIGHT / 2);
    paintCharacter(context, character, x, MOUTH_Y, face.mouth, TALLEST_MOUTH);
  }
}

function inkBox(context: Context2D, character: string): number[] {
  const box = context.measureText(character);
  return [
    -box.actualBoundingBoxLeft,
    -box.actualBoundingBoxAscent,
    box.actualBoundingBoxRight,
    box.actualBoundingBoxDescent,
  ];
}

function hasGlyph(context: Context2D, character: string): boolean {
  const box = inkBox(context, character);
  return box[2] > box[0] && `${box}` !== `${inkBox(context, NOT_A_CHARACTER)}`;
}

function paintCharacter(
  context: Context2D,
  character: string,
  x: number,
  y: number,
  width: number,
  tallest = width,
): void {
  const [left, top, right, bottom] = inkBox(context, character);
  const scale = width / (right - left);
  context.save();
  context.translate(x, y);
  context.scale(scale, Math.min(scale, tallest / (bottom - top)));
  context.translate(-(left + right) / 2, -(top + bottom) / 2);
  context.fillStyle = INK;
  context.strokeStyle = INK;
  context.lineJoin = "round";
  context.lineWidth = WEIGHT / scale;
  context.fillText(character, 0, 0);
  context.strokeText(character, 0, 0);
  context.restore();
}

function paintCheek(context: Context2D, x: number, blush: number): void {
  const gradient = context.createRadialGradient(0, 0, 0, 0, 0, CHEEK.radius);
  gradient.addColorStop(0.3, `rgb(${ROSE} / ${0.9 * blush})`);
  gradient.addColorStop(1, `rgb(${ROSE} / 0)`);
  context.save();
  context.transform(1, 0, 0, 0.68, x, CHEEK.y);
  context.beginPath();
  context.arc(0, 0, CHEEK.radius, 0, TURN_RAD);
  context.fillStyle = gradient;
  context.fill();
  context.restore();
}
