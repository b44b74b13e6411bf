import { EmbeddedBoard } from "../../../src/attention/board/embedded-board.ts";
import { useSandboxes } from "../../support/sandbox.ts";
import { boardContract } from "./board-contract.ts";

const sandbox = useSandboxes();

boardContract("embedded", () => new EmbeddedBoard(sandbox().path("board.db"), Date.now));
