import { expect, test } from "vitest";
import { refusalOf } from "./endpoint.ts";

test.each([
  "https://fcm.googleapis.com/fcm/send/a",
  "https://jmt17.google.com/fcm/send/a",
  "https://updates.push.services.mozilla.com/wpush/v2/a",
  "https://WEB.push.apple.com:443/a",
  "https://wns2-par02p.notify.windows.com/w/?token=a",
  "https://push.example/a",
])("%s may get pushes", (endpoint) => expect(refusalOf(endpoint, ["https://push.example"])).toBeUndefined());

test.each([
  "http://fcm.googleapis.com/secret",
  "https://fcm.googleapis.com:8443/secret",
  "https://fcm.googleapis.com.other.example/secret",
  "https://fcm.googleapis.com@other.example/secret",
  "https://other.example/secret/.push.apple.com",
  "http://push.example/secret",
  "blob:https://push.example/secret",
  "secret",
])("%s is refused, in words that leave its path out", (endpoint) => {
  expect(refusalOf(endpoint, ["https://push.example"])).toMatch(/^(?!.*secret).+/);
});
