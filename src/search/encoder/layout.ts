// The file of weights, which scripts/build/encoder.ts derives from all-MiniLM-L6-v2. In order:
//   hashes     of each word piece, rising, 32 bits each. A piece is known by its place here
//   saliences  a byte for each piece
//   pieces     for each, a float that scales it and `DIMENSIONS` signed bytes
//   positions  a row of floats for each place in a text
//   network    a norm, then for each layer: matrix (query, key, value), matrix, norm, matrix, matrix, norm
// A norm is a row of gains and a row of biases. A matrix is a panel for every eight outputs: for each run of 16 inputs,
// each output's weights as signed bytes; then eight floats that scale the outputs, and eight biases.

/** Raise it when a text would get another vector, so that stored vectors are made again. */
export const ENCODER_VERSION = 1;
export const DIMENSIONS = 384;
export const INNER_WIDTH = 1536;
export const LAYERS = 6;
export const PIECES = 27_997;
/** The model was trained on texts of this many pieces, counting a mark at each end. */
export const MAX_PIECES = 128;
export const PANEL_WIDTH = 8;
export const RUN_LENGTH = 16;
/** The byte of a salience of 1. */
export const SALIENCE_UNIT = 100;

export const ROW_BYTES = 4 * DIMENSIONS;
export const PIECE_BYTES = 4 + DIMENSIONS;
export const NORM_BYTES = 2 * ROW_BYTES;

export function matrixBytes(from: number, to: number): number {
  return to * (from + 8);
}

export const LAYER_BYTES =
  matrixBytes(DIMENSIONS, 4 * DIMENSIONS + INNER_WIDTH) + matrixBytes(INNER_WIDTH, DIMENSIONS) + 2 * NORM_BYTES;

export const SALIENCES_AT = 4 * PIECES;
export const PIECES_AT = SALIENCES_AT + PIECES;
export const POSITIONS_AT = PIECES_AT + PIECES * PIECE_BYTES;
export const NETWORK_AT = POSITIONS_AT + MAX_PIECES * ROW_BYTES;
export const WEIGHTS_BYTES = NETWORK_AT + NORM_BYTES + LAYERS * LAYER_BYTES;

/** A piece inside a word is spelt with `##` before it. */
export function hashOf(piece: string): number {
  return Bun.hash.crc32(piece);
}
