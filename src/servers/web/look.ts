import stylesheet from "../../../templates/web/perseus.css" with { type: "text" };

/** The look of every page that Perseus serves. */
export const STYLESHEET: string = stylesheet;

/** For a page with the stylesheet in a `<style>` element. It allows nothing else. */
export const PAGE_POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${Bun.SHA256.hash(STYLESHEET, "base64")}'`,
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");
