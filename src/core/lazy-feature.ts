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
export class LazyFeature implements Feature {
  private loaded: Feature | undefined;

  constructor(
    private readonly load: () => Feature,
    readonly names: string | undefined,
  ) {}

  private get declared(): Feature {
    this.loaded ??= this.load();
    return this.loaded;
  }

  get title(): string {
    return this.declared.title;
  }

  get checks(): Feature["checks"] {
    return this.declared.checks;
  }

  get commands(): Feature["commands"] {
    return this.declared.commands;
  }

  get directives(): Feature["directives"] {
    return this.declared.directives;
  }

  get settings(): Feature["settings"] {
    return this.declared.settings;
  }

  get listeners(): Feature["listeners"] {
    return this.declared.listeners;
  }

  get signals(): Feature["signals"] {
    return this.declared.signals;
  }
}

/** A feature with some parts replaced, under the same names, which is no more loaded than it was. */
export function alteredFeature(feature: Feature, change: (feature: Feature) => Partial<Feature>): Feature {
  const load = (): Feature => {
    const { title, checks, commands, directives, settings, listeners, signals } = feature;
    return { title, checks, commands, directives, settings, listeners, signals, ...change(feature) };
  };
  return new LazyFeature(load, feature.names);
}
