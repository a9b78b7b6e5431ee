/** The few ways in which sound is made, and the one way out, which cannot clip. */

import { dice } from "../math/chance";

/** No sample is ever larger, where 1 is full scale. */
const CEILING = 0.5;
const NOISE_S = 6;
const POINTS_PER_S = 1000;
const MOST_POINTS = 512;
/** How soon a bed comes most of the way to a new setting. */
const GLIDE_S = 0.15;

/** A value through the length of a sound, which `share` crosses from 0 to 1. */
export type Curve = (share: number) => number;

export interface Note {
  /** On the audio context's clock. */
  readonly atS: number;
  readonly seconds: number;
  /** From -1, at the left, to 1. */
  readonly pan: number;
  readonly hertz: Curve;
  readonly level: Curve;
}

/** Sets how loud a bed is from `atS` on, and perhaps moves its filter. */
export type Bed = (atS: number, level: number, hertz?: number) => void;

export class Synth {
  readonly hiss: AudioBuffer;
  /** Single drops: most are faint, and a few are near. */
  readonly patter: AudioBuffer;
  readonly output: AudioNode;
  readonly #context: BaseAudioContext;
  readonly #offsets = dice(1);

  constructor(context: BaseAudioContext) {
    this.#context = context;
    const roll = dice(2);
    const dropChance = 160 / context.sampleRate;
    this.hiss = this.#record(() => roll(-1, 1));
    this.patter = this.#record(() => (roll() < dropChance ? roll(-1, 1) ** 3 : 0));
    // Straight for all that is quiet. The browser holds whatever is beyond the curve to its ends.
    const curve = sample((share) => CEILING * Math.tanh((2 * share - 1) / CEILING), 2049);
    this.output = new WaveShaperNode(context, { curve });
    this.output.connect(context.destination);
  }

  /** Noise through a filter, for good. It starts silent. */
  bed(buffer: AudioBuffer, band: BiquadFilterOptions, pan: number): Bed {
    const filter = new BiquadFilterNode(this.#context, band);
    this.#play(buffer, 0).connect(filter);
    const gain = this.#place(filter, pan);
    return (atS, level, hertz) => {
      gain.setTargetAtTime(level, atS, GLIDE_S);
      if (hertz) filter.frequency.setTargetAtTime(hertz, atS, GLIDE_S);
    };
  }

  tone(note: Note): void {
    const oscillator = new OscillatorNode(this.#context);
    this.#shape(note, oscillator, oscillator.frequency);
    oscillator.start(note.atS);
    oscillator.stop(note.atS + note.seconds);
  }

  /** Noise through a filter that `hertz` moves. */
  rush(note: Note, band: BiquadFilterOptions): void {
    const filter = new BiquadFilterNode(this.#context, band);
    const source = this.#play(this.hiss, note.atS);
    source.connect(filter);
    source.stop(note.atS + note.seconds);
    this.#shape(note, filter, filter.frequency);
  }

  #shape({ atS, seconds, pan, hertz, level }: Note, node: AudioNode, frequency: AudioParam): void {
    const points = Math.min(MOST_POINTS, Math.ceil(seconds * POINTS_PER_S));
    frequency.setValueCurveAtTime(sample(hertz, points), atS, seconds);
    this.#place(node, pan).setValueCurveAtTime(sample(level, points), atS, seconds);
  }

  #place(node: AudioNode, pan: number): AudioParam {
    const volume = new GainNode(this.#context, { gain: 0 });
    node.connect(volume).connect(new StereoPannerNode(this.#context, { pan })).connect(this.output);
    return volume.gain;
  }

  /** Each starts at a place of its own, so that no two are heard as one. */
  #play(buffer: AudioBuffer, atS: number): AudioBufferSourceNode {
    const source = new AudioBufferSourceNode(this.#context, { buffer, loop: true });
    source.start(atS, this.#offsets(0, NOISE_S));
    return source;
  }

  #record(next: () => number): AudioBuffer {
    const { sampleRate } = this.#context;
    const buffer = new AudioBuffer({ sampleRate, length: NOISE_S * sampleRate });
    const samples = buffer.getChannelData(0);
    for (let at = 0; at < samples.length; at++) samples[at] = next();
    return buffer;
  }
}

function sample(curve: Curve, points: number): Float32Array<ArrayBuffer> {
  return Float32Array.from({ length: points }, (_, at) => curve(at / (points - 1)));
}
