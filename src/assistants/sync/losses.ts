/** The `field` of a loss that keeps what git ignores out of a commit. The person has to act on it, so it is a warning. */
export const KEPT_LOCAL = "ignored by git";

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
