import { DeviceError, type DType, defaultDevice, sizeOf, type Transport } from "@lanewise/core";
import {
  along,
  assemble,
  copy,
  type Device,
  resolveDevice,
  rowMajorSource,
  type Shape,
  Storage,
  transfer,
  Value,
} from "@lanewise/core/values";
import { HostTransport } from "./host-transport.ts";
import type { Mpi } from "./mpi.ts";

/** How one device's arrays reach other ranks: the library, and the device whose memory that moves. */
export class Route<Library extends Transport<unknown> = Transport<unknown>> {
  readonly name: "MPI" | "NCCL" | "nothing";
  readonly transport: Library;
  private readonly home: Device;
  private readonly port: Device;

  constructor(name: Route["name"], transport: Library, home: Device, port: Device) {
    this.name = name;
    this.transport = transport;
    this.home = home;
    this.port = port;
  }

  /** The elements where the library can read them. It may be the array itself. */
  outgoing(x: Value): Value {
    if (this.port !== this.home) return transfer(x, this.port);
    return x.size === 0 ? x : rowMajorSource(x);
  }

  /** As `outgoing`, in memory of its own. */
  snapshot(x: Value): Value {
    return this.outgoing(this.port === this.home ? copy(x) : x);
  }

  /** Room for so many rows like x's, with those that this rank has in their places. */
  around(x: Value, rows: number, parts: readonly (readonly [first: number, part: Value])[]): Value {
    const whole = assemble(this.port, x.dtype, x.shape.with(0, rows), undefined, (whole, place) => {
      for (const [first, part] of parts) {
        const own = this.port === this.home ? part : this.outgoing(part);
        place(along(whole, 0, first, part.shape[0]), own);
        if (own !== part) own.storage.replace(undefined);
      }
    });
    return whole.size === 0 ? whole : rowMajorSource(whole);
  }

  /** Room for what the library writes. */
  incoming(operation: string, dtype: DType, shape: Shape): Value {
    const buffer = this.port.runtime.allocate(this.home.require(operation, dtype), sizeOf(shape));
    return new Value(new Storage(this.port, buffer), shape);
  }

  /** What has come in, on the device that it is for. */
  arrived(x: Value): Value {
    if (this.port === this.home) return x;
    const moved = transfer(x, this.home);
    x.storage.replace(undefined);
    return moved;
  }

  /** MPI's calls spin while they wait, so a rank should come to them with its own work done. */
  finishWork(): void {
    if (this.name === "MPI") this.port.runtime.driver.synchronize();
  }
}

/** Chooses NCCL for this rank's own GPU, if every rank has both, and otherwise MPI, through the host. */
export class Routes {
  private readonly mpi: Mpi;
  private readonly direct: { readonly device: Device; readonly transport: Transport<unknown> } | undefined;

  /** All ranks make theirs together. */
  constructor(mpi: Mpi) {
    this.mpi = mpi;
    const device = defaultDevice();
    const library = device.runtime.driver.transportLibrary?.();
    const ids = mpi.textsOfAll(library?.deviceId ?? "");
    if (!library || ids.includes("") || new Set(ids).size < ids.length) return;
    try {
      const [invitation] = mpi.textsOfAll(mpi.rank === 0 ? Buffer.from(library.invite()).toString("base64") : "");
      this.direct = { device, transport: library.join(Buffer.from(invitation, "base64"), mpi.rank, mpi.size) };
    } catch (error) {
      // The other ranks may be waiting inside the library, where nothing else reaches them.
      mpi.abort(String(error instanceof DeviceError ? error : (error as Error).stack));
    }
  }

  of(device: Device): Route {
    const { direct } = this;
    return direct?.device === device ? new Route("NCCL", direct.transport, device, device) : this.throughHost(device);
  }

  throughHost(device: Device): Route<HostTransport> {
    const port = device.runtime.driver.addressOf ? device : resolveDevice("distributed", "cpu");
    return new Route("MPI", new HostTransport(this.mpi, port.runtime.driver), device, port);
  }

  /** The route of this rank's own GPU, if it is NCCL's. */
  get directRoute(): Route | undefined {
    return this.direct && this.of(this.direct.device);
  }
}
