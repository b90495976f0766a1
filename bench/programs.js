// Whole programs, ported line by line from the NumPy in peers/programs.py.
import * as lw from "lanewise";

export function programsWith({ rate, volatility, softening, diffusion, timeStep, strike, learningRate, rounds }) {
  function laplacian(u) {
    const out = u.multiply(4);
    out.get("1:").subtractAssign(u.get(":-1"));
    out.get(":-1").subtractAssign(u.get("1:"));
    out.get(":", "1:").subtractAssign(u.get(":", ":-1"));
    out.get(":", ":-1").subtractAssign(u.get(":", "1:"));
    return out;
  }

  return {
    orbits(start, masses) {
      let [positions, velocities] = [start, lw.zerosLike(start)];
      for (let step = 0; step < rounds.orbits; step++) {
        const offsets = positions.get(null).subtract(positions.get(":", null));
        const squared = offsets.multiply(offsets).sum(-1).add(softening);
        const pull = masses.divide(squared.multiply(squared.sqrt()));
        velocities = velocities.add(
          offsets
            .multiply(pull.get(":", ":", null))
            .sum(1)
            .multiply(timeStep),
        );
        positions = positions.add(velocities.multiply(timeStep));
      }
      return positions;
    },

    stencil(initial) {
      const u = initial.copy();
      const inner = "1:-1";
      for (let step = 0; step < rounds.stencil; step++) {
        const centre = u.get(inner, inner, inner);
        const around = u
          .get(":-2", inner, inner)
          .add(u.get("2:", inner, inner))
          .add(u.get(inner, ":-2", inner))
          .add(u.get(inner, "2:", inner))
          .add(u.get(inner, inner, ":-2"))
          .add(u.get(inner, inner, "2:"));
        u.set(inner, inner, inner, centre.add(around.subtract(centre.multiply(6)).multiply(diffusion)));
      }
      return u;
    },

    gradients(b) {
      let [x, residual, direction] = [lw.zerosLike(b), b, b];
      let error = residual.multiply(residual).sum();
      for (let step = 0; step < rounds.gradients; step++) {
        const applied = laplacian(direction);
        const length = error.divide(direction.multiply(applied).sum());
        x = x.add(length.multiply(direction));
        residual = residual.subtract(length.multiply(applied));
        const next = residual.multiply(residual).sum();
        direction = residual.add(next.divide(error).multiply(direction));
        error = next;
      }
      return x;
    },

    logistic(features, chances) {
      const labels = chances.greater(0.5).astype(features.dtype);
      let weights = lw.zerosLike(features.get(0));
      for (let step = 0; step < rounds.logistic; step++) {
        const predicted = lw.divide(1, features.matmul(weights).negative().exp().add(1));
        const gradient = features.T.matmul(predicted.subtract(labels)).divide(labels.size);
        weights = weights.subtract(gradient.multiply(learningRate));
      }
      return weights;
    },

    pricing(spots) {
      const step = 1 / rounds.pricing;
      const shocks = lw.random.generator(1).normal([spots.size, rounds.pricing], { like: spots });
      const growth = shocks.multiply(volatility * Math.sqrt(step)).add((rate - volatility ** 2 / 2) * step);
      const paths = spots.get(":", null).multiply(growth.cumsum(1).exp());
      return paths.mean(1).subtract(strike).maximum(0).mean().multiply(Math.exp(-rate));
    },

    clusters(points, start) {
      let centres = start;
      const numbers = lw.arange(centres.shape[0], { device: points.device });
      for (let step = 0; step < rounds.clusters; step++) {
        const labels = points.get(":", null).subtract(centres).square().sum(2).argmin(1);
        const members = labels.get(":", null).equal(numbers).astype(points.dtype);
        centres = members.T.matmul(points).divide(members.sum(0).maximum(1).get(":", null));
      }
      return centres;
    },
  };
}
