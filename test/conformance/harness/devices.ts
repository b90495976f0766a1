import * as lw from "lanewise";
import { describe, type TestContext, test } from "vitest";
import { Model } from "../model/array.ts";
import { DTYPES, type DType, FLOATS, type FloatType, isSubnormal, narrowTo, toTypedArray } from "../model/dtypes.ts";
import type { Agreement } from "./expectations.ts";
import { specialValues } from "./inputs.ts";

export type DeviceName = Parameters<typeof lw.setDefaultDevice>[0] & string;

/** Runs the whole matrix on GPUs too, and the huge inputs. */
export const FULL = process.env.LANEWISE_TEST_FULL === "1";

/** What plain `npm test` sets. It runs only a sample of each matrix on `cpu` and `reference` too. */
export const QUICK = process.env.LANEWISE_TEST_QUICK === "1";

const REQUESTED = (process.env.LANEWISE_TEST_DEVICES || "cpu,reference,cuda,metal,oneapi")
  .split(",")
  .map((name) => name.trim() as DeviceName);

const GPU_CLASSES = { cuda: "CuArray", metal: "MtlArray", oneapi: "OneArray" };

/** The name of the class that fixes each backend. */
export const CLASS_NAMES: Record<string, string | undefined> = { cpu: "CpuArray", ...GPU_CLASSES };

export const kindOf = (device: DeviceName) => device.split(":")[0];

export function arrayClassOf(kind: string): typeof lw.CpuArray {
  return Reflect.get(lw, CLASS_NAMES[kind] as string);
}

/** The kinds of GPU under test, whether or not they are there. */
export const GPU_KINDS = [...new Set(REQUESTED.map(kindOf))].filter((kind) => kind in GPU_CLASSES);

/** The widest float of a device, or of the default one, which is what plain numbers make there. */
export const floatOf = (device?: DeviceName): FloatType => lw.zeros([], { device }).dtype;

export function whyUnavailable(device: DeviceName): string | undefined {
  try {
    lw.zeros([1], { device });
    return undefined;
  } catch (error) {
    if (error instanceof lw.DeviceError) return error.message;
    throw error;
  }
}

export const AVAILABLE = REQUESTED.filter((device) => whyUnavailable(device) === undefined);

export function upload(model: Model, device: DeviceName): lw.NDArray {
  const { dtype, shape, values } = model;
  return lw.array(toTypedArray(values, dtype), { dtype, shape, device });
}

/** The most threads in a group: 1,024, or the lower limit that the device names. */
export function mostThreadsOn(device: DeviceName): number {
  try {
    lw.kernel((_, __) => {}).launch({ threads: 1024 }, lw.zeros([1], { device }));
    return 1024;
  } catch (error) {
    const limit = /this device's limit of (\d+)/.exec((error as Error).message);
    if (!limit) throw error;
    return Number(limit[1]);
  }
}

/** Whether every atomic works on 64 bits. Only Metal may answer that it does not. */
export function hasWideAtomicsOn(device: DeviceName): boolean {
  try {
    lw.kernel((t, x) => t.atomicMax(x, 0, 1)).launch({ size: 1 }, lw.zeros([1], { dtype: "int64", device }));
    return true;
  } catch (error) {
    if (kindOf(device) === "metal" && /has no atomics on int64/.test((error as Error).message)) return false;
    throw error;
  }
}

/** Whether float32 arithmetic takes subnormals for zeros. Only Metal is excused that. */
const flushesOn = (device: DeviceName): boolean =>
  kindOf(device) === "metal" &&
  lw
    .array([2 ** -126], { dtype: "float32", device })
    .multiply(0.5)
    .item() === 0;

function targetOf(device: DeviceName) {
  const isSampled = QUICK || (!FULL && device !== "cpu" && device !== "reference");
  const float = floatOf(device);
  const has = (dtype: DType) => narrowTo(float, dtype) === dtype;
  const flushes = flushesOn(device);
  const isFlushed = (value: unknown) => flushes && isSubnormal(value);
  return {
    device,
    /** Whether the device's arithmetic may take this value for a zero. */
    isFlushed,
    /** The special values with which the device computes. */
    operandsOf: (dtype: DType) =>
      Model.of(
        dtype,
        specialValues(dtype).values.filter((value) => !isFlushed(value)),
      ),
    /** Also lets a zero stand for a result that the device flushes. */
    upToFlushing:
      (agree: Agreement = Object.is): Agreement =>
      (actual, expected, flat) =>
        agree(actual, expected, flat) || (actual === 0 && isFlushed(expected)),
    /** float64, or float32 on a device without it. */
    float,
    hasFloat64: has("float64"),
    /** The dtypes that the device has, and the floats among them. */
    dtypes: DTYPES.filter(has),
    floats: FLOATS.filter(has),
    narrow: <D extends DType>(dtype: D) => narrowTo(float, dtype),
    /** A number as the widest float holds it. */
    round: float === "float32" ? Math.fround : (value: number) => value,
    /** Whether to run only a sample of each matrix of cases. A GPU's kernels take long to compile. */
    isSampled,
    upload: (model: Model) => upload(model, device),
    /** Every pair; or, as a sample, each row with `perRow` columns that move on from one row to the next. */
    pairs<Row, Column>(rows: readonly Row[], columns: readonly Column[], perRow = 1): [Row, Column][] {
      return rows.flatMap((row, i) =>
        (isSampled ? inTurn(columns, i, perRow) : columns).map((column): [Row, Column] => [row, column]),
      );
    },
    /** Every case; or, as a sample, `count` of them, evenly spread. */
    sample<Case>(cases: readonly Case[], count: number): readonly Case[] {
      if (!isSampled || cases.length <= count) return cases;
      return Array.from({ length: count }, (_, i) => cases[Math.floor(((i + 0.5) * cases.length) / count)]);
    },
  };
}

export type Target = ReturnType<typeof targetOf>;

/** The items whose turn it is, when each turn takes the next `count` of them, round and round. */
export function inTurn<Item>(items: readonly Item[], turn: number, count = 1): Item[] {
  return Array.from({ length: count }, (_, k) => items[(turn * count + k) % items.length]);
}

/** Defines the same tests for every device. One that is missing is a skip, and in CI a failure. */
export function onEachDevice(define: (target: Target) => void): void {
  describe.each(REQUESTED)("on %s", (device) => {
    if (AVAILABLE.includes(device)) return define(targetOf(device));
    const reason = whyUnavailable(device);
    test(`the device is unavailable: ${reason}`, (context: TestContext) => {
      if (!process.env.CI) context.skip(reason);
      throw new Error(`CI must test every device, but ${device} is unavailable: ${reason}`);
    });
  });
}
