import type { Feature } from "./definitions.ts";

/** A feature whose declarations load on first use. All of them together cost a tenth of a render's time. */
export class LazyFeature implements Feature {
  private loaded: Feature | undefined;

  /** `listens` spares an event from loading every feature to find its listeners. */
  constructor(
    private readonly load: () => Feature,
    private readonly options?: { listens: true },
  ) {}

  get declared(): Feature {
    this.loaded ??= this.load();
    return this.loaded;
  }

  get title(): string {
    return this.declared.title;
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
    return this.options?.listens ? this.declared.listeners : undefined;
  }
}

/** A feature with some parts replaced, which is no more loaded than it was. */
export function alteredFeature(feature: Feature, change: (feature: Feature) => Partial<Feature>): Feature {
  const load = (): Feature => {
    const { title, commands, directives, settings, listeners } = feature;
    return { title, commands, directives, settings, listeners, ...change(feature) };
  };
  return new LazyFeature(load, feature.listeners && { listens: true });
}
