import { pathSetting, textSetting } from "../../core/settings.ts";

export const INBOX = {
  store: pathSetting("inbox.store", "$P/inbox", "The folder that holds each workspace's messages."),
  recipient: textSetting("inbox.default_recipient", "anyone", "The recipient of a message that names none."),
  sender: textSetting("inbox.default_sender", "perseus", "The sender of a message that names none."),
};
