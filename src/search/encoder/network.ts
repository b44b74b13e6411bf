// The forward pass of the model, a BERT of six layers. kernel.as does the arithmetic.
import { openAsset } from "../../system/assets.ts";
import {
  DIMENSIONS,
  INNER_WIDTH,
  LAYER_BYTES,
  LAYERS,
  MAX_PIECES,
  matrixBytes,
  NETWORK_AT,
  NORM_BYTES,
  PANEL_WIDTH,
  PIECE_BYTES,
  PIECES_AT,
  POSITIONS_AT,
  ROW_BYTES,
  RUN_LENGTH,
} from "./layout.ts";
import { modelFiles } from "./model-files.ts";
import { weightsFile } from "./pieces.ts";

/** `multiply` takes this many tokens at once. */
const TILE = 4;
const PAGE_BYTES = 65_536;
const COPY_BYTES = 65_536;

// The kernel's memory.
const STATE = 0;
const CHANGE = STATE + MAX_PIECES * ROW_BYTES;
const WIDE = CHANGE + MAX_PIECES * ROW_BYTES;
const QUANTIZED = WIDE + MAX_PIECES * INNER_WIDTH * 4;
const STEPS = QUANTIZED + MAX_PIECES * INNER_WIDTH * 2;
const SHARES = STEPS + MAX_PIECES * 4;
const POSITIONS = SHARES + MAX_PIECES * 8;
const NETWORK = POSITIONS + NETWORK_AT - POSITIONS_AT;
const FIRST_LAYER = NETWORK + NORM_BYTES;
const END = FIRST_LAYER + LAYERS * LAYER_BYTES;

interface Kernel {
  memory: { buffer: ArrayBuffer; grow(pages: number): void };
  quantize(input: number, width: number, output: number, step: number): void;
  multiply(input: number, steps: number, from: number, panel: number, output: number, to: number): void;
  gelu(values: number, width: number): void;
  addAndNormalize(state: number, change: number, norm: number): void;
  attend(rows: number, count: number, token: number, shares: number, output: number): void;
}

let loaded: Kernel | undefined;
let runs = 0;

function copyIn({ memory }: Kernel, start: number, length: number, place: number): void {
  const bytes = new Uint8Array(memory.buffer);
  for (let at = 0; at < length; at += COPY_BYTES) {
    const part = weightsFile().read(start + at, Math.min(COPY_BYTES, length - at));
    bytes.set(part, place + at);
    // Freed at once, its pages serve the next part.
    if (part.length === COPY_BYTES) (part.buffer as ArrayBuffer).transfer(0);
  }
}

function load(): Kernel {
  const { read, size } = openAsset(modelFiles().kernel);
  const code = read(0, size) as Uint8Array<ArrayBuffer>;
  const kernel = new WebAssembly.Instance(new WebAssembly.Module(code)).exports as unknown as Kernel;
  kernel.memory.grow(Math.ceil(END / PAGE_BYTES));
  copyIn(kernel, POSITIONS_AT, FIRST_LAYER - POSITIONS, POSITIONS);
  return kernel;
}

/** The tokens' final states, a row for each. The next run overwrites them. */
export function runNetwork(pieces: readonly number[]): Float32Array {
  loaded ??= load();
  const kernel = loaded;
  const count = pieces.length;
  const state = new Float32Array(kernel.memory.buffer, STATE, count * DIMENSIONS);
  let weights = NETWORK;

  const normalize = (change: number): void => {
    for (let at = 0; at < count * ROW_BYTES; at += ROW_BYTES) kernel.addAndNormalize(STATE + at, change + at, weights);
    weights += NORM_BYTES;
  };
  const transform = (input: number, from: number, output: number, to: number): void => {
    for (let token = 0; token < count; token++) {
      const place = QUANTIZED + (token - (token % TILE)) * from * 2 + (token % TILE) * RUN_LENGTH * 2;
      kernel.quantize(input + token * from * 4, from, place, STEPS + token * 4);
    }
    for (let column = 0; column < to; column += PANEL_WIDTH) {
      for (let token = 0; token < count; token += TILE) {
        const place = output + (token * to + column) * 4;
        kernel.multiply(QUANTIZED + token * from * 2, STEPS + token * 4, from, weights, place, to);
      }
      weights += matrixBytes(from, PANEL_WIDTH);
    }
  };

  pieces.forEach((piece, token) => {
    const row = new Int8Array(weightsFile().read(PIECES_AT + piece * PIECE_BYTES, PIECE_BYTES));
    const scale = new DataView(row.buffer).getFloat32(0, true);
    for (let i = 0; i < DIMENSIONS; i++) state[token * DIMENSIONS + i] = scale * (row[4 + i] as number);
  });
  normalize(POSITIONS);
  for (let layer = 0; layer < LAYERS; layer++) {
    // Most calls encode one text, and fresh memory is slow to get, so the first text's layers take turns in one place.
    weights = FIRST_LAYER + (runs > 0 ? layer * LAYER_BYTES : 0);
    if (runs < 2) copyIn(kernel, NETWORK_AT + NORM_BYTES + layer * LAYER_BYTES, LAYER_BYTES, weights);
    transform(STATE, DIMENSIONS, WIDE, 3 * DIMENSIONS);
    for (let token = 0; token < count; token++) kernel.attend(WIDE, count, token, SHARES, CHANGE + token * ROW_BYTES);
    transform(CHANGE, DIMENSIONS, CHANGE, DIMENSIONS);
    normalize(CHANGE);
    transform(STATE, DIMENSIONS, WIDE, INNER_WIDTH);
    for (let token = 0; token < count; token++) kernel.gelu(WIDE + token * INNER_WIDTH * 4, INNER_WIDTH);
    transform(WIDE, INNER_WIDTH, CHANGE, DIMENSIONS);
    normalize(CHANGE);
  }
  runs++;
  return state;
}
