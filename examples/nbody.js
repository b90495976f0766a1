// Moves bodies under each other's gravity. A kernel finds the pulls, and array operations take the steps.
// Usage: node examples/nbody.js [count]
import assert from "node:assert/strict";
import * as lw from "lanewise";

const STEPS = 10;
const DT = 0.01;

/** The acceleration of body `i`. Positions are all the x, then all the y, then all the z. */
function pullOn(i, positions, masses) {
  const softening = 0.01;
  const count = masses.length;
  const place = (k) => ({ x: positions[k], y: positions[count + k], z: positions[2 * count + k] });
  const own = place(i);
  let [x, y, z] = [0, 0, 0];
  for (let j = 0; j < count; j++) {
    const other = place(j);
    const [dx, dy, dz] = [other.x - own.x, other.y - own.y, other.z - own.z];
    const squared = dx * dx + dy * dy + dz * dz + softening;
    const pull = masses[j] / (squared * Math.sqrt(squared));
    [x, y, z] = [x + pull * dx, y + pull * dy, z + pull * dz];
  }
  return [x, y, z];
}

const accelerate = lw.kernel(function accelerate(t, { positions, velocities, masses }, dt, pullOn) {
  const i = t.global.x;
  const pull = pullOn(i, positions, masses);
  for (let axis = 0; axis < 3; axis++) velocities[axis * masses.length + i] += dt * pull[axis];
});

const count = Number(process.argv[2] ?? 1000);
const plain = {
  positions: Float64Array.from({ length: 3 * count }, (_, i) => Math.sin(i * i)),
  velocities: new Float64Array(3 * count),
  masses: Float64Array.from({ length: count }, (_, i) => (1 + (i % 3)) / count),
};

// float64, or float32 on a device without it.
const { dtype } = lw.zeros([]);
const bodies = {
  positions: lw.array(plain.positions, { shape: [3, count], dtype }),
  velocities: lw.zeros([3, count]),
  masses: lw.array(plain.masses, { dtype }),
};
for (let step = 0; step < STEPS; step++) {
  accelerate.launch({ size: count }, bodies, DT, pullOn);
  bodies.positions.addAssign(bodies.velocities.multiply(DT));
}
console.log(bodies.positions.transpose());

for (let step = 0; step < STEPS; step++) {
  for (let i = 0; i < count; i++) {
    const pull = pullOn(i, plain.positions, plain.masses);
    for (let axis = 0; axis < 3; axis++) plain.velocities[axis * count + i] += DT * pull[axis];
  }
  for (let at = 0; at < 3 * count; at++) plain.positions[at] += plain.velocities[at] * DT;
}
const tolerance = dtype === "float64" ? 0 : STEPS * 2 ** -23;
for (const [at, found] of bodies.positions.toTypedArray().entries()) {
  assert.ok(Math.abs(found - plain.positions[at]) <= tolerance, `${found} should be ${plain.positions[at]}.`);
}
console.log(`${count} bodies on ${bodies.positions.device.kind} agree with plain JavaScript.`);
