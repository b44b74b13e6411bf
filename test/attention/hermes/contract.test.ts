import { describe } from "bun:test";
import { useSandboxes } from "../../support/sandbox.ts";
import { boardContract } from "../cards/board-contract.ts";
import { boardIn, useHermes } from "./support.ts";

const sandbox = useSandboxes();

describe.skipIf(process.platform === "win32")("against the stand-in", () => {
  boardContract("hermes", () => {
    const box = sandbox();
    useHermes(box);
    return boardIn(box);
  });
});
