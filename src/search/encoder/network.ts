// The forward pass of the model, a BERT of six layers. kernel.as does the arithmetic.
import { openAsset } from "../../system/assets.ts";
import {
  DIMENSIONS,
  INNER_WIDTH,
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
  WEIGHTS_BYTES,
} from "./layout.ts";
import { modelFiles } from "./model-files.ts";
import { weightsFile } from "./pieces.ts";

/** `multiply` takes this many tokens at once. */
const TILE = 4;
const PAGE_BYTES = 65_536;
const COPY_BYTES = 262_144;

// The kernel's memory.
const STATE = 0;
const CHANGE = STATE + MAX_PIECES * ROW_BYTES;
const WIDE = CHANGE + MAX_PIECES * ROW_BYTES;
const QUANTIZED = WIDE + MAX_PIECES * INNER_WIDTH * 4;
const STEPS = QUANTIZED + MAX_PIECES * INNER_WIDTH * 2;
const SHARES = STEPS + MAX_PIECES * 4;
const POSITIONS = SHARES + MAX_PIECES * 8;
const NETWORK = POSITIONS + NETWORK_AT - POSITIONS_AT;
const END = POSITIONS + WEIGHTS_BYTES - POSITIONS_AT;

interface Kernel {
  memory: { buffer: ArrayBuffer; grow(pages: number): void };
  quantize(input: number, width: number, output: number, step: number): void;
  multiply(input: number, steps: number, from: number, panel: number, output: number, to: number): void;
  gelu(values: number, width: number): void;
  addAndNormalize(state: number, change: number, norm: number): void;
  attend(rows: number, count: number, token: number, shares: number, output: number): void;
}

let loaded: Kernel | undefined;

function load(): Kernel {
  const file = weightsFile();
  const { read, size } = openAsset(modelFiles().kernel);
  const code = read(0, size) as Uint8Array<ArrayBuffer>;
  const kernel = new WebAssembly.Instance(new WebAssembly.Module(code)).exports as unknown as Kernel;
  kernel.memory.grow(Math.ceil(END / PAGE_BYTES));
  const memory = new Uint8Array(kernel.memory.buffer);
  for (let at = POSITIONS_AT; at < WEIGHTS_BYTES; at += COPY_BYTES) {
    memory.set(file.read(at, Math.min(COPY_BYTES, WEIGHTS_BYTES - at)), POSITIONS + at - POSITIONS_AT);
  }
  return kernel;
}

/** The sum of the tokens' final states. */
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
      kernel.quantize(input + token * from * 4, from, QUANTIZED + token * from * 2, STEPS + token * 4);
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
    transform(STATE, DIMENSIONS, WIDE, 3 * DIMENSIONS);
    for (let token = 0; token < count; token++) kernel.attend(WIDE, count, token, SHARES, CHANGE + token * ROW_BYTES);
    transform(CHANGE, DIMENSIONS, CHANGE, DIMENSIONS);
    normalize(CHANGE);
    transform(STATE, DIMENSIONS, WIDE, INNER_WIDTH);
    for (let token = 0; token < count; token++) kernel.gelu(WIDE + token * INNER_WIDTH * 4, INNER_WIDTH);
    transform(WIDE, INNER_WIDTH, CHANGE, DIMENSIONS);
    normalize(CHANGE);
  }
  const sum = state.slice(0, DIMENSIONS);
  for (let row = DIMENSIONS; row < state.length; row += DIMENSIONS) {
    for (let i = 0; i < DIMENSIONS; i++) sum[i] = (sum[i] as number) + (state[row + i] as number);
  }
  return sum;
}
