/** The 97.5th percentile of the standard normal distribution. */
const Z_95 = 1.959963984540054;

export interface Spread {
  mean: number;
  /** Of the sample, with n − 1. Zero for a single value. */
  standardDeviation: number;
  min: number;
  max: number;
}

/** By Welford's method, which stays exact for large values that lie close together. */
export function spreadOf(values: readonly number[]): Spread {
  let [mean, squares] = [0, 0];
  values.forEach((value, index) => {
    const step = value - mean;
    mean += step / (index + 1);
    squares += step * (value - mean);
  });
  const standardDeviation = values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : 0;
  return { mean, standardDeviation, min: Math.min(...values), max: Math.max(...values) };
}

export interface PassRate {
  passed: number;
  total: number;
  rate: number;
  /** The 95% Wilson score interval. */
  low: number;
  high: number;
}

export function passRate(passed: number, total: number): PassRate {
  if (total === 0) return { passed, total, rate: 0, low: 0, high: 1 };
  const rate = passed / total;
  const weight = Z_95 ** 2 / total;
  const centre = (rate + weight / 2) / (1 + weight);
  const margin = Z_95 * Math.sqrt((rate * (1 - rate) + weight / 4) / total) / (1 + weight);
  const low = passed === 0 ? 0 : centre - margin;
  return { passed, total, rate, low, high: passed === total ? 1 : centre + margin };
}
