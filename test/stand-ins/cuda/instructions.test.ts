import { expect, test } from "vitest";
import { ptx } from "./harness/session.ts";
import { useStandIn } from "./harness/suite.ts";

const { clean } = useStandIn();

const f32 = (value: number) => new Uint32Array(Float32Array.of(value).buffer)[0];
const f64 = (value: number) => new BigUint64Array(Float64Array.of(value).buffer)[0];
const single = (value: number) => `0f${f32(value).toString(16).padStart(8, "0")}`;
const double = (value: number) => `0d${f64(value).toString(16).padStart(16, "0")}`;
const NAN = single(Number.NaN);

/** Each case leaves its answer in the last of %h1, %r1, %d1 and %p1 that it names. */
const CASES: Record<string, [code: string, bits: number | bigint][]> = {
  integers: [
    ["add.s16 %h1, 32767, 1", 0x8000],
    ["mul.lo.u16 %h1, 65535, 65535", 1],
    ["mul.hi.s32 %r1, -2, 3", -1],
    ["mul.hi.u32 %r1, -2, 3", 2],
    ["mul.hi.u64 %d1, -1, -1", -2n],
    ["mul.wide.s16 %r1, -300, 300", -90000],
    ["mad.wide.u32 %d1, -1, 2, 2", 1n << 33n],
    ["div.s32 %r1, -7, 2", -3],
    ["div.s64 %d1, 0x8000000000000000, -1", 1n << 63n],
    ["rem.s16 %h1, -7, 2", -1],
    ["rem.u32 %r1, -1, 10", 5],
    ["min.s32 %r1, -1, 1", -1],
    ["min.u32 %r1, -1, 1", 1],
    ["abs.s16 %h1, -5", 5],
    ["add.cc.u64 %d2, -1, 1; addc.u64 %d1, 5, 0", 6],
    ["sub.cc.u32 %r2, 0, 1; subc.u32 %r1, 5, 0", 4],
    ["dp4a.s32.u32 %r1, 0x000002ff, 0x0000ff03, 1", 508],
    ["mov.b32 %r2, 0x0001ffff; add.s16x2 %r1, %r2, %r2", 0x0002fffe],
    ["mov.b32 %r2, 0x0005ffff; mov.b32 %r3, 0x00030001; max.s16x2 %r1, %r2, %r3", 0x00050001],
  ],
  bits: [
    ["shl.b32 %r1, 1, 32", 0],
    ["shr.s32 %r1, -8, 99", -1],
    ["shr.u16 %h1, 0x8000, 15", 1],
    ["shf.l.wrap.b32 %r1, 0x89abcdef, 0x01234567, 40", 0x23456789],
    ["shf.r.clamp.b32 %r1, 0x89abcdef, 0x01234567, 40", 0x01234567],
    ["bfe.s32 %r1, 0x0000f000, 12, 4", -1],
    ["bfe.u64 %d1, 0xab00000000000000, 56, 20", 0xab],
    ["bfi.b32 %r1, 0x1ab, 0x11223344, 8, 8", 0x1122ab44],
    ["prmt.b32 %r1, 0x33221180, 0x77665544, 0x8741U", 0xff774411],
    ["lop3.b32 %r1, 0xff00, 0x1234, 0xabcd, 0xca", 0x12cd],
    ["clz.b64 %r1, 1", 63],
    ["clz.b32 %r1, 0", 32],
    ["popc.b32 %r1, -2", 31],
    ["brev.b32 %r1, 6", 0x60000000],
    ["mov.b16 %h2, 1; mov.b16 %h3, 2; mov.b32 %r1, {%h2, %h3}", 0x00020001],
    ["mov.b64 %d2, 0x0000000500000006; { .reg .b32 low; mov.b64 {low, %r3}, %d2; } mov.b32 %r1, %r3", 5],
  ],
  floats: [
    // (1 + 2^-12)² = 1 + 2^-11 + 2^-24, whose last term survives only if the product is not rounded.
    [`mov.f32 %r2, ${single(1 + 2 ** -12)}; fma.rn.f32 %r1, %r2, %r2, ${single(-1 - 2 ** -11)}`, f32(2 ** -24)],
    [`mov.f32 %r2, ${single(1 + 2 ** -12)}; mul.rn.f32 %r2, %r2, %r2; sub.rn.f32 %r1, %r2, ${single(1 + 2 ** -11)}`, 0],
    [`add.rp.f32 %r1, ${single(1)}, ${single(1e-20)}`, f32(1 + 2 ** -23)],
    [`add.rn.f32 %r1, ${single(1)}, ${single(1e-20)}`, f32(1)],
    [`mul.rn.f32 %r1, ${single(2 ** -126)}, ${single(0.5)}`, 0x00400000],
    [`mul.rn.ftz.f32 %r1, ${single(2 ** -126)}, ${single(0.5)}`, 0],
    [`div.rn.f64 %d1, ${double(1)}, ${double(3)}`, f64(1 / 3)],
    [`rcp.rn.f32 %r1, ${single(-0)}`, f32(-Infinity)],
    [`sqrt.rn.f64 %d1, ${double(2)}`, f64(Math.SQRT2)],
    [`copysign.f32 %r1, ${single(-1)}, ${single(5)}`, f32(-5)],
    [`min.f32 %r1, ${NAN}, ${single(2)}`, f32(2)],
    [`min.f32 %r1, ${single(0)}, ${single(-0)}`, f32(-0)],
    [`max.NaN.f32 %r2, ${NAN}, ${single(2)}; testp.notanumber.f32 %p1, %r2`, 1],
    [`testp.subnormal.f64 %p1, ${double(5e-324)}`, 1],
  ],
  comparisons: [
    [`setp.ne.f32 %p1, ${NAN}, ${single(1)}`, 0],
    [`setp.neu.f32 %p1, ${NAN}, ${single(1)}`, 1],
    [`setp.geu.f32 %p1, ${single(0)}, ${single(1)}`, 0],
    [`setp.equ.f32 %p1, ${NAN}, ${single(1)}`, 1],
    ["setp.lt.s16 %p1, -1, 0", 1],
    ["setp.lo.u64 %p1, -1, 0", 0],
    ["mov.pred %p2, -1; setp.gt.and.s32 %p3|%p1, 0, 1, %p2", 1],
    ["set.lt.u32.s32 %r1, -1, 0", -1],
    ["set.lt.f32.s32 %r1, -1, 0", f32(1)],
  ],
  conversions: [
    ["mov.b32 %r2, 0x180; cvt.s8.s32 %h1, %r2", -128],
    ["mov.b32 %r2, 0x180; cvt.s64.s8 %d1, %r2", -128],
    ["cvt.u64.u32 %d1, -1", 0xffffffff],
    ["cvt.sat.u8.s32 %h1, 300", 255],
    ["cvt.sat.u16.s32 %h1, -3", 0],
    [`cvt.rni.s32.f32 %r1, ${single(2.5)}`, 2],
    [`cvt.rmi.s32.f32 %r1, ${single(-2.5)}`, -3],
    [`cvt.rzi.s32.f32 %r1, ${single(3e9)}`, 0x7fffffff],
    [`cvt.rzi.u64.f64 %d1, ${double(-1)}`, 0],
    [`cvt.rzi.s32.f32 %r1, ${NAN}`, 0],
    [`cvt.rzi.s64.f32 %d1, ${NAN}`, 1n << 63n],
    [`cvt.rpi.f32.f32 %r1, ${single(-0.5)}`, f32(-0)],
    [`cvt.sat.f32.f32 %r1, ${single(1.5)}`, f32(1)],
    // Going through a double would lose the last bit, and then round down.
    [`cvt.rn.f32.u64 %r1, ${2n ** 60n + 2n ** 36n + 1n}`, f32(2 ** 60 + 2 ** 37)],
    ["cvt.rz.f32.u32 %r1, -1", f32(2 ** 32 - 256)],
    [`cvt.rz.f32.f64 %r1, ${double(1e300)}`, 0x7f7fffff],
    [`cvt.rn.f16.f32 %h1, ${single(65520)}`, 0x7c00],
    [`cvt.rn.f16.f32 %h1, ${single(1 / 3)}`, 0x3555],
    [`cvt.rn.bf16.f32 %h1, ${single(-1.5)}`, 0xbfc0],
    ["mov.b16 %h2, 1; cvt.f32.f16 %r1, %h2", f32(2 ** -24)],
  ],
  memory: [
    ["st.global.u8 [%in], 200; ld.global.s8 %r1, [%in]", -56],
    ["st.global.v2.u16 [%in], {1, 2}; ld.global.u32 %r1, [%in]", 0x00020001],
    ["st.global.u32 [%in], 5; atom.relaxed.gpu.global.min.s32 %r1, [%in], -1", 5],
    ["st.global.u32 [%in], 5; red.global.min.s32 [%in], -1; ld.global.u32 %r1, [%in]", -1],
    ["st.global.u32 [%in], 5; atom.cas.b32 %r2, [%in], 4, 9; ld.global.u32 %r1, [%in]", 5],
    ["st.global.u32 [%in], 5; atom.cas.b32 %r2, [%in], 5, 9; ld.global.u32 %r1, [%in]", 9],
    [`st.f32 [%in], ${single(1)}; red.add.f32 [%in], ${single(0.5)}; ld.f32 %r1, [%in]`, f32(1.5)],
  ],
};

const WIDTHS: Record<string, number> = { "%h1": 16, "%r1": 32, "%d1": 64, "%p1": 16 };
const answerOf = (code: string) => code.match(/%[hrdp]1/g)?.at(-1) ?? "";

function storeAnswer(code: string, index: number): string {
  const answer = answerOf(code);
  const store = (register: string) => `st.global.b${WIDTHS[register]} [%out+${8 * index}], ${register};`;
  return answer === "%p1" ? `selp.u16 %h1, 1, 0, %p1; ${store("%h1")}` : store(answer);
}

test.each(Object.entries(CASES))("%s", async (_, cases) => {
  const body = cases.map(([code], index) => `${code}; ${storeAnswer(code, index)}`);
  const words = await clean((session) => session.run(ptx(body.join("\n")), 2 * cases.length));
  const answers = new BigUint64Array(Uint32Array.from(words).buffer);
  const show = (code: string, bits: bigint) => `${code} = ${BigInt.asUintN(WIDTHS[answerOf(code)], bits).toString(16)}`;
  expect(cases.map(([code], index) => show(code, answers[index]))).toEqual(
    cases.map(([code, bits]) => show(code, BigInt(bits))),
  );
});
