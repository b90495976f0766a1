/** A small CUDA program for the tests that need a process of their own. It prints what it saw, as JSON. */
import { bindCublas, bindDriver, obtain } from "./bindings.ts";
import { ptx, Session } from "./session.ts";

const driver = bindDriver("libcuda.so.1");
const [action, argument] = process.argv.slice(2);

function withSession<Result>(body: (session: Session) => Result): Result {
  const session = new Session(driver);
  const result = body(session);
  session.close();
  return result;
}

const actions: Record<string, () => unknown> = {
  start: () => driver.cuInit(0),
  describe: () =>
    withSession(() => {
      const name = Buffer.alloc(100);
      driver.cuDeviceGetName(name, name.length, 0);
      return {
        name: name.toString().split("\0")[0],
        count: Number(obtain(driver.cuDeviceGetCount)),
        capability: [75, 76].map((attribute) => obtain(driver.cuDeviceGetAttribute, attribute, 0)).join("."),
        twoMegabytes: allocateAndFree(2 << 20),
        cublas: hasCublas(),
      };
    }),
  store: () => withSession((session) => session.run(ptx(`st.global.u32 [%out], ${argument};`), 1)),
  leak: () => withSession(() => Boolean(obtain(driver.cuMemAlloc_v2, 4))),
  multiply: () =>
    withSession((session) => {
      const cublas = bindCublas("libcublas.so.13");
      const handle = obtain(cublas.cublasCreate_v2);
      const [a, b, c] = [32, 48, 24].map((bytes) => session.allocate(bytes));
      cublas.cublasSetStream_v2(handle, session.stream);
      cublas.cublasSgemm_v2(handle, 1, 0, 2, 3, 4, Float32Array.of(1), a, 4, b, 4, Float32Array.of(0), c, 2);
      session.wait();
      return cublas.cublasDestroy_v2(handle);
    }),
};

function allocateAndFree(bytes: number): number {
  const address = new BigUint64Array(1);
  return driver.cuMemAlloc_v2(address, bytes) || driver.cuMemFree_v2(address[0]);
}

function hasCublas(): boolean {
  try {
    const cublas = bindCublas(`${process.env.LD_LIBRARY_PATH?.split(":")[0]}/libcublas.so.13`);
    return cublas.cublasDestroy_v2(obtain(cublas.cublasCreate_v2)) === 0;
  } catch {
    return false;
  }
}

console.log(JSON.stringify(actions[action]()));
