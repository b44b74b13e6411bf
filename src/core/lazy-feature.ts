import { KnownKeys } from "./config-keys.ts";
import { allSpellings, type Feature } from "./definitions.ts";

/** What a feature answers to: its commands' first words, its directives with their `@`, its events, and its keys after `=`. */
export function namesOf({ commands = [], directives = [], listeners = [], settings = [] }: Feature): string {
  const names = new Set([
    ...commands.flatMap(allSpellings).map((spelling) => spelling.split(" ")[0]),
    ...directives.flatMap(allSpellings).map((spelling) => `@${spelling}`),
    ...listeners.map(({ event }) => event),
    ...settings.flatMap(({ key, aliases = [] }) => [key, ...aliases]).map((key) => `=${key}`),
  ]);
  return ` ${[...names].join(" ")} `;
}

/** The features that may answer to a name as `namesOf` writes it, found without loading any. */
export function featuresFor(name: string, features: readonly Feature[]): Feature[] {
  const spaced = ` ${name} `;
  return features.filter(({ names }) => names === undefined || names.includes(spaced));
}

/** Every spelling of every config key. The built binary loads no feature for it. */
export function settingKeys(features: readonly Feature[]): KnownKeys {
  return new KnownKeys(features.map((feature) => feature.names ?? namesOf(feature)).join(""));
}

/** A feature whose declarations load on first use. All of them together cost a tenth of a render's time. */
export function lazyFeature(load: () => Feature, names: string | undefined): Feature {
  let loaded: Feature | undefined;
  return new Proxy({} as Feature, {
    get(_, part: keyof Feature) {
      if (part === "names") return names;
      loaded ??= load();
      return loaded[part];
    },
  });
}

/** A feature with some parts replaced, under the same names, which is no more loaded than it was. */
export function alteredFeature(feature: Feature, change: (feature: Feature) => Partial<Feature>): Feature {
  const load = (): Feature => {
    const { title, checks, commands, directives, settings, listeners, notes, signals, recalls } = feature;
    return { title, checks, commands, directives, settings, listeners, notes, signals, recalls, ...change(feature) };
  };
  return lazyFeature(load, feature.names);
}
