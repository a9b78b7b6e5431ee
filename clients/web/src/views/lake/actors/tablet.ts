/** The tablet's text: ghosts on the stone, the letters still set in it, and those that fall. */

import { smooth } from "../../../math/numbers";
import type { LettersRow } from "../../../world/generated";
import type { Painter, Painting } from "../paper/painter";
import { type Color, faded, INK, LETTER, LIGHT } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { paintSplash } from "../scenery/splashes";
import { progress } from "../world/action";
import type { Glyph, Tablet } from "../world/geography";

/** An Arabic letter, which the server has given a joiner on the side of a neighbour. */
const JOINED = /^\u200d|\u200d$/;
const FONTS = 'Rockwell, "Roboto Slab", "DejaVu Serif", serif';

type Letters = readonly LettersRow[];

function write(pen: Pen, color: Color, { text, width }: Glyph, x: number, y: number): void {
  const { context } = pen;
  context.fillStyle = color(pen.inks);
  if (!JOINED.test(text)) {
    context.fillText(text, x, y, width);
    return;
  }
  // It takes its joined form only in a right-to-left line, and must fill its room to meet the next.
  pen.at({ x, y }, () => {
    context.direction = "rtl";
    context.scale(width / Math.max(1, context.measureText(text).width), 1);
    context.fillText(text, 0, 0);
  });
}

function takeChisel({ context }: Pen, tablet: Tablet): void {
  context.font = `bold ${tablet.size * 0.92}px ${FONTS}`;
  context.direction = "ltr";
  context.textAlign = "center";
  context.textBaseline = "middle";
}

/** All that is on the stone, or in the air above the water line. */
function paintLetters({ pen, geography }: Painting, letters: Letters): void {
  const { tablet } = geography;
  takeChisel(pen, tablet);
  for (const letter of letters) {
    const glyph = tablet.glyphs[letter.row];
    const presence = letter.state === "returning" ? progress(letter) : +(letter.state === "set");
    pen.at(tablet, () => {
      write(pen, faded(LIGHT.white, 0.2 + 0.35 * presence), glyph, glyph.x + 0.8, glyph.y + 3.2);
      write(pen, faded(LETTER, 0.58 + 0.42 * presence), glyph, glyph.x, glyph.y + 2);
    });
  }
  for (const letter of letters) {
    if (letter.state !== "falling") continue;
    // Out of its groove, a letter catches the light: dark on dark would be lost.
    pen.at(letter, () => {
      write(pen, INK, tablet.glyphs[letter.row], 1, 3.2);
      write(pen, LIGHT.gold, tablet.glyphs[letter.row], 0, 2);
    });
  }
}

function paintSinkingLetters({ pen, geography }: Painting, letters: Letters): void {
  const { tablet, water } = geography;
  for (const letter of letters) {
    if (letter.state !== "sinking") continue;
    takeChisel(pen, tablet);
    const color = faded(LIGHT.gold, 0.9 * smooth(1, 0, progress(letter)));
    pen.at(letter, () => write(pen, color, tablet.glyphs[letter.row], 0, 2));
    paintSplash(pen, { x: letter.x, y: water + 8 }, 1, letter.age);
  }
}

/**
 * A letter's `row` is its index in the tablet's glyphs, and a blank has no row. (x, y) is on the
 * stage, and `angle` includes the tablet's own turn.
 * - set: on the stone.
 * - falling: in the air.
 * - sinking: it met the water `age` ago at this x, and fades with progress.
 * - gone: only its ghost shows.
 * - returning: it fades in on the stone with progress.
 */
export const tabletPainter: Painter<Letters> = {
  kind: "tablet",
  stateKey: "letters",
  zIndex: 50,
  atRest: (letters) => letters.map((letter) => ({ ...letter, state: "set" })),
  ashore: paintLetters,
  afloat: paintSinkingLetters,
};
