// From a user's JavaScript function to IR.
export { elementFrom, fromWord, partsOf, toWord, valueOfElement } from "./arrays.ts";
export { translate } from "./calls.ts";
export { Context, type FailureSite, type Settings } from "./context.ts";
export { Facts } from "./facts.ts";
export { type FoldOperator, foldOf } from "./folds.ts";
export { listed } from "./members.ts";
export { BOOL, computed, elementType, INTEGER, isWhole, type NumberType, type Numeric } from "./numbers.ts";
export { FunctionSource, SourceError, sourceOf, tooDeep } from "./source.ts";
export { SUBGROUP_SIZE, Thread, type ThreadPlace } from "./thread.ts";
export { type ArrayValue, describe, functionOf, recordOf, tupleOf, UNDEFINED, type Value } from "./values.ts";
