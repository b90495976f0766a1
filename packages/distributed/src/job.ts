import type { Transport } from "@lanewise/core";
import type { Device, Value } from "@lanewise/core/values";
import type { Agreement } from "./agreement.ts";
import { Route } from "./routes.ts";

/** The processes that run one program, as one of them sees them. All but the last two methods are called by every rank. */
export interface Job {
  readonly rank: number;
  readonly size: number;
  readonly localRank: number;
  readonly agree: Agreement["on"];
  readonly throughout: Agreement["throughout"];
  numbersOfAll(own: readonly number[]): number[][];
  /** Gives every rank the root's numbers. */
  share(numbers: Float64Array, root: number): void;
  routeOf(device: Device): Route;
  /** The other rank is never this one. */
  send(x: Value, peer: number): void;
  receive(peer: number): Value;
}

function noOtherRank(): never {
  throw new Error("A world of one has no other rank. This is a fault in Lanewise.");
}

/** What a rank has by itself is already the sum, and the whole. */
const NO_TRANSPORT: Transport<unknown> = {
  allSum() {},
  broadcast() {},
  allGather() {},
  exchange() {},
  scatterSum: noOtherRank,
};

/** A program that no launcher started. */
export const SOLO: Job = {
  rank: 0,
  size: 1,
  localRank: 0,
  agree: (_, prepare) => prepare(),
  throughout: (_, __, work) => work(),
  numbersOfAll: (own) => [[...own]],
  share() {},
  routeOf: (device) => new Route("nothing", NO_TRANSPORT, device, device),
  send: noOtherRank,
  receive: noOtherRank,
};
