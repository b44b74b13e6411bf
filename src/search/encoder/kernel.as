// The encoder's arithmetic, in AssemblyScript. The build compiles it to WebAssembly with 128-bit SIMD, whose results
// are the same on every processor. Arguments are byte addresses; a matrix has one row of 32-bit floats for each token.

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

/** Writes a row as 16-bit whole numbers, and at `step` what one of them is worth. */
export function quantize(input: usize, width: usize, output: usize, step: usize): void {
  let largest = f32x4.splat(1e-9);
  for (let at: usize = 0; at < width * 4; at += 16) largest = f32x4.pmax(largest, f32x4.abs(v128.load(input + at)));
  store<f32>(step, largestOf(largest) / LARGEST_INPUT);
  const scale = f32x4.splat(LARGEST_INPUT / largestOf(largest));
  for (let at: usize = 0; at < width * 4; at += 32) {
    const low = rounded(f32x4.mul(v128.load(input + at), scale));
    const high = rounded(f32x4.mul(v128.load(input + at, 16), scale));
    v128.store(output + at / 2, i16x8.narrow_i32x4_s(low, high));
  }
}

@inline function finish(low: v128, high: v128, step: usize, tail: usize, output: usize): void {
  const scale = v128.load32_splat(step);
  v128.store(output, multiplyAdd(f32x4.convert_i32x4_s(low), f32x4.mul(scale, v128.load(tail)), v128.load(tail, 32)));
  v128.store(output, multiplyAdd(f32x4.convert_i32x4_s(high), f32x4.mul(scale, v128.load(tail, 16)), v128.load(tail, 48)), 16);
}

/** Four tokens times one panel of eight outputs, whose sums all stay in registers. layout.ts describes a panel. */
export function multiply(input: usize, steps: usize, from: usize, panel: usize, output: usize, to: usize): void {
  let a0 = i32x4.splat(0), a1 = a0, b0 = a0, b1 = a0, c0 = a0, c1 = a0, d0 = a0, d1 = a0;
  let a = input, b = a + from * 2, c = b + from * 2, d = c + from * 2;
  const tail = panel + from * 8;
  do {
    const low = v128.load8x8_s(panel), high = v128.load8x8_s(panel, 8);
    let pair = v128.load32_splat(a);
    a0 = i32x4.add(a0, i32x4.dot_i16x8_s(pair, low));
    a1 = i32x4.add(a1, i32x4.dot_i16x8_s(pair, high));
    pair = v128.load32_splat(b);
    b0 = i32x4.add(b0, i32x4.dot_i16x8_s(pair, low));
    b1 = i32x4.add(b1, i32x4.dot_i16x8_s(pair, high));
    pair = v128.load32_splat(c);
    c0 = i32x4.add(c0, i32x4.dot_i16x8_s(pair, low));
    c1 = i32x4.add(c1, i32x4.dot_i16x8_s(pair, high));
    pair = v128.load32_splat(d);
    d0 = i32x4.add(d0, i32x4.dot_i16x8_s(pair, low));
    d1 = i32x4.add(d1, i32x4.dot_i16x8_s(pair, high));
    a += 4, b += 4, c += 4, d += 4, panel += 16;
  } while (panel < tail);
  finish(a0, a1, steps, tail, output);
  finish(b0, b1, steps + 4, tail, output + to * 4);
  finish(c0, c1, steps + 8, tail, output + to * 8);
  finish(d0, d1, steps + 12, tail, output + to * 12);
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
