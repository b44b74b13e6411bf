/** The `field` of a loss that keeps what git ignores out of a commit. The person has to act on it, so it is a warning. */
export const KEPT_LOCAL = "ignored by git";
export const LOCAL_SOURCE =
  "git ignores it, so it stays out of files that git would commit. Ignore its copies too, or commit it";

/** Something in a source that a target cannot express. */
export interface Loss {
  target: string;
  /** The source's file. */
  source: string;
  field: string;
  message: string;
  /** The agent may do more there than its source allows. */
  widens: boolean;
}

/** Records a loss for one source and target. */
export type ReportLoss = (field: string, message: string, widens?: boolean) => void;

export function lossReporter(target: string, losses: Loss[]): (source: { file: string }) => ReportLoss {
  return ({ file }) =>
    (field, message, widens = false) => {
      losses.push({ target, source: file, field, message, widens });
    };
}
