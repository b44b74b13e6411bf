// Matrices are flat and row by row. OpenBLAS does the heavy work, which would take an hour in plain loops.
import { dlopen } from "bun:ffi";

const ROW_MAJOR = 101;
const AS_IS = 111;
const TRANSPOSED = 112;

const { cblas_sgemm, ssyev_ } = dlopen(process.env.OPENBLAS_LIBRARY ?? "libopenblas.so.0", {
  cblas_sgemm: {
    args: ["i32", "i32", "i32", "i32", "i32", "i32", "f32", "ptr", "i32", "ptr", "i32", "f32", "ptr", "i32"],
    returns: "void",
  },
  ssyev_: { args: ["ptr", "ptr", "ptr", "ptr", "ptr", "ptr", "ptr", "ptr", "ptr", "u64", "u64"], returns: "void" },
}).symbols;

/** Adds the dot product of every row of `left` with every row of `right` to `sums`. */
export function addProduct(sums: Float32Array, left: Float32Array, right: Float32Array, width: number): Float32Array {
  const [rows, columns] = [left.length / width, right.length / width];
  cblas_sgemm(ROW_MAJOR, AS_IS, TRANSPOSED, rows, columns, width, 1, left, width, right, width, 1, sums, columns);
  return sums;
}

/** The principal axes of centred rows, one a row, and the variance along each. */
export function principalAxes(rows: Float32Array, width: number): { axes: Float32Array; variances: Float32Array } {
  const count = rows.length / width;
  const axes = new Float32Array(width * width);
  cblas_sgemm(ROW_MAJOR, TRANSPOSED, AS_IS, width, width, count, 1 / count, rows, width, rows, width, 0, axes, width);
  const variances = new Float32Array(width);
  const work = new Float32Array(64 * width);
  const [size, workSize, status] = [width, work.length, 0].map((value) => Int32Array.of(value));
  ssyev_(Buffer.from("V"), Buffer.from("U"), size, axes, size, variances, work, workSize, status, 1, 1);
  if (status[0] !== 0) throw new Error(`the eigenvalue routine failed with status ${status[0]}`);
  return { axes, variances };
}
