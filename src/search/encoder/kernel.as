// The encoder's arithmetic, in AssemblyScript. The build compiles it to WebAssembly with 128-bit SIMD, whose results
// are the same on every processor. Arguments are byte addresses; a matrix has one row of 32-bit floats for each token.
// The compiler of the binary checks the bounds of every load, so the work is arranged to load little.

const WIDTH: usize = 384;
const ROW: usize = WIDTH * 4;
const HEAD: usize = 32 * 4;
/** 1,536 products of this and a weight still fit 32 bits. */
const LARGEST_INPUT: f32 = 8191;

@inline function sumOf(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

@inline function largestOf(lanes: v128): f32 {
  const pairs = f32x4.pmax(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return max(f32x4.extract_lane(pairs, 0), f32x4.extract_lane(pairs, 1));
}

@inline function multiplyAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

/** Adding 1.5 × 2^23 leaves the nearest whole number in a float's low bits. */
@inline function rounded(x: v128): v128 {
  const shift = f32x4.splat(12582912);
  return i32x4.sub(f32x4.add(x, shift), shift);
}

/** Good to four digits: a power of two, made from its bits, times a polynomial. */
@inline function exp(x: v128): v128 {
  const power = f32x4.pmin(f32x4.pmax(f32x4.mul(x, f32x4.splat(1.442695)), f32x4.splat(-60)), f32x4.splat(60));
  const whole = rounded(power);
  const rest = f32x4.sub(power, f32x4.convert_i32x4_s(whole));
  let sum = multiplyAdd(rest, f32x4.splat(0.009618), f32x4.splat(0.055504));
  sum = multiplyAdd(rest, sum, f32x4.splat(0.240227));
  sum = multiplyAdd(rest, sum, f32x4.splat(0.693147));
  return i32x4.add(multiplyAdd(rest, sum, f32x4.splat(1)), i32x4.shl(whole, 23));
}

@inline function levels(at: usize, scale: v128): v128 {
  return i16x8.narrow_i32x4_s(rounded(f32x4.mul(v128.load(at), scale)), rounded(f32x4.mul(v128.load(at, 16), scale)));
}

/** Writes a row as 16-bit whole numbers, in runs of 16 with room for three more rows between, and at `step` their unit. */
export function quantize(input: usize, width: usize, output: usize, step: usize): void {
  let largest = f32x4.splat(1e-9);
  for (let at: usize = 0; at < width * 4; at += 16) largest = f32x4.pmax(largest, f32x4.abs(v128.load(input + at)));
  store<f32>(step, largestOf(largest) / LARGEST_INPUT);
  const scale = f32x4.splat(LARGEST_INPUT / largestOf(largest));
  for (let at = input; at < input + width * 4; at += 64, output += 128) {
    v128.store(output, levels(at, scale));
    v128.store(output, levels(at + 32, scale), 16);
  }
}

@inline function accumulate(sum: v128, first: v128, second: v128, low: v128, high: v128): v128 {
  return i32x4.add(i32x4.add(i32x4.dot_i16x8_s(first, low), i32x4.dot_i16x8_s(second, high)), sum);
}

@inline function pairSums(a: v128, b: v128): v128 {
  return i32x4.add(v128.shuffle<i32>(a, b, 0, 4, 1, 5), v128.shuffle<i32>(a, b, 2, 6, 3, 7));
}

/** Writes four outputs, each from the lanes of one sum. */
@inline function finish(a: v128, b: v128, c: v128, d: v128, step: usize, tail: usize, output: usize): void {
  const ab = pairSums(a, b), cd = pairSums(c, d);
  const sums = f32x4.convert_i32x4_s(i32x4.add(v128.shuffle<i64>(ab, cd, 0, 2), v128.shuffle<i64>(ab, cd, 1, 3)));
  v128.store(output, multiplyAdd(sums, f32x4.mul(v128.load32_splat(step), v128.load(tail)), v128.load(tail, 32)));
}

/** Four tokens, a to d, times one panel of eight outputs. layout.ts describes a panel. */
export function multiply(input: usize, steps: usize, from: usize, panel: usize, output: usize, to: usize): void {
  const zero = i32x4.splat(0), tail = panel + from * 8;
  let a0 = zero, a1 = zero, a2 = zero, a3 = zero, a4 = zero, a5 = zero, a6 = zero, a7 = zero;
  let b0 = zero, b1 = zero, b2 = zero, b3 = zero, b4 = zero, b5 = zero, b6 = zero, b7 = zero;
  let c0 = zero, c1 = zero, c2 = zero, c3 = zero, c4 = zero, c5 = zero, c6 = zero, c7 = zero;
  let d0 = zero, d1 = zero, d2 = zero, d3 = zero, d4 = zero, d5 = zero, d6 = zero, d7 = zero;
  let bytes: v128, low: v128, high: v128;
  do {
    const a = v128.load(input), A = v128.load(input, 16), b = v128.load(input, 32), B = v128.load(input, 48);
    const c = v128.load(input, 64), C = v128.load(input, 80), d = v128.load(input, 96), D = v128.load(input, 112);
    bytes = v128.load(panel, 0), low = i16x8.extend_low_i8x16_s(bytes), high = i16x8.extend_high_i8x16_s(bytes);
    a0 = accumulate(a0, a, A, low, high), b0 = accumulate(b0, b, B, low, high);
    c0 = accumulate(c0, c, C, low, high), d0 = accumulate(d0, d, D, low, high);
    bytes = v128.load(panel, 16), low = i16x8.extend_low_i8x16_s(bytes), high = i16x8.extend_high_i8x16_s(bytes);
    a1 = accumulate(a1, a, A, low, high), b1 = accumulate(b1, b, B, low, high);
    c1 = accumulate(c1, c, C, low, high), d1 = accumulate(d1, d, D, low, high);
    bytes = v128.load(panel, 32), low = i16x8.extend_low_i8x16_s(bytes), high = i16x8.extend_high_i8x16_s(bytes);
    a2 = accumulate(a2, a, A, low, high), b2 = accumulate(b2, b, B, low, high);
    c2 = accumulate(c2, c, C, low, high), d2 = accumulate(d2, d, D, low, high);
    bytes = v128.load(panel, 48), low = i16x8.extend_low_i8x16_s(bytes), high = i16x8.extend_high_i8x16_s(bytes);
    a3 = accumulate(a3, a, A, low, high), b3 = accumulate(b3, b, B, low, high);
    c3 = accumulate(c3, c, C, low, high), d3 = accumulate(d3, d, D, low, high);
    bytes = v128.load(panel, 64), low = i16x8.extend_low_i8x16_s(bytes), high = i16x8.extend_high_i8x16_s(bytes);
    a4 = accumulate(a4, a, A, low, high), b4 = accumulate(b4, b, B, low, high);
    c4 = accumulate(c4, c, C, low, high), d4 = accumulate(d4, d, D, low, high);
    bytes = v128.load(panel, 80), low = i16x8.extend_low_i8x16_s(bytes), high = i16x8.extend_high_i8x16_s(bytes);
    a5 = accumulate(a5, a, A, low, high), b5 = accumulate(b5, b, B, low, high);
    c5 = accumulate(c5, c, C, low, high), d5 = accumulate(d5, d, D, low, high);
    bytes = v128.load(panel, 96), low = i16x8.extend_low_i8x16_s(bytes), high = i16x8.extend_high_i8x16_s(bytes);
    a6 = accumulate(a6, a, A, low, high), b6 = accumulate(b6, b, B, low, high);
    c6 = accumulate(c6, c, C, low, high), d6 = accumulate(d6, d, D, low, high);
    bytes = v128.load(panel, 112), low = i16x8.extend_low_i8x16_s(bytes), high = i16x8.extend_high_i8x16_s(bytes);
    a7 = accumulate(a7, a, A, low, high), b7 = accumulate(b7, b, B, low, high);
    c7 = accumulate(c7, c, C, low, high), d7 = accumulate(d7, d, D, low, high);
    input += 128, panel += 128;
  } while (panel < tail);
  finish(a0, a1, a2, a3, steps + 0, tail + 0, output + to * 0 + 0);
  finish(a4, a5, a6, a7, steps + 0, tail + 16, output + to * 0 + 16);
  finish(b0, b1, b2, b3, steps + 4, tail + 0, output + to * 4 + 0);
  finish(b4, b5, b6, b7, steps + 4, tail + 16, output + to * 4 + 16);
  finish(c0, c1, c2, c3, steps + 8, tail + 0, output + to * 8 + 0);
  finish(c4, c5, c6, c7, steps + 8, tail + 16, output + to * 8 + 16);
  finish(d0, d1, d2, d3, steps + 12, tail + 0, output + to * 12 + 0);
  finish(d4, d5, d6, d7, steps + 12, tail + 16, output + to * 12 + 16);
}

export function gelu(values: usize, width: usize): void {
  for (let at = values; at < values + width * 4; at += 16) {
    const x = v128.load(at);
    const slope = multiplyAdd(f32x4.mul(x, x), f32x4.splat(-0.0713548), f32x4.splat(-1.5957691));
    v128.store(at, f32x4.div(x, f32x4.add(f32x4.splat(1), exp(f32x4.mul(x, slope)))));
  }
}

/** Adds `change` to a row of the state and normalizes it. At `norm` lie a row of gains and a row of biases. */
export function addAndNormalize(state: usize, change: usize, norm: usize): void {
  let sum = f32x4.splat(0), squares = sum;
  for (let at: usize = 0; at < ROW; at += 16) {
    const x = f32x4.add(v128.load(state + at), v128.load(change + at));
    v128.store(state + at, x);
    sum = f32x4.add(sum, x);
    squares = multiplyAdd(x, x, squares);
  }
  const mean = sumOf(sum) / <f32>WIDTH;
  const scale = f32x4.splat(1 / sqrt<f32>(sumOf(squares) / <f32>WIDTH - mean * mean + 1e-12));
  for (let at: usize = 0; at < ROW; at += 16) {
    const x = f32x4.mul(f32x4.sub(v128.load(state + at), f32x4.splat(mean)), scale);
    v128.store(state + at, multiplyAdd(x, v128.load(norm + at), v128.load(norm + at, ROW)));
  }
}

@inline function product(a: usize, b: usize, at: usize): v128 {
  return multiplyAdd(v128.load(a + at), v128.load(b + at), f32x4.mul(v128.load(a + at, 16), v128.load(b + at, 16)));
}

/** One token's attention. Each row of `rows` is a token's query, key and value; `shares` is room for a float each. */
export function attend(rows: usize, count: usize, token: usize, shares: usize, output: usize): void {
  const end = shares + count * 4;
  for (let head: usize = 0; head < ROW; head += HEAD) {
    const query = rows + token * 3 * ROW + head;
    let largest = f32x4.splat(-1e30);
    v128.store(end, largest);
    for (let share = shares, key = rows + ROW + head; share < end; share += 4, key += 3 * ROW) {
      const first = f32x4.add(product(query, key, 0), product(query, key, 32));
      store<f32>(share, sumOf(f32x4.add(first, f32x4.add(product(query, key, 64), product(query, key, 96)))));
    }
    for (let share = shares; share < end; share += 16) largest = f32x4.pmax(largest, v128.load(share));
    largest = f32x4.splat(largestOf(largest));
    let total = f32x4.splat(0);
    for (let share = shares; share < end; share += 16) {
      // One over the root of a head's width.
      const weight = exp(f32x4.mul(f32x4.sub(v128.load(share), largest), f32x4.splat(0.17677669)));
      v128.store(share, weight);
      total = f32x4.add(total, weight);
    }
    total = f32x4.splat(1 / sumOf(total));
    for (let part = head; part < head + HEAD; part += 64) {
      let a = f32x4.splat(0), b = a, c = a, d = a;
      for (let share = shares, value = rows + 2 * ROW + part; share < end; share += 4, value += 3 * ROW) {
        const weight = v128.load32_splat(share);
        a = multiplyAdd(weight, v128.load(value), a);
        b = multiplyAdd(weight, v128.load(value, 16), b);
        c = multiplyAdd(weight, v128.load(value, 32), c);
        d = multiplyAdd(weight, v128.load(value, 48), d);
      }
      v128.store(output + part, f32x4.mul(a, total));
      v128.store(output + part, f32x4.mul(b, total), 16);
      v128.store(output + part, f32x4.mul(c, total), 32);
      v128.store(output + part, f32x4.mul(d, total), 48);
    }
  }
}
