// The forward pass of a BERT sentence encoder, for short sequences of equal length.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addProduct } from "./matrices.ts";

function readTensors(path: string): Map<string, Float32Array> {
  const { buffer } = new Uint8Array(readFileSync(path));
  const start = 8 + new DataView(buffer).getUint32(0, true);
  const header: Record<string, { dtype?: string; data_offsets: [number, number] }> = JSON.parse(
    new TextDecoder().decode(buffer.slice(8, start)),
  );
  const tensors = new Map<string, Float32Array>();
  for (const [name, { dtype, data_offsets: at }] of Object.entries(header)) {
    if (dtype !== "F16") continue;
    tensors.set(name, new Float32Array(new Float16Array(buffer.slice(start + at[0], start + at[1]))));
  }
  return tensors;
}

function gelu(values: Float32Array): Float32Array {
  for (let i = 0; i < values.length; i++) {
    const x = values[i];
    values[i] = x / (1 + Math.exp(-1.5957691 * (x + 0.044715 * x * x * x)));
  }
  return values;
}

/** Returns a function from token sequences of one length to their mean-pooled vectors. */
export function loadEncoder(folder: string): (sequences: number[][]) => Float32Array[] {
  const config = JSON.parse(readFileSync(join(folder, "config.json"), "utf8"));
  const width: number = config.hidden_size;
  const headWidth = width / config.num_attention_heads;
  const tensors = readTensors(join(folder, "model.fp16.safetensors"));
  const tensor = (name: string) => tensors.get(name) as Float32Array;

  function linear(input: Float32Array, name: string): Float32Array {
    const [weight, bias] = [tensor(`${name}.weight`), tensor(`${name}.bias`)];
    const [from, to] = [weight.length / bias.length, bias.length];
    const rows = input.length / from;
    const output = new Float32Array(rows * to);
    for (let row = 0; row < rows; row++) output.set(bias, row * to);
    return addProduct(output, input, weight, from);
  }

  function addAndNormalize(values: Float32Array, residual: Float32Array, name: string): Float32Array {
    const [gain, bias] = [tensor(`${name}.LayerNorm.weight`), tensor(`${name}.LayerNorm.bias`)];
    for (let at = 0; at < values.length; at += width) {
      let sum = 0;
      let squares = 0;
      for (let i = at; i < at + width; i++) {
        values[i] += residual[i];
        sum += values[i];
        squares += values[i] * values[i];
      }
      const mean = sum / width;
      const scale = 1 / Math.sqrt(squares / width - mean * mean + config.layer_norm_eps);
      for (let i = 0; i < width; i++) values[at + i] = (values[at + i] - mean) * scale * gain[i] + bias[i];
    }
    return values;
  }

  function attend(state: Float32Array, length: number, name: string): Float32Array {
    const [queries, keys, values] = ["query", "key", "value"].map((part) => linear(state, `${name}.${part}`));
    const output = new Float32Array(state.length);
    const shares = new Float64Array(length);
    for (let at = 0; at < state.length; at += headWidth) {
      const first = at - (Math.floor(at / width) % length) * width;
      let total = 0;
      for (let other = 0; other < length; other++) {
        let product = 0;
        for (let i = 0; i < headWidth; i++) product += queries[at + i] * keys[first + other * width + i];
        shares[other] = Math.exp(product / Math.sqrt(headWidth));
        total += shares[other];
      }
      for (let other = 0; other < length; other++) {
        const share = shares[other] / total;
        for (let i = 0; i < headWidth; i++) output[at + i] += share * values[first + other * width + i];
      }
    }
    return output;
  }

  return (sequences) => {
    const length = sequences[0].length;
    const [words, positions, types] = ["word", "position", "token_type"].map((kind) =>
      tensor(`embeddings.${kind}_embeddings.weight`),
    );
    let state: Float32Array = new Float32Array(sequences.length * length * width);
    const placed = new Float32Array(state.length);
    sequences.flat().forEach((token, row) => {
      state.set(words.subarray(token * width, (token + 1) * width), row * width);
      for (let i = 0; i < width; i++) placed[row * width + i] = positions[(row % length) * width + i] + types[i];
    });
    state = addAndNormalize(state, placed, "embeddings");
    for (let layer = 0; layer < config.num_hidden_layers; layer++) {
      const name = `encoder.layer.${layer}`;
      const attended = linear(attend(state, length, `${name}.attention.self`), `${name}.attention.output.dense`);
      state = addAndNormalize(attended, state, `${name}.attention.output`);
      const expanded = gelu(linear(state, `${name}.intermediate.dense`));
      state = addAndNormalize(linear(expanded, `${name}.output.dense`), state, `${name}.output`);
    }
    return sequences.map((_, index) => {
      const mean = new Float32Array(width);
      for (let row = index * length; row < (index + 1) * length; row++) {
        for (let i = 0; i < width; i++) mean[i] += state[row * width + i] / length;
      }
      return mean;
    });
  };
}
