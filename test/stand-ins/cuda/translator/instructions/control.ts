/** Branches, and the instructions at which threads meet. */
import { cLabel, itemsOf, write } from "../operands.ts";
import type { Operation, Rules } from "../operation.ts";
import { Unsupported } from "../syntax.ts";

function nameAt(operation: Operation, position: number): string {
  const operand = operation.operand(position);
  if (operand.kind !== "name") throw new Unsupported("expected a label");
  return operand.name;
}

const trap = (operation: Operation) => `t->line=${operation.instruction.line};return STOP_TRAP;`;

function leave(operation: Operation): string {
  operation.take("uni");
  return "return STOP_EXIT;";
}

function indexedBranch(operation: Operation): string {
  operation.require("idx");
  operation.take("uni");
  const targets = operation.state.kernel.branchTables.get(nameAt(operation, 1));
  if (!targets) throw new Unsupported("unknown table of branch targets");
  const cases = targets.map((target, index) => `case ${index}:goto ${cLabel(target)};`);
  return `switch(${operation.source(0, "u32")}){${cases.join("")}}${trap(operation)}`;
}

function barrier(operation: Operation): string {
  operation.take("cta");
  operation.take("aligned");
  if (operation.take("warp")) {
    operation.require("sync");
    return `t->members=${operation.source(0, "u32")};${operation.wait("STOP_WARP_BARRIER")}`;
  }
  // Every barrier here is for the whole block, so its number changes nothing.
  if (operation.require("sync", "red") === "sync") {
    operation.operand(0);
    return operation.wait("STOP_BARRIER");
  }
  if (operation.instruction.operands.length > 3) throw new Unsupported("a barrier for part of a block");
  const answers = { popc: "t->received", or: "t->received!=0", and: "t->received==t->block->threads" };
  const answer = answers[operation.require("popc", "or", "and")];
  return `t->offered=${operation.source(2, "pred")};${operation.wait("STOP_BARRIER")}${operation.result(answer)}`;
}

function shuffle(operation: Operation): string {
  operation.require("sync");
  const mode = operation.require("up", "down", "bfly", "idx").toUpperCase();
  const [value, inRange] = itemsOf(operation.operand(0));
  const fields = ["offered", "selector", "bounds", "members"];
  return [
    ...fields.map((field, index) => `t->${field}=${operation.source(index + 1)};`),
    operation.wait(`STOP_SHUFFLE_${mode}`),
    write(value, "u32", "t->received"),
    inRange ? write(inRange, "pred", "t->inRange") : "",
  ].join("");
}

function vote(operation: Operation): string {
  operation.require("sync");
  const answers = {
    ballot: "t->received",
    any: "t->received!=0",
    all: "t->received==t->members",
    uni: "t->received==0||t->received==t->members",
  };
  const answer = answers[operation.require("ballot", "any", "all", "uni")];
  const offer = `t->offered=${operation.source(1, "pred")};t->members=${operation.source(2, "u32")};`;
  return offer + operation.wait("STOP_VOTE") + operation.result(answer);
}

export const controlRules: Rules = {
  bra: (operation) => {
    operation.take("uni");
    return `goto ${cLabel(nameAt(operation, 0))};`;
  },
  brx: indexedBranch,
  ret: leave,
  exit: leave,
  trap,
  bar: barrier,
  barrier,
  shfl: shuffle,
  vote,
};
