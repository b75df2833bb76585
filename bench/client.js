// Prints the milliseconds that the JavaScript client takes over a small call: node client.js URL CALLS

import { Client } from "../clients/js/mird.js";

const client = new Client(process.argv[2], { token: process.env.MIRD_TOKEN });
const { session } = await client.call("session.create", {});
/** @type {number[]} */
const times = [];
for (let call = 0; call < Number(process.argv[3]); call++) {
  const start = performance.now();
  await client.call("module.list", { session });
  times.push(performance.now() - start);
}
console.log(times.sort((a, b) => a - b)[times.length >> 1]);
